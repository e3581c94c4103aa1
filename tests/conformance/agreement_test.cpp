#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

#include "conformance/grading.hpp"
#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"

namespace {

using conformance::grade;

/// Runs scripts through the library and through EXPLAIN, and fails on each prediction that the engine contradicts.
class tally {
public:
    void add_folder(std::string_view name) {
        const std::filesystem::directory_iterator files{harness::source_path("tests/conformance") / name};
        for (const auto& file : std::set<std::filesystem::path>{begin(files), end(files)}) add_script(file);
    }

    void add_script(const std::filesystem::path& file) {
        conformance::twin both{harness::read_file(file)};
        for (const auto& [name, sql] : both.queries) {
            const std::string label = file.stem().string() + ": " + (name.empty() ? sql : name);
            INFO(label);
            add_case(both, label, sql);
        }
    }

    double agreement() const { return static_cast<double>(count(grade::agrees)) / total_; }

    void print(std::string_view title) const {
        fmt::print("{}: {} queries, {} agree ({:.1f}%), {} unknown, {} missed, {} false\n", title, total_,
                   count(grade::agrees), 100 * agreement(), count(grade::unknown), count(grade::miss),
                   count(grade::false_claim));
    }

private:
    int count(grade wanted) const { return counts_.contains(wanted) ? counts_.at(wanted) : 0; }

    static void check_search(pushdown::key_search predicted, const pushdown::embedded::read& measured) {
        if (predicted == pushdown::key_search::unknown || !measured.primary_key || measured.parts.selected == 0) return;
        CHECK(measured.index("PrimaryKey")->search_algorithm ==
              (predicted == pushdown::key_search::binary ? "binary search" : "generic exclusion search"));
    }

    void add_case(conformance::twin& both, const std::string& label, const std::string& sql) {
        const pushdown::explanation said = explain(both.schema.parse(sql), both.settings.profile());
        const auto reads = both.server.explain(sql);
        auto usages = conformance::comparable_usage(said, reads);
        conformance::usage_by_table& predicted = usages.first;
        const conformance::usage_by_table& measured = usages.second;
        if (said.reads.size() == 1 && reads.size() == 1) check_search(said.reads[0].search, reads[0]);
        // An empty table has no read in the plan, and a schema cannot tell that it is empty.
        const auto empty_tables = std::erase_if(predicted, [&](const auto& entry) {
            return !measured.contains(entry.first) &&
                   both.server.query("SELECT count() FROM " + entry.first).text() == "0\n";
        });
        const grade result =
            std::max(conformance::grade_of(predicted, measured), empty_tables > 0 ? grade::unknown : grade::agrees);
        ++counts_[result];
        ++total_;
        if (result == grade::unknown) fmt::print("unknown: {}\n", label);
        INFO("library: " << conformance::describe(predicted) << "\nengine:  " << conformance::describe(measured));
        CHECK(result <= grade::unknown);
    }

    std::map<grade, int> counts_;
    int total_ = 0;
};

}  // namespace

TEST_CASE("the model predicts the cases and the traps", "[agreement]") {
    tally results;
    results.add_folder("cases");
    results.add_folder("traps");
    results.print("cases and traps");
    CHECK(results.agreement() >= 0.98);
}

TEST_CASE("the model predicts the probes around its rules", "[agreement]") {
    tally results;
    results.add_folder("probes");
    results.print("probes");
    CHECK(results.agreement() >= 0.98);
}

TEST_CASE("the model predicts the reported faults and slow queries, and the shapes around them", "[agreement]") {
    tally results;
    results.add_folder("reported");
    results.print("reported");
    CHECK(results.agreement() >= 0.8);
}

TEST_CASE("the model says unknown where it cannot follow the engine", "[agreement]") {
    tally results;
    results.add_folder("doubts");
    results.print("doubts");
    CHECK(results.agreement() == 0);
}

// PUSHDOWN_PROBE=my.sql test_conformance '[probe]'
TEST_CASE("the model predicts a script of your own", "[.probe]") {
    const char* const file = std::getenv("PUSHDOWN_PROBE");
    REQUIRE(file != nullptr);
    tally results;
    results.add_script(file);
    results.print(file);
}

TEST_CASE("grading tells a false claim from a miss and from a doubt") {
    using conformance::usage_by_table;
    using pushdown::answer;
    const auto reads = [](std::initializer_list<answer> keys) {
        usage_by_table tables;
        for (const answer key : keys) tables["t"].push_back({{"PrimaryKey", key}});
        return tables;
    };
    using conformance::grade_of;
    CHECK(grade_of(reads({answer::yes, answer::no}), reads({answer::no, answer::yes})) == grade::agrees);
    CHECK(grade_of(reads({answer::yes}), reads({answer::yes, answer::yes})) == grade::agrees);
    CHECK(grade_of(reads({answer::unknown}), reads({answer::no})) == grade::unknown);
    CHECK(grade_of(reads({answer::no}), reads({answer::yes})) == grade::miss);
    CHECK(grade_of(reads({}), reads({answer::no})) == grade::miss);
    CHECK(grade_of(reads({answer::yes, answer::yes}), reads({answer::yes, answer::no})) == grade::false_claim);
    CHECK(grade_of(reads({answer::yes}), reads({})) == grade::false_claim);
}
