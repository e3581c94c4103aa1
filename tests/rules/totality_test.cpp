#include <fmt/ranges.h>

#include <span>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "pushdown/functions/monotonicity.hpp"
#include "pushdown/functions/table.hpp"
#include "pushdown/functions/totality.hpp"

namespace {

/// Each column holds the ends of its type, and the values that functions stumble over.
constexpr const char* extremes = R"(
    CREATE TABLE extremes (
        u8 UInt8, u64 UInt64, i8 Int8, i64 Int64, i256 Int256, flag Bool, f Float64, money Decimal(9, 2),
        s String, maybe Nullable(String), low LowCardinality(String), code FixedString(3), label Enum8('a' = 1),
        id UUID, ip IPv4, d Date, d32 Date32, t DateTime('Europe/Berlin'), ms DateTime64(3, 'UTC'),
        ns DateTime64(9, 'UTC'), numbers Array(Int64), words Array(String), m Map(String, String)
    ) ENGINE = MergeTree ORDER BY tuple();
    INSERT INTO extremes VALUES
        (0, 0, -128, -9223372036854775808, -1e70, false, nan, -9999999.99, '', NULL, '', '', 'a',
         '00000000-0000-0000-0000-000000000000', '0.0.0.0', '1970-01-01', '1900-01-01', 0, '1900-01-01 00:00:00',
         '1900-01-01 00:00:00', [], [], {}),
        (255, 18446744073709551615, 127, 9223372036854775807, 1e70, true, inf, 9999999.99, '\xFF\xC3(%\\', '\0', '{"',
         '\xFF\xFF\xFF', 'a', 'ffffffff-ffff-ffff-ffff-ffffffffffff', '255.255.255.255', '2149-06-06', '2299-12-31',
         4294967295, '2299-12-31 23:59:59', '2262-04-11 00:00:00', [-1, 0], ['', '\xFF'], {'': ''}),
        (1, 0, -1, -1, 0, true, -1e300, 0, '-99999999999999999999999', 'x', 'x', 'x', 'a',
         '00000000-0000-0000-0000-000000000001', '1.2.3.4', '2106-12-31', '1969-12-31', 1, '1969-12-31 23:59:59.5',
         '1969-12-31 23:59:59.5', [0], ['x'], {'a': 'b'});
    CREATE TABLE no_rows AS extremes;
)";

const std::vector<std::string> constants{
    "0",     "1",     "-1",           "2147483647",   "0.5",          "'a'",
    "'3'",   "'day'", "'Asia/Tokyo'", "'2026-02-31'", "'2299-01-01'", "INTERVAL 2147483647 DAY",
    "['a']", "NULL"};

bool is_called_total(const pushdown::catalog& schema, const std::string& call) {
    try {
        const pushdown::query parsed = schema.parse(fmt::format("SELECT {} FROM extremes", call));
        const pushdown::detail::relation& plan = plan_of(parsed);
        return never_throws(plan.body, columns_of(plan)[0].value);
    } catch (const pushdown::error&) {
        return false;
    }
}

bool runs(pushdown::embedded::engine& server, const std::string& sql) {
    try {
        server.query(sql);
        return true;
    } catch (const pushdown::embedded::error&) {
        return false;
    }
}

/// Halves the calls until it has those that fail on rows. One that the engine refuses without any is refused as
/// written.
void find_throwing(pushdown::embedded::engine& server, std::span<const std::string> calls,
                   std::vector<std::string>& throwing) {
    if (calls.empty() || runs(server, fmt::format("SELECT {} FROM extremes FORMAT Null", fmt::join(calls, ", "))))
        return;
    if (calls.size() > 1) {
        find_throwing(server, calls.first(calls.size() / 2), throwing);
        find_throwing(server, calls.subspan(calls.size() / 2), throwing);
    } else if (runs(server, fmt::format("DESCRIBE (SELECT {} FROM no_rows)", calls[0]))) {
        throwing.push_back(calls[0]);
    }
}

