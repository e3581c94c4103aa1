#include <cstdlib>

#include "harness/catch.hpp"
#include "versions/recording.hpp"

namespace {

using conformance::grade;

std::filesystem::path header_path() { return harness::source_path("include/pushdown/versions/behaviours.hpp"); }

/// Holds the predictions under a profile against what the engine of one version answered.
class version_tally {
public:
    version_tally(const pushdown::profile& assumed, const versions::server_version& engine) {
        const versions::recording answers = versions::recorded(engine);
        for (const versions::script& one : versions::graded_scripts())
            for (const auto& [label, sql] : one.queries)
                if (const auto found = answers.find(label); found != answers.end() && found->second != "null")
                    add(label, explain(one.schema.parse(sql), assumed), found->second);
    }

    std::map<grade, int> cases;  ///< And traps.
    std::map<grade, int> corners;
    std::string faults;  ///< False promises, and among the cases and traps also false denials.
    std::string unknown_cases;

private:
    void add(const std::string& label, const pushdown::explanation& said, const std::string& answered) {
        auto usages = conformance::comparable_usage(said, versions::usage_in(nlohmann::json::parse(answered)));
        conformance::usage_by_table& predicted = usages.first;
        const conformance::usage_by_table& measured = usages.second;
        // An empty table has no read in the plan.
        const bool misses_table =
            std::erase_if(predicted, [&](const auto& one) { return !measured.contains(one.first); }) > 0;
        const grade result =
            std::max(conformance::grade_of(predicted, measured), misses_table ? grade::unknown : grade::agrees);
        const bool is_case = label.starts_with("cases/") || label.starts_with("traps/");
        ++(is_case ? cases : corners)[result];
        if (result == grade::false_claim || (is_case && result == grade::miss))
            faults += fmt::format("{}\n    library: {}\n    engine:  {}\n", label, conformance::describe(predicted),
                                  conformance::describe(measured));
        if (is_case && result == grade::unknown) unknown_cases += label + '\n';
    }
};

double share(std::map<grade, int> counts, grade wanted) {
    int total = 0;
    for (const auto& entry : counts) total += entry.second;
    return static_cast<double>(counts[wanted]) / total;
}

}  // namespace

TEST_CASE("the library holds the recorded answers of all versions") {
    CHECK(harness::read_file(header_path()) == versions::behaviours_header());
}

TEST_CASE("the model predicts what each measured version answered") {
    const auto version = GENERATE(from_range(versions::installable_versions()));
    version_tally tally{versions::profile_of(version), version};
    fmt::print(
        "{:>5}: cases and traps: {} agree ({:.1f}%), {} unknown; probes and doubts: {} agree, {} unknown, {} missed\n",
        versions::name_of(version), tally.cases[grade::agrees], 100 * share(tally.cases, grade::agrees),
        tally.cases[grade::unknown], tally.corners[grade::agrees], tally.corners[grade::unknown],
        tally.corners[grade::miss]);
    INFO(versions::name_of(version));
    CHECK(tally.faults == "");  // NOLINT(readability-container-size-empty): so that they are shown
    INFO(tally.unknown_cases);
    CHECK(share(tally.cases, grade::agrees) >= 0.96);
}

TEST_CASE("a version that was not measured is promised only what both its neighbours do") {
    const auto& measured = pushdown::detail::measured_versions;
    const int later = GENERATE(range(1, pushdown::detail::measured_count));
    const auto [year, month] = measured[later - 1];
    const versions::server_version between{year + month / 12, month % 12 + 1};
    for (const versions::server_version& neighbour : {measured[later - 1], measured[later]}) {
        if (between == measured[later]) continue;
        const version_tally tally{versions::profile_of(between), neighbour};
        INFO(versions::name_of(between) << " against " << versions::name_of(neighbour));
        CHECK(tally.faults == "");  // NOLINT(readability-container-size-empty): so that they are shown
        CHECK(share(tally.cases, grade::agrees) >= 0.7);
    }
}

// tests/versions/measure runs this.
TEST_CASE("measure", "[.measure]") {
    const char* const wanted = std::getenv("PUSHDOWN_VERSIONS");
    REQUIRE(wanted != nullptr);
    std::vector<versions::server_version> asked = versions::versions_in(wanted);
    // The others are stored as they differ from it.
    if (std::erase(asked, pushdown::default_version) > 0) {
        REQUIRE(asked.size() + 1 == versions::installable_versions().size());
        asked.insert(asked.begin(), pushdown::default_version);
    }
    for (const auto& version : asked) versions::record(version, versions::ask(version));
    const std::string header = versions::behaviours_header();
    CHECK(std::ofstream{header_path()} << header);
}
