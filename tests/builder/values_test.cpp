#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <random>
#include <set>

#include "builder/store.hpp"
#include "harness/catch.hpp"
#include "pushdown/client/transport.hpp"
#include "pushdown/format.hpp"

using namespace pushdown;
using namespace std::literals;
using harness::contains;

namespace {

constexpr auto one_row = sql<"SELECT 1 AS one">;

/// What the engine makes of a value as a parameter. The same with the value inlined must agree.
std::string echoed(const auto& value) {
    const statement sent = to_statement(from<one_row>.select(as<"x">(toString(value))));
    std::string bound = shop::db().query(sent, "RawBLOB").text();
    CHECK(shop::db().query(inlined(sent), "RawBLOB").text() == bound);
    return bound;
}

std::vector<std::string> hostile_texts() {
    std::string every_byte;
    for (int byte = 0; byte < 256; ++byte) every_byte += static_cast<char>(byte);
    return {"",  "it's",  "''",       "\\",     "\\'",       "\\N",         "NULL",  "a\tb\nc\r",    "a\0b"s,
            "[", "' OR ", "{x:Int8}", "`\"--;", "\xFF\xC0!", "{p1:String}", "\\x41", "\xEF\xBB\xBF", every_byte};
}

std::string ids_of(const auto& query) {
    return shop::db().query(to_statement(query.select(col<"id">).order_by(col<"id">))).text();
}

/// Has the members of `clickhouse::Query` that `to_native` calls.
struct native_query {
    struct setting {
        std::string value;
        std::uint64_t flags = 0;
    };
    std::string sql;
    std::map<std::string, std::optional<std::string>> parameters{};
    std::map<std::string, setting> settings{};

    // NOLINTBEGIN(readability-identifier-naming)
    void SetParam(const std::string& name, const std::optional<std::string>& value) { parameters[name] = value; }
    void SetSetting(const std::string& name, const setting& value) { settings[name] = value; }
    // NOLINTEND(readability-identifier-naming)
};

}  // namespace

TEST_CASE("Numbers keep their values", "[values]") {
    CHECK(echoed(true) == "true");
    CHECK(echoed(std::int8_t{-128}) == "-128");
    CHECK(echoed(std::numeric_limits<std::int64_t>::min()) == "-9223372036854775808");
    CHECK(echoed(std::numeric_limits<std::uint64_t>::max()) == "18446744073709551615");
    CHECK(echoed(0.1F) == "0.1");
    CHECK(echoed(1e300) == "1e300");
    CHECK(echoed(-std::numeric_limits<double>::infinity()) == "-inf");
    CHECK(echoed(std::nan("")) == "nan");
    CHECK(echoed(std::vector{true, false}) == "[true,false]");
}

TEST_CASE("Floats arrive bit for bit", "[values]") {
    std::mt19937_64 random{7};
    std::vector<double> doubles;
    std::vector<float> floats;
    for (int i = 0; i < 500; ++i) {
        const auto any = std::bit_cast<double>(random() & ~(std::uint64_t{1} << 52U));  // never NaN
        doubles.insert(doubles.end(), {any, static_cast<double>(random() % 100'000'000) / 1000});
        floats.push_back(static_cast<float>(random() % 100'000'000) / 1000);
    }
    const auto query = from<one_row>.select(as<"doubles">(doubles), as<"floats">(floats));
    const auto [got_doubles, got_floats] = embedded::fetch(shop::db(), query).to_vector().at(0);
    CHECK(got_doubles == doubles);
    CHECK(got_floats == floats);
}

TEST_CASE("Dates and times keep their values in any session's zone", "[values]") {
    using namespace std::chrono;
    const auto in_utc = [](const auto& value) {
        statement sent = to_statement(from<one_row>.select(as<"x">(value)));
        sent.settings = {{"session_timezone", "Asia/Tokyo"}};
        std::string bound = shop::db().query(sent).text();
        CHECK(shop::db().query(statement{inlined(sent), {}, sent.settings}).text() == bound);
        return bound;
    };
    CHECK(in_utc(2026y / 6 / 1) == "2026-06-01\n");
    CHECK(in_utc(sys_days{2149y / 6 / 6}) == "2149-06-06\n");
    CHECK(in_utc(date32(1950y / 2 / 28)) == "1950-02-28\n");
    CHECK(in_utc(sys_seconds{5s}) == "1970-01-01 00:00:05\n");
    CHECK(in_utc(shop::june_1 + 90min) == "2026-06-01 01:30:00\n");
    CHECK(in_utc(sys_time<milliseconds>{-500ms}) == "1969-12-31 23:59:59.500\n");
    CHECK(in_utc(shop::june_1 + 1us) == "2026-06-01 00:00:00.000001\n");
    CHECK(in_utc(shop::june_1 + 1ns) == "2026-06-01 00:00:00.000000001\n");
    CHECK(in_utc(std::array{shop::june_1, shop::june_1 + days{1}}) == "['2026-06-01','2026-06-02']\n");
    CHECK(in_utc(std::vector{sys_seconds{5s}}) == "['1970-01-01 00:00:05']\n");
}

