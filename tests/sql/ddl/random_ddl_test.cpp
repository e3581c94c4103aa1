// Random sequences of DDL must leave us with the tables, columns and views that they leave the engine with.

#include <cstdlib>

#include "harness/catch.hpp"
#include "sql/ddl/random_ddl.hpp"
#include "sql/ddl/replay.hpp"

namespace sql_tests {
namespace {

/// Without the statements that the difference does not need.
std::string smallest_report(replay::lines script, const std::string& difference) {
    for (std::size_t i = script.size(); i-- > 0;) {
        replay::lines shorter = script;
        shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
        if (replay run{shorter}; run.refused.empty() && run.difference() == difference) script = shorter;
    }
    return fmt::format("{};\n{}", fmt::join(script, ";\n"), difference);
}

void check_random_scripts(std::uint32_t first_seed, int count) {
    constexpr int length = 40;
    const auto kept_running = shared_engine();
    int accepted = 0;
    int known_types = 0;
    int inlined_views = 0;
    for (std::uint32_t seed = first_seed; seed < first_seed + count; ++seed) {
        replay run{random_ddl{seed}.script(length)};
        if (const std::string found = run.difference(); !found.empty())
            FAIL_CHECK("seed " << seed << '\n' << smallest_report(run.accepted, found));
        accepted += static_cast<int>(run.accepted.size());
        known_types += run.known_types;
        inlined_views += run.inlined_views;
    }
    // Or refusing all, knowing nothing and inlining nothing would pass.
    CHECK(accepted > count * length / 3);
    CHECK(known_types > count * 8);
    CHECK(inlined_views > count / 3);
}

TEST_CASE("random DDL leaves what it leaves on the engine") { check_random_scripts(0, 30); }

TEST_CASE("much random DDL leaves what it leaves on the engine", "[.long]") {
    const auto given = [](const char* name, int otherwise) {
        const char* const value = std::getenv(name);
        return value != nullptr ? std::stoi(value) : otherwise;
    };
    check_random_scripts(given("PUSHDOWN_SEED", 1000), given("PUSHDOWN_RUNS", 1000));
}

}  // namespace
}  // namespace sql_tests
