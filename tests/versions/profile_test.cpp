#include "harness/catch.hpp"
#include "harness/cli.hpp"
#include "harness/files.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/upgrade.hpp"

namespace {

using harness::contains;
using pushdown::profile;

constexpr std::string_view bookings = R"(
CREATE TABLE booking (id UInt32, stay Date, guest UInt32, phone String, note String) ENGINE = ReplacingMergeTree
    PARTITION BY toYYYYMM(stay) ORDER BY id;
CREATE TABLE visit (id UInt32, at DateTime('UTC'), note String) ENGINE = ReplacingMergeTree
    PARTITION BY toYYYYMM(at) ORDER BY (id, toDate(at));
CREATE VIEW ranked AS SELECT id, note, row_number() OVER (PARTITION BY id ORDER BY stay) AS place FROM booking;
)";

pushdown::query parsed(std::string_view sql) {
    static const auto schema = pushdown::catalog::from_text(std::string{bookings});
    return schema.parse(std::string{sql});
}

std::string reason_of(const pushdown::verdict& given) { return std::string{given.reason()}; }

/// Runs a command on the schema, with this on standard input.
auto run_on_bookings(std::vector<std::string> words, const std::string& input) {
    const harness::scratch_folder folder;
    words.insert(words.begin() + 1, {"--schema", folder.write("schema.sql", bookings).string()});
    words.emplace_back("-");
    return harness::run_cli(words, input);
}

constexpr auto through_window = "SELECT * FROM ranked WHERE id = 7";

}  // namespace

TEST_CASE("a verdict is that of the named version, and of 26.7 if none is named") {
    const auto on = [](const profile& server) {
        return pushdown::verdicts::uses_primary_key(parsed(through_window), server);
    };
    CHECK(on({}).is_yes());
    CHECK(on(profile{}.version(26, 3)).is_no());
    CHECK(on(profile{}.version(26, 8)).is_yes());
    CHECK(on(profile{}.version(26, 4)).is_no());
    CHECK(on(profile{}.version(26, 6)).is_unknown());
    for (const profile& beyond :
         {profile{}.version(23, 8), profile{}.version(99, 1), profile{}.versions({26, 7}, {99, 1})}) {
        CHECK(on(beyond).is_unknown());
        CHECK_THAT(reason_of(on(beyond)), contains("beyond the measured versions"));
    }
}

TEST_CASE("a verdict on a range holds on all of it, and names a version where it does not") {
    const profile fleet = profile{}.versions({25, 8}, {26, 9});
    CHECK(pushdown::verdicts::uses_primary_key(parsed("SELECT * FROM booking WHERE id = 7"), fleet).is_yes());
    const auto mixed = pushdown::verdicts::uses_primary_key(parsed(through_window), fleet);
    CHECK(mixed.is_unknown());
    CHECK_THAT(reason_of(mixed), contains("holds on ClickHouse 26.7 but not on 25.8"));
    CHECK_THROWS_AS(profile{}.versions({26, 9}, {25, 8}), std::invalid_argument);
    CHECK_THROWS_AS(profile{}.version(26, 13), std::invalid_argument);
}

TEST_CASE("a setting overrides the version's own default, in whichever order they are given") {
    const auto by_key = parsed("SELECT * FROM booking FINAL WHERE id = 7");
    constexpr auto name = "optimize_move_to_prewhere_if_final";
    CHECK(pushdown::verdicts::moves_to_prewhere(by_key, profile{}.version(26, 11)).is_yes());
    CHECK(pushdown::verdicts::moves_to_prewhere(by_key, profile{}.set(name, 0).version(26, 11)).is_no());
    CHECK(pushdown::verdicts::moves_to_prewhere(by_key, profile{}.version(26, 3).set(name, 1)).is_yes());
    CHECK(pushdown::verdicts::uses_primary_key(by_key, profile{}.version(26, 3).set("use_top_k_dynamic_filtering", 1))
              .is_unknown());
    CHECK(pushdown::verdicts::uses_primary_key(
              by_key, profile{}.version(26, 9).set("query_plan_propagate_predicate_across_join", 0))
              .is_unknown());
}

