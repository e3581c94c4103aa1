#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "pushdown/functions/patterns.hpp"
#include "pushdown/functions/table.hpp"
#include "pushdown/support/string_of.hpp"

namespace {

constexpr const char* every_type = R"(
CREATE TABLE t (u UInt32, i Int16, big Int128, f Float64, f32 Float32, b Bool, n Nullable(Int64), s String,
    lc LowCardinality(String), lcn LowCardinality(Nullable(String)), fs FixedString(4), id UUID, e Enum8('a' = 1, 'b,)' = 2),
    money Decimal(18, 12), cents Nullable(Decimal(5, 2)), wide Decimal(50, 4), d Date, d32 Date32,
    ts DateTime('Asia/Tokyo'), t64 DateTime64(3), a Array(String), an Array(Nullable(UInt8)),
    al Array(LowCardinality(String)), aa Array(Array(Int32)), m Map(String, UInt8), ml Map(LowCardinality(String), LowCardinality(String)),
    mm Map(UInt8, Map(String, Array(Decimal(9, 2)))), p Tuple(UInt8, Nullable(String)),
    named Tuple(x LowCardinality(String), `y z` Enum8('a, b' = 1), w Tuple(x DateTime('UTC'))), dyn Dynamic,
    total SimpleAggregateFunction(sum, Decimal(38, 2)), newest SimpleAggregateFunction(max, DateTime64(3, 'UTC')),
    state AggregateFunction(sum, Nullable(UInt8)), latest AggregateFunction(argMax, String, DateTime)) ENGINE = Memory;
)";

/// Compares the type of each call with the engine's, where both have one. The table has no rows.
class type_comparison {
public:
    /// Whether the engine took it.
    bool operator()(const std::string& call) {
        const std::string sql = "SELECT " + call + " AS result FROM t";
        const auto predicted = predicted_type(sql);
        const auto measured = predicted ? measured_type(sql) : std::nullopt;
        if (!measured) return false;
        ++compared;
        if (*predicted != *measured) wrong.push_back(fmt::format("{} is {}, not {}", call, *measured, *predicted));
        return true;
    }

    conformance::twin both{every_type};
    int compared = 0;
    std::vector<std::string> wrong;

private:
    std::optional<std::string> predicted_type(const std::string& sql) const {
        try {
            const pushdown::query parsed = both.schema.parse(sql);
            const pushdown::detail::type& result = columns_of(plan_of(parsed))[0].result;
            return result.is_known() ? std::optional{pushdown::detail::string_of(result)} : std::nullopt;
        } catch (const pushdown::error&) {
            return std::nullopt;
        }
    }

    std::optional<std::string> measured_type(const std::string& sql) {
        try {
            const std::string line{
                both.server.query("DESCRIBE (" + sql + ") SETTINGS print_pretty_type_names = 0", "TSVRaw").text()};
            const std::size_t start = line.find('\t') + 1;
            return line.substr(start, line.find('\t', start) - start);
        } catch (const pushdown::embedded::error&) {
            return std::nullopt;
        }
    }
};

/// The first list of a row that the engine takes stands for the function's form. The rest of that row vary it.
const std::vector<std::vector<const char*>> argument_lists{
    {"s", "lc", "lcn", "fs", "dyn"},
    {"u", "n", "f32", "cents", "b", "big"},
    {"ts", "d", "d32", "t64", "newest"},
    {"s, 'a'", "lcn, 'a'", "lc, lc", "fs, lcn"},
    {"u, i", "n, 1", "f32, f32", "1, cents"},
    {"ts, 1", "d32, 1", "d, n", "t64, u"},
    {"a", "an", "al", "aa"},
    {"s, 2", "lcn, 2", "lc, n"},
    {"a, a", "al, al", "an, an"},
    {"a, 'a'", "al, lc", "a, lcn", "an, n"},
    {"m, 'a'", "ml, lc", "m, lcn"},
    {"x -> x = 'a', a", "x -> x = lcn, al"},
    {"s, 'a', 'b'", "lcn, 'a', 'b'"},
    {"s, ['a']", "lcn, ['a']"},
    {"u, i, f", "n, 1, 1"},
    {"'day', d, ts", "'day', t64, ts"},
    {"',', s", "',', lc"},
    {"ts, 'UTC'", "t64, 'UTC'"},
    {""},
};