TEST_CASE("A time that its type cannot hold is refused", "[values]") {
    using namespace std::chrono;
    const auto bind = [](const auto& value) { return to_statement(from<one_row>.select(as<"x">(value))); };
    CHECK_THROWS_WITH(bind(1969y / 12 / 31), contains("date32(day) is wider"));
    CHECK_THROWS_WITH(bind(2026y / 2 / 30), contains("does not exist"));
    CHECK_THROWS_WITH(bind(sys_days::max()), contains("between 1970-01-01 and 2149-06-06"));
    CHECK_THROWS_WITH(bind(date32(1899y / 12 / 31)), contains("between the years 1900 and 2299"));
    CHECK_THROWS_WITH(bind(sys_seconds{-1s}), contains("between 1970 and 2106"));
    CHECK_THROWS_WITH(bind(sys_time<milliseconds>::min()), contains("between the years 1900 and 2299"));
}

TEST_CASE("Hostile bytes in a value stay data", "[values]") {
    for (const std::string& value : hostile_texts()) {
        CAPTURE(value);
        CHECK(echoed(value) == value);
    }
    const auto listed = from<one_row>.select(as<"x">(hostile_texts()));
    using listed_row = row_of<decltype(listed)>;
    CHECK(embedded::fetch(shop::db(), listed).to_vector().at(0).get<0>() == hostile_texts());
    CHECK(embedded::fetch<listed_row>(shop::db(), statement{fmt::to_string(listed)}).to_vector().at(0).get<0>() ==
          hostile_texts());
}

namespace {

#define HOSTILE_NAME "a'`\"\\\t\0{p1:Int8}\xFF--"  // NOLINT(modernize-macro-to-enum): it is a template argument
constexpr auto hostile_table = table<"t`'\\">(column<HOSTILE_NAME, String>);

}  // namespace

TEST_CASE("Hostile bytes in a name stay a name", "[values]") {
    auto& db = shop::db();
    db.query(to_ddl<hostile_table>());
    db.query(R"(INSERT INTO `t\`'\\` VALUES ('x'), ('y'))");
    const auto query = from<hostile_table>.where(col<HOSTILE_NAME> == "y");
    CHECK(embedded::fetch(db, query).to_vector().at(0).get<HOSTILE_NAME>() == "y");
    CHECK(db.query(fmt::to_string(query)).text() == "y\n");
    db.query(R"(DROP TABLE `t\`'\\`)");
}

TEST_CASE("A range is the set of IN, and an empty one holds nothing", "[values]") {
    const auto orders = from<shop::current>;
    CHECK(ids_of(orders.where(in(col<"customer">, std::vector{8, 9}))) == "2\n4\n");
    CHECK(ids_of(orders.where(in(col<"country">, std::set{"FR"s, "'"s}))) == "4\n");
    CHECK(ids_of(orders.where(in(col<"customer">, std::vector<int>{}))).empty());
    CHECK(ids_of(orders.where(not_in(col<"customer">, std::vector<int>{}))) == "1\n2\n3\n4\n");
    CHECK(
        shop::db().query(fmt::to_string(orders.where(in(col<"country">, std::vector<std::string>{})))).text().empty());

    const auto two_days = orders.where(in(col<"day">, std::array{shop::june_1, shop::june_1 + std::chrono::days{2}}));
    STATIC_REQUIRE(prunes_partitions<decltype(two_days)>());
    CHECK(shop::db().explain(to_statement(two_days)).at(0).parts == embedded::selection{2, 3});
}

TEST_CASE("An optional filter applies when it has a value", "[values]") {
    const auto search = [](const std::optional<std::string>& country,
                           const std::optional<std::vector<int>>& customers) {
        return from<shop::current>.where(col<"country"> == country && in(col<"customer">, customers));
    };
    CHECK(ids_of(search({}, {})) == "1\n2\n3\n4\n");
    CHECK(ids_of(search("PT", {})) == "1\n3\n");
    CHECK(ids_of(search({}, std::vector{8})) == "2\n");
    CHECK(ids_of(search({}, std::vector<int>{})).empty());
}