TEST_CASE("a rewrite uses no setting or snapshot that its versions lack") {
    const auto has = [](std::string_view sql, const profile& server, std::string_view words) {
        return to_sql(rewrite(parsed(sql), server)).find(words) != std::string::npos;
    };
    constexpr auto by_day = "SELECT * FROM visit FINAL WHERE toDate(at) = '2026-06-01'";
    CHECK(has(by_day, profile{}.version(26, 7), "defer_partition_pruning_after_final"));
    CHECK_FALSE(has(by_day, profile{}.version(26, 3), "defer_partition_pruning_after_final"));
    CHECK_FALSE(has(by_day, {}, "defer_partition_pruning_after_final"));

    constexpr auto by_phone = "SELECT * FROM booking FINAL WHERE phone = '555'";
    CHECK(has(by_phone, {}, "_keys"));
    CHECK(has(by_phone, profile{}.version(26, 3), "_keys"));
    CHECK_FALSE(has(by_phone, profile{}.version(25, 8), "_keys"));
    CHECK_FALSE(has(by_phone, profile{}.version(25, 10), "_keys"));

    constexpr auto joined = "SELECT * FROM booking AS b FINAL JOIN visit AS v ON v.id = b.id WHERE b.phone = '555'";
    CHECK(has(joined, profile{}.version(26, 7), "_keys"));
    CHECK(trace(rewrite(parsed(joined))).empty());
}

TEST_CASE("a query that an older version parses otherwise is not printed again for it") {
    const auto is_rewritten = [](const std::string& test, int month) {
        const auto written = parsed("SELECT * FROM booking FINAL WHERE phone = '555' AND " + test);
        return !trace(rewrite(written, profile{}.version(26, month))).empty();
    };
    CHECK(is_rewritten("NOT (guest) = 2", 3));
    CHECK_FALSE(is_rewritten("NOT (guest) = 2", 1));
    CHECK_FALSE(is_rewritten("NOT (guest + (1)) IN (2, 3)", 1));
    CHECK(is_rewritten("NOT (guest = 2) AND guest NOT IN (3)", 1));
}

TEST_CASE("the command takes a version, and says which one it assumes") {
    CHECK_THAT(run_on_bookings({"explain"}, through_window).out, contains("For ClickHouse 26.7"));
    const auto older = run_on_bookings({"explain", "--server-version", "26.3.9.8"}, through_window);
    CHECK_THAT(older.out, contains("no filter passes in this version") && !contains("For ClickHouse"));

    const std::string contract = std::string{"-- expect: uses_primary_key\n"} + through_window;
    CHECK_THAT(run_on_bookings({"check"}, contract).err, contains("for ClickHouse 26.7"));
    CHECK(run_on_bookings({"check", "--server-version", "26.7..26.9"}, contract).status == 0);
    CHECK(run_on_bookings({"check", "--server-version", "26.3..26.9"}, contract).status == 1);
    const std::string wrong = GENERATE("", "latest", "26", "26.13", "26.9..26.3", "26.3x");
    const auto refused = run_on_bookings({"check", "--server-version", wrong}, contract);
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, contains("26.3"));
}

TEST_CASE("an upgrade report says which queries get better and which worse") {
    const std::string queries =
        std::string{through_window} +
        ";\nSELECT * FROM booking WHERE id = 1;\nSELECT * FROM booking FINAL WHERE stay = '2026-01-01';";
    const auto up = run_on_bookings({"upgrade", "--from", "25.8", "--to", "26.8"}, queries);
    CHECK_THAT(up.out, contains("<stdin>:1:1: better: default.booking is now pruned by its primary key") &&
                           contains("<stdin>:3:1: worse: default.booking is no longer pruned by its partition key") &&
                           contains("<stdin>:3:1: better: the query is no longer at risk of wrong rows") &&
                           contains("of 3 queries: 1 better, 1 worse, 0 unknown"));
    CHECK(up.status == 1);
    CHECK(run_on_bookings({"upgrade", "--from", "26.3", "--to", "26.7"}, queries).status == 0);
    CHECK_THAT(
        run_on_bookings({"upgrade", "--from", "26.3", "--to", "26.6"}, queries).out,
        contains("1:1: unknown: between some of these versions, default.booking is now pruned by its primary key") &&
            !contains("partition key"));
    CHECK(run_on_bookings({"upgrade", "--from", "26.3", "--to", "99.1"}, queries).status == 2);
    CHECK(run_on_bookings({"upgrade", "--from", "26.3", "--to", "26.7"}, "-- nothing").status == 2);
}

TEST_CASE("the embedded engine knows its version") {
    CHECK(pushdown::embedded::engine{}.version() == pushdown::default_version);
}