/// Only functions that the probes found harmless are called.
void compare_by_name(type_comparison& compare, int stride) {
    using namespace pushdown::detail;
    std::istringstream records{measured_functions::names};
    int place = 0;
    for (std::string record; records >> record;) {
        const text name = text{record}.first(text{record}.find(':'));
        const pushdown::function& entry = find_function(name);
        if (place++ % stride != 0 || entry.rule == result_rule::unknown || is_membership(entry.role) ||
            find_function_name(name).entry().determinism != pushdown::determinism::pure)
            continue;
        const auto call = [&](const char* arguments) {
            return compare(fmt::format("`{}`({}){}", name.view(), arguments,
                                       entry.kind == function_kind::window ? " OVER (ORDER BY u)" : ""));
        };
        const auto form = std::ranges::find_if(argument_lists, [&](const auto& row) { return call(row[0]); });
        if (form != argument_lists.end()) std::ranges::for_each(std::span{*form}.subspan(1), call);
    }
}

// clang-format off
const std::vector<const char*> forms_of_one{
    "-{}", "abs({})", "round({}, 1)", "toString({})", "{} IN (1, 2)", "{} IS NULL", "toNullable({})", "assumeNotNull({})",
    "materialize({})", "identity({})", "[{}]", "({}, 1)", "({}, 1).1", "{}.1", "{}.2", "{}.3.x", "{}.x", "{}.w.x",
    "tupleElement({}, 'w')", "{}[1]", "{}['a']", "{}[1]['a']", "{}[n]", "{}[lc]", "map('a', {})", "map({}, 1)",
    "mapKeys({})", "mapValues({})", "mapFilter((k, v) -> 1, {})", "arrayJoin({})", "arrayMap(x -> x, {})",
    "arrayMap(x -> toString(x), {})", "arrayMap(x -> (x, lc), {})", "arrayFirst(x -> 1, {})", "arraySort({})",
    "arrayFilter(x -> 1, {})", "arraySlice({}, 1, 2)", "arraySlice({}, n)", "reverse({})", "{} + INTERVAL 1 HOUR",
    "{} - INTERVAL 1 MONTH", "addMinutes({}, 1)", "dateTrunc('week', {})", "dateTrunc('DAY', {})", "toStartOfDay({})",
    "toStartOfInterval({}, INTERVAL 5 MINUTE)", "toStartOfInterval({}, INTERVAL 1 WEEK)", "toTimeZone({}, 'UTC')",
    "toDateTime({})", "toDateTime64({}, 6)", "toDateTimeOrNull({}, 'UTC')", "parseDateTime64BestEffortOrNull({}, 6)",
    "parseDateTime64BestEffort({})", "fromUnixTimestamp64Milli({}, 'UTC')", "toDecimal64OrNull({}, 2)",
    "sum({})", "avg({})", "max({})", "any({})", "uniq({})", "stddevPop({})", "median({})", "quantiles(0.5, 0.9)({})",
    "quantileTDigest(0.9)({})", "quantilesTDigest(0.9)({})", "quantilesExact(0.9)({})", "groupArray({})",
    "groupUniqArray({})", "topK(3)({})", "sumIf({}, b)", "sumIf({}, n > 0)", "maxIf({}, n > 0)", "countIf({}, b)",
    "sumOrNull({})", "uniqOrNull({})", "sumOrNullIf({}, b)", "sumDistinct({})", "sumMap({})", "maxMap({})",
    "sumArray({})", "maxForEach({})", "groupArrayArray({})", "sumMerge({})", "argMaxMerge({})",
    "lag({}) OVER (ORDER BY u)", "max({}) OVER ()"};

const std::vector<const char*> forms_of_two{
    "{} + {}", "{} - {}", "{} * {}", "{} / {}", "{} % {}", "intDiv({}, {})", "{} = {}", "{} AND {}", "if(b, {}, {})",
    "coalesce({}, {})", "greatest({}, {})", "[{}, {}]", "concat({}, {})", "argMax({}, {})", "corr({}, {})"};
// clang-format on

void compare_by_form(type_comparison& compare, int stride_of_one, int stride_of_two) {
    int place = 0;
    const auto columns = compare.both.schema.at("t").columns();
    for (const auto& first : columns) {
        for (const char* const form : forms_of_one)
            if (place++ % stride_of_one == 0) compare(fmt::format(fmt::runtime(form), first.name));
        for (const auto& second : columns)
            for (const char* const form : forms_of_two)
                if (place++ % stride_of_two == 0) compare(fmt::format(fmt::runtime(form), first.name, second.name));
    }
}

void check_types(const type_comparison& compare, int at_least) {
    fmt::print("result types: {} calls compared, {} wrong\n", compare.compared, compare.wrong.size());
    INFO(fmt::format("{}", fmt::join(compare.wrong, "\n")));
    CHECK(compare.wrong.empty());
    CHECK(compare.compared > at_least);
}

}  // namespace

TEST_CASE("a call's type is the engine's, or unknown", "[functions]") {
    type_comparison compare;
    compare_by_name(compare, 7);
    compare_by_form(compare, 2, 23);
    check_types(compare, 1000);
}

