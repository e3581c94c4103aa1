#include <filesystem>
#include <string>
#include <vector>

#include "conformance/grading.hpp"
#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "pushdown/plan/planner_settings.hpp"

namespace {

/// Gives each inert setting that is a switch the value that it does not have.
std::string turn_inert_switches(pushdown::embedded::engine& server) {
    std::string statement;
    for (const auto& row : server.query("SELECT name, value FROM system.settings WHERE type = 'Bool'").rows())
        if (is_among(pushdown::detail::inert_settings, pushdown::detail::text{row[0]}))
            statement += (statement.empty() ? "SET " : ", ") + row[0] + (row[1] == "0" ? " = 1" : " = 0");
    return statement;
}

}  // namespace

TEST_CASE("each setting of the planner is followed, known to be inert, or makes verdicts unknown") {
    using pushdown::detail::text;
    pushdown::embedded::engine server;
    const auto schema = pushdown::catalog::from_text(
        "CREATE TABLE t (k UInt32, v UInt32, s String, INDEX i v TYPE minmax) ENGINE = MergeTree ORDER BY k");
    const pushdown::query query = schema.parse("SELECT s FROM t WHERE k = 1 AND v = 2");
    const auto is_decided = [&](const std::string& name, const std::string& value) {
        const auto usage = conformance::usage_of(explain(query, pushdown::profile{}.set(name, value))).at("default.t");
        return std::ranges::none_of(usage[0], [](const auto& use) { return use.second == pushdown::answer::unknown; });
    };
    for (const pushdown::detail::influential_setting& known : pushdown::detail::influential_settings) {
        const std::string name = known.name;
        INFO(name);
        CHECK(server.query("SELECT default FROM system.settings WHERE name = '" + name + "'").text() ==
              known.usual + std::string{"\n"});
        CHECK(is_decided(name, known.usual));
        CHECK_FALSE(is_decided(name, "7"));
    }
    for (const auto& row : server.query("SELECT name, default FROM system.settings").rows()) {
        if (!is_planner_setting(text{row[0]})) continue;
        INFO(row[0]);
        CHECK(pushdown::profile::heeds(row[0]) != is_among(pushdown::detail::inert_settings, text{row[0]}));
        CHECK(is_decided(row[0], row[1]));
    }
}

TEST_CASE("the inert settings change no plan of the conformance cases", "[.long]") {
    for (const char* folder : {"cases", "probes", "reported"}) {
        for (const auto& file :
             std::filesystem::directory_iterator{harness::source_path("tests/conformance") / folder}) {
            conformance::twin both{harness::read_file(file)};
            std::vector<conformance::usage_by_table> before;
            before.reserve(both.queries.size());
            for (const auto& [name, sql] : both.queries)
                before.push_back(conformance::usage_of(both.server.explain(sql)));
            both.server.query(turn_inert_switches(both.server));
            for (std::size_t i = 0; i < before.size(); ++i) {
                INFO(both.queries[i].sql);
                CHECK(conformance::grade_of(before[i], conformance::usage_of(both.server.explain(
                                                           both.queries[i].sql))) == conformance::grade::agrees);
            }
        }
    }
}
