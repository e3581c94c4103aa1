#include "pushdown/tune/calibrate.hpp"

#include <set>

#include "pushdown/catalog.hpp"
#include "pushdown/pushdown.hpp"
#include "server/fixture.hpp"
#include "server/stored/profile_v1.hpp"

namespace on_server {
namespace {

using json = nlohmann::ordered_json;

constexpr std::string_view windowed_schema = "CREATE TABLE t (k UInt32, v UInt32) ENGINE = MergeTree ORDER BY k";
constexpr std::string_view windowed = "SELECT * FROM (SELECT k, sum(v) OVER (PARTITION BY k) FROM t) WHERE k = 1";

json stored_profile() {
    return json::parse(harness::read_file(harness::source_path("tests/server/stored/profile_v1.json")));
}

answer passes_window(const json& file) {
    const calibration read = read_calibration(file.dump());
    return verdicts::uses_primary_key(catalog::from_text(std::string{windowed_schema}).parse(windowed), profile{read})
        .value();
}

// The stored profile is of a version after the measured ones.
constexpr auto keyed = ddl<"CREATE TABLE t (k UInt32, v UInt32) ENGINE = MergeTree ORDER BY k">;
constexpr auto one_key = from<keyed>.where(col<"k"> == lit<1>);
static_assert(verdicts::uses_primary_key(one_key, profile{}.version(29, 1)).is_unknown());
static_assert(verdicts::uses_primary_key(one_key, stored).is_yes());
static_assert(uses_primary_key<with<stored>>(one_key));

static_assert(detail::stays_in_its_database("CREATE VIEW t_v AS SELECT t.k FROM t"));
static_assert(!detail::stays_in_its_database("CREATE DATABASE other"));
static_assert(!detail::stays_in_its_database("CREATE TABLE other.t (k UInt8)"));
static_assert(!detail::stays_in_its_database("CREATE TABLE IF NOT EXISTS other.t (k UInt8)"));

}  // namespace

TEST_CASE("a server answers the probes as its version was recorded to, whatever its user's settings") {
    const harness::cluster nodes{1, {{"default", {{"optimize_move_to_prewhere", "0"}}}, users[0]}};
    const std::string databases = nodes.connect().query("SHOW DATABASES").text();
    const auto outcome = run_as(login("default", nodes), {"calibrate"});
    INFO(outcome.err);
    const json file = json::parse(outcome.out);
    CHECK(file["settings"]["optimize_move_to_prewhere"] == "0");
    std::istringstream recorded{harness::read_file(harness::source_path("tests/versions/recorded/26.7.tsv"))};
    std::size_t compared = 0;
    for (std::string name, mark; std::getline(recorded, name, '\t') && std::getline(recorded, mark);) {
        if (!file["behaviours"].contains(name)) continue;
        INFO(name);
        CHECK(file["behaviours"][name] == (mark == "." ? json{} : json(mark == "+")));
        ++compared;
    }
    CHECK(compared > 70);
    CHECK(file["behaviours"].size() == std::size(detail::probes));

    CHECK_THROWS_WITH(calibrate(nodes.connect(),
                                [](std::string_view step) {
                                    if (step.starts_with("probe 2")) throw std::runtime_error{"stop"};
                                }),
                      "stop");
    CHECK(nodes.connect().query("SHOW DATABASES").text() == databases);
    CHECK_THAT(run_as(login("reader", nodes), {"calibrate"}).err, contains("may create and drop a database"));
}

TEST_CASE("a profile's own answers decide a verdict") {
    json file = stored_profile();
    CHECK(passes_window(file) == answer::yes);
    file["behaviours"]["filter_passes_window"] = false;
    CHECK(passes_window(file) == answer::no);
    file["behaviours"]["filter_passes_window"] = nullptr;
    CHECK(passes_window(file) == answer::unknown);
    file["server_version"] = "26.8.1.1";  // whose neighbours agree
    CHECK(passes_window(file) == answer::yes);
    file["settings"]["use_primary_key"] = "0";
    CHECK(passes_window(file) == answer::no);
}

TEST_CASE("the command takes a stored profile, and refuses any other text") {
    const harness::scratch_folder folder;
    const std::string schema = folder.write("t.sql", windowed_schema);
    const auto explained = [&](const std::string& text) {
        return harness::run_cli(
            {"explain", "--schema", schema, "--profile", folder.write("p.json", text), std::string{windowed}});
    };
    const std::string good = stored_profile().dump(1);
    CHECK_THAT(explained("\xEF\xBB\xBF" + good).out, contains("PrimaryKey: k in [1, 1]"));
    json later = stored_profile();
    later["format_version"] = 2;
    CHECK_THAT(explained(later.dump()).err, contains("its `format_version` is 2"));
    for (const std::string& bad : {std::string{}, std::string{"{}"}, good.substr(0, good.size() / 2), good + good}) {
        const auto outcome = explained(bad);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, contains("p.json: error: this is no profile"));
    }
}

TEST_CASE("the stored header is what calibrate writes, and no two probes share a hash") {
    const auto stored_file = [](const char* name) {
        return harness::read_file(harness::source_path("tests/server/stored") / name);
    };
    CHECK(calibration_header(stored_file("profile_v1.json"), "stored") == stored_file("profile_v1.hpp"));
    for (const auto* hashes : {&detail::probe_hashes.of_name, &detail::probe_hashes.of_clause})
        CHECK(std::set(std::begin(*hashes), std::end(*hashes)).size() == std::size(detail::probes));
}

}  // namespace on_server