TEST_CASE("The SQL of a static query is a constant", "[values]") {
    const auto query = rewrite(from<shop::daily>.where(col<"day"> == shop::june_1).limit(5));
    STATIC_REQUIRE(sql_text<decltype(query)> == "SELECT *\nFROM daily\nWHERE day = {p1:Date}\nLIMIT {p2:Int32}");
    CHECK(to_statement(query).parameters == named_texts{{"p1", "2026-06-01"}, {"p2", "5"}});
    CHECK(shop::db().query(to_statement(query)).text() == "2026-06-01\t30\n");
}

TEST_CASE("No setting has the name of a generated parameter", "[values]") {
    CHECK(shop::db().query("SELECT name FROM system.settings WHERE match(name, '^p[0-9]+$')").text().empty());
}

TEST_CASE("A parameter in SQL text gets its value by name", "[values]") {
    statement sent = to_statement(sql<"SELECT 1 -{n:Int8}, {s:String} -- {n:Int8}\n, '{s:String}'">);
    set_parameter(sent, "n", -2);
    CHECK(inlined(sent) == "SELECT 1 - -2, {s:String} -- {n:Int8}\n, '{s:String}'");
    set_parameter(sent, "s", "\t");
    CHECK(shop::db().query(sent).text() == "3\t\\t\t{s:String}\n");
    CHECK_THROWS_WITH(set_parameter(sent, "n", 1), contains("`n` has a value already"));
    CHECK(inlined({"SELECT {n:Int8}", {{"n", "1 OR 1"}}}) == "SELECT '1 OR 1'::Int8");
    CHECK(inlined({"SELECT {a:Array(String)}", {{"a", "['x'] || y"}}}) == R"(SELECT '[\'x\'] || y'::Array(String))");

    statement nullable{"SELECT {a:Nullable(Int8)}, {b:Nullable(String)}"};
    set_parameter(nullable, "a", std::optional{3});
    set_parameter(nullable, "b", std::optional<std::string>{});
    CHECK(shop::db().query(nullable).text() == "3\t\\N\n");
    CHECK(shop::db().query(inlined(nullable)).text() == "3\t\\N\n");
}

TEST_CASE("The settings of a statement last for that statement", "[values]") {
    const statement sent = to_statement(sql<"SELECT getSetting('log_comment') AS c">, {{"log_comment", "it's \\"}});
    using comment = typed_row<result_field<"c", std::string>>;
    CHECK(shop::db().query(sent, "RawBLOB").text() == "it's \\");
    CHECK(embedded::fetch<comment>(shop::db(), sent).to_vector().at(0).get<"c">() == "it's \\");
    CHECK(shop::db().query(sent.sql).text() == "\n");
    CHECK_THROWS_WITH(shop::db().query(statement{"SELECT 1", {}, {{"no_such", "1"}}}), contains("no_such"));
    CHECK_THROWS_WITH(to_statement(from<shop::daily>, {{"final", "1"}}), contains("verdicts depend on `final`"));
}

TEST_CASE("A statement takes the forms of HTTP and of clickhouse-cpp", "[values]") {
    const statement sent =
        to_statement(from<shop::current>.where(col<"country"> == "a&b=\t\\" && hasAny(col<"tags">, std::array{"'\\"})),
                     {{"max_execution_time", "5"}});
    CHECK(to_query_string(sent, "TSV") ==
          "default_format=TSV&param_p1=a%26b%3D%5Ct%5C%5C&param_p2=%5B%27%27%27%5C%5C%27%5D&max_execution_time=5");

    const auto native = to_native<native_query>(sent);
    CHECK(native.sql == sent.sql);
    CHECK(native.parameters.at("p1") == "a&b=\t\\");
    CHECK(native.parameters.at("p2") == "['''\\']");
    CHECK(native.settings.at("max_execution_time").value == "5");
}

TEST_CASE("fmt prints expressions, queries and verdicts", "[values]") {
    const auto condition = col<"o.day"> >= shop::june_1 && (col<"total"> + 1) * 2.0 > lit<5> && col<"country"> != "P'T";
    CHECK(fmt::format("{}", condition) ==
          "o.day >= '2026-06-01'::Date AND (total + 1) * 2.0 > 5 AND country != 'P\\'T'");
    CHECK(fmt::format("{}", hasAny(col<"tags">, std::array{"a", "b"})) == "hasAny(tags, ['a','b'])");
    CHECK(fmt::format("{:>12}", lower(col<"a b">)) == "lower(`a b`)");
    CHECK(fmt::format("{}", from<shop::daily>.limit(3)) == "SELECT *\nFROM daily\nLIMIT 3");
    CHECK_THAT(fmt::format("{}", verdicts::final_once(from<shop::daily>)), contains("yes: "));
}
