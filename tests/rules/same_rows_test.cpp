#include <filesystem>
#include <set>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "rules/answers.hpp"

namespace {

/// Runs each query of a script as written and after the rules, and returns how many `rewrite` changed.
int check_same_rows(const std::filesystem::path& file, bool also_variants) {
    const auto tuned = pushdown::profile{}.set("optimize_move_to_prewhere_if_final", 1);
    conformance::twin both{harness::read_file(file)};
    int changed = 0;
    for (const auto& [name, sql] : both.queries) {
        const pushdown::query written = both.schema.parse(sql);
        std::set<std::string> others{rules::sql_of(rewrite(written))};
        changed += trace(rewrite(written)).empty() ? 0 : 1;
        CHECK(trace(rewrite(both.schema.parse(*others.begin()))).empty());
        if (also_variants)
            others.insert({rules::sql_of(rewrite(written, tuned)),
                           rules::sql_of(rewrite(written, tuned.inline_views())),
                           rules::sql_of(rewrite(written, pushdown::profile{}.inline_views())),
                           rules::sql_of(push_down(written))});
        others.erase(rules::sql_of(written));
        if (others.empty()) continue;
        const auto expected = rules::answer_to(both.server, sql);
        for (const std::string& other : others) {
            INFO(file.stem().string() << ": " << name << "\n" << other);
            const bool has_same_rows = rules::answer_to(both.server, other) == expected;
            CHECK(has_same_rows);
        }
    }
    return changed;
}

}  // namespace

TEST_CASE("each case, trap and hazard keeps its names, types and rows") {
    const std::string folder = GENERATE("cases", "traps", "hazards");
    int changed = 0;
    for (const auto& file : std::filesystem::directory_iterator{harness::source_path("tests/conformance") / folder})
        changed += check_same_rows(file, true);
    CHECK(changed > 5);
}

TEST_CASE("where a rule that is sound in logic would change the rows, they stay") {
    int changed = 0;
    for (const auto& file : std::filesystem::directory_iterator{harness::source_path("tests/rules/faults")})
        changed += check_same_rows(file, true);
    CHECK(changed > 0);
}

TEST_CASE("the benchmark's queries keep their rows", "[.long]") {
    CHECK(check_same_rows(harness::source_path("bench/rewrite/events.sql"), false) >= 8);
}