TEST_CASE("a call's type is the engine's, or unknown, for every function and type", "[.long]") {
    type_comparison compare;
    compare_by_name(compare, 1);
    compare_by_form(compare, 1, 1);
    check_types(compare, 6000);
}

TEST_CASE("the calls that views are made of have a type", "[functions]") {
    type_comparison compare;
    for (const char* const call : {"ml['k']",
                                   "mapKeys(ml)",
                                   "mapValues(m)",
                                   "mapContains(m, 'k')",
                                   "mm[1]['a'][1]",
                                   "map(s, u, 'a', 1)",
                                   "p.2",
                                   "named.x",
                                   "named.w.x",
                                   "tupleElement(named, 2)",
                                   "(u, s)",
                                   "(u, (s, d)).2.2",
                                   "arrayMap(x -> x + 1, an)",
                                   "money * 2",
                                   "money - cents",
                                   "wide / cents",
                                   "round(f, 2)",
                                   "sum(money)",
                                   "avg(money)",
                                   "sum(m['total'])",
                                   "sumMap(m)",
                                   "sumMerge(state)",
                                   "quantiles(0.5, 0.95)(f)",
                                   "quantileTDigest(0.95)(u)",
                                   "median(u)",
                                   "windowFunnel(60)(ts, u = 1, u = 2)",
                                   "countIf(u > 1) / count()",
                                   "count(DISTINCT s)",
                                   "lcase(lc)",
                                   "mod(u, 7)",
                                   "levenshteinDistance(s, lcn)",
                                   "toUInt8OrDefault(lcn)",
                                   "percent_rank() OVER ()",
                                   "now()",
                                   "now64(6, 'UTC')",
                                   "today()",
                                   "rand()",
                                   "rand64()",
                                   "randCanonical()",
                                   "generateUUIDv4()"}) {
        INFO(call);
        CHECK(compare(call));
    }
    check_types(compare, 0);
}

TEST_CASE("the function table has every name of the engine, with its kind and its original", "[functions]") {
    using namespace pushdown::detail;
    pushdown::embedded::engine server;
    const auto rows = server.query("SELECT name, alias_to, is_aggregate FROM system.functions", "TSV");
    std::istringstream lines{std::string{rows.text()}};
    std::vector<std::string> wrong;
    int count = 0;
    for (std::string name, original, is_aggregate; std::getline(lines, name, '\t'); ++count) {
        std::getline(std::getline(lines, original, '\t'), is_aggregate);
        const pushdown::function& entry = find_function(text{name});
        const bool is_listed_original{find_function_name(text{original})};
        if (entry.kind == function_kind::unknown || (entry.kind == function_kind::scalar) != (is_aggregate == "0") ||
            (is_listed_original && &entry != &find_function(text{original})))
            wrong.push_back(name);
    }
    CAPTURE(wrong);
    CHECK(wrong.empty());
    CHECK(count > 1800);
}

TEST_CASE("an entry describes a function by its own name, and leaves nothing in doubt", "[functions]") {
    using namespace pushdown::detail;
    for_each_described([](const pushdown::function& entry) {
        INFO(entry.name.view());
        const function_name known = find_function_name(entry.name);
        CHECK(&find_function(entry.name) == &entry);
        CHECK(entry.kind != function_kind::unknown);
        CHECK((!known || known.original().empty()));
        CHECK(!is_in_doubt(entry.to_engine));
        CHECK((entry.determinism != pushdown::determinism::unknown || entry.role == op::shows_names));
    });
}

namespace pushdown::detail {

static_assert(find_function("LCASE").role == op::lower && find_function("Mod").role == op::modulo);
static_assert(find_function("toyear").kind == function_kind::unknown &&
              find_function("").kind == function_kind::unknown);
static_assert(find_function("quantileGKMergeOrNullIf").kind == function_kind::aggregate);
static_assert(find_function("lowerIf").kind == function_kind::unknown);
static_assert(find_function("cume_dist").kind == function_kind::window);

// To be known is not to be safe.
static_assert(find_function("sleep").determinism == determinism::unknown);
static_assert(find_function("randConstant").determinism == determinism::unknown);
static_assert(find_function("groupArraySampleIf").determinism == determinism::unknown);
static_assert(!find_function("pointInPolygon").is_described && find_function("editDistance").total_for.empty());

static_assert(is_like("", "%") && is_like("abc", "a%c") && is_like("abcbc", "%bc") && is_like("abc", "a_c"));
static_assert(!is_like("", "_") && !is_like("abc", "a%b") && !is_like("abc", "ab") && !is_like("ab", "abc%"));

}  // namespace pushdown::detail