std::vector<std::string> argument_lists(const pushdown::catalog& schema) {
    std::vector<std::string> lists;
    const auto columns = schema.at("extremes").columns();
    for (const auto& [column, type] : columns) {
        lists.push_back(column);
        lists.push_back(fmt::format("{0}, 1, 2147483647", column));
        lists.push_back(fmt::format("u8, {0}, {0}", column));
        for (const std::string& constant : constants) {
            lists.push_back(fmt::format("{}, {}", column, constant));
            lists.push_back(fmt::format("{}, {}", constant, column));
        }
        for (const auto& other : columns) {
            lists.push_back(fmt::format("{}, {}", column, other.name));
            if (column == "d" || column == "ms") lists.push_back(fmt::format("'day', {}, {}", column, other.name));
            if (other.name == "u8") lists.push_back(fmt::format("{}, '{}'", column, "Int8"));
        }
    }
    return lists;
}

}  // namespace

TEST_CASE("what is called total throws for no value", "[.long]") {
    using namespace pushdown::detail;
    conformance::twin both{extremes};
    const std::vector<std::string> lists = argument_lists(both.schema);
    std::size_t tried = 0;
    std::vector<std::string> throwing;
    for_each_described([&](const pushdown::function& entry) {
        const bool has_own_test = (entry.role >= op::equals && entry.role <= op::global_not_in) ||
                                  entry.role == op::convert || entry.role == op::cast;
        if (entry.total_for.empty() && !has_own_test) return;
        std::vector<std::string> calls;
        for (const std::string& arguments : lists)
            if (const auto call = fmt::format("`{}`({})", entry.name.view(), arguments);
                is_called_total(both.schema, call))
                calls.push_back(call);
        tried += calls.size();
        find_throwing(both.server, calls, throwing);
    });
    CAPTURE(throwing);
    CHECK(throwing.empty());
    CHECK(tried > 5000);
}

TEST_CASE("what may throw is not called total") {
    const auto schema = pushdown::catalog::from_text(extremes);
    const std::string call =
        GENERATE("money = 2147483647", "money * money", "money / u8", "position(code, 'a')", "flag IN ('3')",
                 "toUnixTimestamp(ms)", "leftPad(s, u64)", "intDiv(1, u8)", "accurateCast(u64, 'UInt8')", "d = s",
                 "s LIKE s", "label = 'b'", "ownFunction(s)");
    CHECK_FALSE(is_called_total(schema, call));
    CHECK(is_called_total(schema, "money > 5 AND lower(s) LIKE 'a%' AND toDate(ms) IN ('2026-01-01') AND label = 'a'"));
}

TEST_CASE("what is said to keep the order does so for all days, and where clocks change") {
    using namespace pushdown::detail;
    const std::string moment = GENERATE(
        "toDate(number)", "toDateTime(number * 65537, 'UTC')", "toDateTime(1767225600 + number * 600, 'Europe/Berlin')",
        "toDateTime(1767225600 + number * 600, 'Australia/Lord_Howe')",
        "toDateTime(1514764800 + number * 600, 'America/Sao_Paulo')", "toDateTime(number * 60, 'America/New_York')");
    conformance::twin both{
        "CREATE TABLE counted (number UInt64) ENGINE = Memory;\n"
        "INSERT INTO counted SELECT number FROM numbers(65536);"};
    std::vector<std::string> calls{"dateTrunc('day', x)", "dateTrunc('week', x)", "toTimeZone(x, 'Asia/Tokyo')"};
    for (const char* unit : {"MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "YEAR"})
        calls.push_back(fmt::format("toStartOfInterval(x, INTERVAL 7 {})", unit));
    for_each_described([&](const pushdown::function& entry) {
        if (entry.maps_ranges) calls.push_back(fmt::format("{}(x)", entry.name.view()));
    });
    std::vector<std::string> unordered;
    int tried = 0;
    for (const std::string& call : calls) {
        const std::string values = fmt::format("SELECT {} AS y FROM (SELECT {} AS x FROM counted)", call, moment);
        if (!runs(both.server, values + " LIMIT 1")) continue;
        const pushdown::query parsed = both.schema.parse(values);
        const plan_view& graph = plan_of(parsed).body;
        const expr_id term = columns_of(plan_of(parsed))[0].value;
        if (!keeps_order(graph, term, sole_variable(graph, term)) || !never_throws(graph, term)) continue;
        ++tried;
        const std::string sorted = "SELECT v = arraySort(v) FROM (SELECT groupArray(y) AS v FROM (" + values + "))";
        if (both.server.query(sorted).text() != "1\n") unordered.push_back(call);
    }
    CAPTURE(moment, unordered);
    CHECK(unordered.empty());
    CHECK(tried > 15);
}
