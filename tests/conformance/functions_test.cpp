#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "pushdown/functions/patterns.hpp"
#include "pushdown/functions/table.hpp"
#include "pushdown/support/string_of.hpp"

namespace {

constexpr const char* every_type = R"(
CREATE TABLE t (u UInt32, i Int16, f Float64, n Nullable(Int64), s String, lc LowCardinality(String), d Date, d32 Date32,
    ts DateTime('Asia/Tokyo'), t64 DateTime64(3), a Array(String), m Map(String, UInt8)) ENGINE = Memory;
)";

/// The first of each list that the engine takes is compared.
const std::vector<std::vector<const char*>> argument_lists{
    {"u",
     "ts",
     "s",
     "a",
     "u, i",
     "s, 'a'",
     "a, 'a'",
     "m, 'a'",
     "ts, 1",
     "s, 2",
     "a, a",
     "ts, 'UTC'",
     "'hour', ts",
     "ts, INTERVAL 1 HOUR",
     "u, i, f",
     "s, 'a', 'b'",
     "'day', d, ts",
     "u, 1, s, lc",
     "",
     "t64",
     "x -> x = 'a', a",
     "u > 1, u, i",
     "',', s",
     "s, ['a']",
     "a, 1"},
    {"lc", "n", "t64", "lc, 'a'", "n, u", "d32, 1", "lc, 2", "'month', t64", "u, n, i"},
    {"d", "f", "d, 1", "d, ts"},
};

std::optional<std::string> predicted_type(const pushdown::catalog& schema, const std::string& sql) {
    try {
        const pushdown::query parsed = schema.parse(sql);
        const pushdown::detail::type& result = columns_of(plan_of(parsed))[0].result;
        return result.is_known() ? std::optional{pushdown::detail::string_of(result)} : std::nullopt;
    } catch (const pushdown::error&) {
        return std::nullopt;
    }
}

std::optional<std::string> measured_type(pushdown::embedded::engine& server, const std::string& sql) {
    try {
        const std::string line{server.query("SELECT toTypeName(x) FROM (" + sql + ") LIMIT 1", "TSVRaw").text()};
        return line.substr(0, line.find('\n'));
    } catch (const pushdown::embedded::error&) {
        return std::nullopt;
    }
}

}  // namespace

TEST_CASE("the function table's result types are those of toTypeName", "[functions]") {
    using pushdown::detail::function_kind;
    conformance::twin both{every_type};
    both.server.query("INSERT INTO t (u, a) VALUES (1, ['a'])");
    int compared = 0;

    pushdown::detail::for_each_function([&](const pushdown::function& entry) {
        // The arguments of these only tell two calls apart.
        const bool is_random = entry.determinism >= pushdown::determinism::per_row;
        for (const auto& list : argument_lists) {
            for (const char* const arguments : list) {
                const bool is_set = is_membership(entry.role);
                const std::string call = is_set ? fmt::format("{}, (1, 2)", arguments) : is_random ? "" : arguments;
                const std::string sql = fmt::format("SELECT {}({}){} AS x FROM t", entry.name.view(), call,
                                                    entry.kind == function_kind::window ? " OVER (ORDER BY u)" : "");
                const auto predicted = predicted_type(both.schema, sql);
                const auto measured = predicted ? measured_type(both.server, sql) : std::nullopt;
                if (!measured) continue;
                INFO(sql);
                CHECK(*predicted == *measured);
                ++compared;
                break;
            }
            if (is_random) break;
        }
    });
    fmt::print("result types: {} calls compared\n", compared);
    CHECK(compared > 900);
}

TEST_CASE("every name in the function table is one that the engine has", "[functions]") {
    pushdown::embedded::engine server;
    std::string names;
    pushdown::detail::for_each_function([&names](const pushdown::function& entry) {
        CHECK(&pushdown::detail::find_function(entry.name) == &entry);
        names += fmt::format("'{}', ", entry.name.view());
    });
    const std::string missing{
        server
            .query("SELECT arrayJoin([" + names +
                   "'plus']) AS listed WHERE lower(listed) NOT IN (SELECT lower(name) FROM system.functions)")
            .text()};
    CHECK(missing == "exists\n");  // which is syntax
}

namespace pushdown::detail {

static_assert(is_like("", "%") && is_like("abc", "a%c") && is_like("abcbc", "%bc") && is_like("abc", "a_c"));
static_assert(!is_like("", "_") && !is_like("abc", "a%b") && !is_like("abc", "ab") && !is_like("ab", "abc%"));

}  // namespace pushdown::detail
