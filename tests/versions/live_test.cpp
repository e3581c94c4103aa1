#include "harness/answer.hpp"
#include "harness/catch.hpp"
#include "versions/recording.hpp"

namespace {

constexpr versions::server_version older_lts{26, 3};

void check_recording(const versions::server_version& version) {
    const versions::recording stored = versions::recorded(version);
    for (const auto& [key, answer] : versions::ask(version)) {
        INFO(versions::name_of(version) << ", " << key << ": run tests/versions/measure");
        CHECK((stored.contains(key) ? stored.at(key) : "nothing") == answer);
    }
}

/// The forms of a query that are meant for this version, but for the written one.
std::set<std::string> rewrites_of(const pushdown::query& written, const versions::server_version& version) {
    std::vector<pushdown::profile> profiles{versions::profile_of(version)};
    if (version >= pushdown::oldest_default_target) profiles.emplace_back();
    std::set<std::string> forms;
    for (const pushdown::profile& assumed : profiles)
        for (const pushdown::query& form : {rewrite(written, assumed), rewrite(written, assumed.inline_views())})
            if (!trace(form).empty()) forms.emplace(to_sql(form));
    return forms;
}

void check_rewrites(const versions::server_version& version) {
    versions::wheel_engine engine{versions::name_of(version)};
    const auto rows_of = [&](const std::string& sql) {
        return harness::answer_in(engine.query(sql, harness::answer_format));
    };
    int compared = 0;
    for (const auto& one :
         versions::scripts_in({"conformance/cases", "conformance/traps", "conformance/hazards", "rules/faults"})) {
        bool is_loaded = false;
        for (const auto& [label, sql] : one.queries) {
            const std::set<std::string> forms = rewrites_of(one.schema.parse(sql), version);
            if (forms.empty()) continue;
            if (!std::exchange(is_loaded, true)) one.load(engine);
            std::vector<pushdown::embedded::row> expected;
            try {
                expected = rows_of(sql);
            } catch (const pushdown::embedded::error&) {
                continue;  // this version refuses the query as it is written
            }
            for (const std::string& form : forms) {
                INFO(versions::name_of(version) << ", " << label << '\n' << form);
                bool has_same_rows = true;
                CHECK_NOTHROW(has_same_rows = rows_of(form) == expected);
                CHECK(has_same_rows);
                ++compared;
            }
        }
    }
    fmt::print("{}: {} rewrites compared\n", versions::name_of(version), compared);
    CHECK(compared > 30);
}

}  // namespace

TEST_CASE("26.3 answers as it was recorded") { check_recording(older_lts); }

TEST_CASE("on 26.3 the rewrites keep their rows") { check_rewrites(older_lts); }

TEST_CASE("the five experiments give the same on 26.3") {
    const versions::script layers{harness::source_path("tests/conformance/cases/layers.sql")};
    versions::wheel_engine engine{versions::name_of(older_lts)};
    layers.load(engine);
    const auto read_of = [&](const std::string& sql) {
        const auto reads = engine.explain(sql);
        const auto said = explain(layers.schema.parse(sql), versions::profile_of(older_lts));
        CHECK(conformance::grade_of(conformance::usage_of(said), conformance::usage_of(reads)) ==
              conformance::grade::agrees);
        return reads.at(0);
    };
    for (const char* from : {"ods.event_dist FINAL WHERE EventDate", "ods.event_v WHERE EventDate",
                             "dds.event_v WHERE event_date", "dm.daily WHERE day"}) {
        const std::string one_day = fmt::format("SELECT * FROM {} = '2026-06-01'", from);
        CHECK(read_of(one_day).parts == pushdown::embedded::selection{2, 16});
        CHECK(engine.query(one_day).rows_read() == 25'000);
    }
    CHECK(read_of("SELECT * FROM dds.event_v WHERE event_week = '2026-06-01'").parts.selected == 0);
    CHECK(read_of("SELECT * FROM ods.event_v WHERE CounterID = 42150607").primary_key);
    CHECK(read_of("SELECT * FROM ods.event_rep WHERE EventType = 'pageview'").prewhere);
    CHECK_FALSE(read_of("SELECT * FROM ods.event_v WHERE EventType = 'pageview'").prewhere);
}

TEST_CASE("each version answers as it was recorded", "[.long]") {
    check_recording(GENERATE(from_range(versions::installable_versions())));
}

TEST_CASE("on each version the rewrites keep their rows", "[.long]") {
    check_rewrites(GENERATE(from_range(versions::installable_versions())));
}
