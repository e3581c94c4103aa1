#include <fmt/format.h>
#include <fmt/ranges.h>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "rules/answers.hpp"

namespace {

/// A table of one key column `x`, on which conditions are tried against every row.
class key_values {
public:
    key_values(std::string_view type, std::string_view select)
        : both_{fmt::format("CREATE TABLE t (x {}) ENGINE = MergeTree ORDER BY x;\nINSERT INTO t {};", type, select)} {}

    /// Checks that no row passes a condition and fails what `rewrite` adds to it. Each function must get an addition.
    void check(std::initializer_list<std::string_view> functions, std::initializer_list<std::string_view> constants,
               const pushdown::embedded::parameters& values = {}) {
        for (const std::string_view function : functions) {
            std::vector<std::string> counts;
            for (const std::string_view constant : constants)
                for (const std::string_view comparison : {"=", "<", ">"})
                    add_count(counts, fmt::format("{} {} {}", function, comparison, constant));
            INFO(function);
            REQUIRE_FALSE(counts.empty());
            const auto lost =
                both_.server.query(fmt::format("SELECT {} FROM t", fmt::join(counts, ", ")), values).rows()[0];
            for (std::size_t i = 0; i < counts.size(); ++i) {
                INFO(counts[i]);
                CHECK(lost[i] == "0");
            }
        }
    }

private:
    /// Behind `identity` the engine can use no index, so there is always something to gain.
    void add_count(std::vector<std::string>& counts, const std::string& condition) const {
        const auto better =
            rewrite(both_.schema.parse("SELECT x FROM (SELECT identity(t.x) AS x FROM t) WHERE " + condition));
        if (trace(better).empty()) return;
        const std::string sql = rules::sql_of(better);
        const std::size_t start = sql.find("WHERE ") + 6;
        counts.push_back(
            fmt::format("countIf(({}) AND NOT ({}))", condition, sql.substr(start, sql.find('\n', start) - start)));
    }

    conformance::twin both_;
};

void check_calendar(key_values& x) {
    x.check(
        {"toDate(x)", "toStartOfMonth(x)", "toStartOfQuarter(x)", "toStartOfYear(x)", "toMonday(x)", "toStartOfWeek(x)",
         "addDays(toDate(x), 30)", "subtractMonths(toDate(x), 1)", "toDate(x) + INTERVAL 1 YEAR"},
        {"'1970-01-01'", "'1970-02-01'", "'2011-12-29'", "'2026-03-01'", "'2026-03-30'", "'2105-12-31'", "{day:Date}"},
        {{"day", "2026-03-01"}});
    x.check(
        {"toYYYYMM(x)", "toYear(x) * 100 + toMonth(x)", "toYear(x) * 100 + toQuarter(x)", "intDiv(toYYYYMMDD(x), 100)"},
        {"197001", "202603", "202600", "202599", "210602", "214906", "{n:UInt32}"}, {{"n", "202603"}});
    x.check(
        {"dateDiff('day', x, toDate('2026-03-30'))", "dateDiff('week', toDate('2026-03-30'), x)",
         "dateDiff('month', x, toDate('1970-03-05'))", "dateDiff('year', x, today())",
         "age('month', x, toDate('2026-03-30'))",
         "dateDiff('day', x, toDateTime('2026-03-28 23:30:00', 'Asia/Kolkata'))", "dateDiff('quarter', x, {day:Date})"},
        {"0", "1", "-2", "20000", "{n:Int32}"}, {{"n", "-1"}, {"day", "2026-04-01"}});
    x.check({"(toYear(x) - 2000) * 12 + toMonth(x)"}, {"315", "0", "-359", "{n:Int32}"}, {{"n", "315"}});
    x.check({"formatDateTime(x, '%Y-%m')", "left(toString(x), 7)"},
            {"'1970-01'", "'2026-03'", "'2026-13'", "'2106-02'", "'2149-06'"});
}

/// Every half hour around both ends of DateTime, two changes of the clock, and a day that Samoa skipped.
constexpr std::string_view telling_moments =
    "SELECT toDateTime(toUInt32(arrayJoin([0, 1324900000, 1772000000, 1774500000, 1792600000, 4289000000, 4294247295]) "
    "+ "
    "number * 1800)) FROM numbers(401)";

}  // namespace

TEST_CASE("a preimage holds for every Date") {
    key_values x{"Date", "SELECT toDate(toUInt16(number)) FROM numbers(65536)"};
    check_calendar(x);
    x.check({"toDateTime(x)", "toDateTime(x, 'Asia/Tokyo')"},
            {"'1970-01-02 00:00:00'", "'2026-03-29 12:00:00'", "'2105-01-01 00:00:00'"});
}

TEST_CASE("a preimage holds at the ends of DateTime and where clocks change") {
    const std::string zone = GENERATE("UTC", "Europe/Berlin", "Pacific/Apia", "America/St_Johns");
    INFO(zone);
    key_values x{fmt::format("DateTime('{}')", zone), telling_moments};
    check_calendar(x);
    x.check({"toStartOfHour(x)", "toStartOfDay(x)", "addHours(x, 5)", "subtractDays(x, 1)", "addMonths(x, 1)",
             "toStartOfInterval(x, INTERVAL 6 HOUR)", "toTimeZone(x, 'Asia/Tokyo')"},
            {"'1970-01-04 00:00:00'", "'2011-12-31 00:00:00'", "'2026-03-29 00:00:00'", "'2026-10-25 02:00:00'",
             "{at:DateTime}"},
            {{"at", "2026-03-29 01:00:00"}});
}

TEST_CASE("a preimage keeps the far dates that wrap around") {
    const std::string type = GENERATE("Date32", "DateTime64(3, 'UTC')", "DateTime64(6, 'Europe/Berlin')");
    INFO(type);
    key_values x{
        type, "SELECT toDateTime64('1900-01-01 00:00:00.5', 3, 'UTC') + toInt64(number * 190000) FROM numbers(66000)"};
    check_calendar(x);
}

TEST_CASE("a preimage keeps the integers for which a function overflows") {
    const std::string type = GENERATE("UInt8", "Int16", "UInt64", "Int64");
    INFO(type);
    key_values x{
        type,
        "SELECT toInt64(arrayJoin([0, 32768, 4294967296, 9223372036854775808]) + number - 400) FROM numbers(800)"};
    x.check({"x + 100", "x - 100", "5 - x", "-x", "x * 3", "intDiv(x, 7)", "toInt32(x) + {n:UInt8}", "toUInt8(x)"},
            {"0", "6", "-6", "255", "{m:Int64}"}, {{"n", "200"}, {"m", "-300"}});
}
