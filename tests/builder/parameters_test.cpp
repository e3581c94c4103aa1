#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "builder/store.hpp"
#include "harness/catch.hpp"
#include "pushdown/scalars.hpp"

namespace parameter_tests {
namespace {

using namespace std::chrono;
using harness::contains;
using pushdown::statement;

/// What the engine makes of the value, or why it is not sent.
std::string as_type(const std::string& type, const auto& value, const std::string& function = "toString") {
    statement sent{"SELECT " + function + "({x:" + type + "})"};
    try {
        set_parameter(sent, "x", value);
    } catch (const pushdown::error& refusal) {
        CHECK(sent.parameters.empty());
        return refusal.cause();
    }
    return shop::db().query(sent).rows().at(0).at(0);
}

std::string from_text(const std::string& type, const std::string& value) { return as_type(type, value); }

TEST_CASE("A parameter that the statement lacks is refused", "[parameters]") {
    statement sent{"SELECT { user : UInt8 }, '{a:UInt8}', $${b:UInt8}$$ /* {c:UInt8} */ -- {d:UInt8}"};
    CHECK_THROWS_WITH(set_parameter(sent, "usre", 1), contains("no parameter `usre`; did you mean `user`?"));
    for (const char* const hidden : {"a", "b", "c", "d", ""})
        CHECK_THROWS_WITH(set_parameter(sent, hidden, 1), contains("has no parameter"));
    CHECK_THROWS_WITH(shop::db().query(sent), contains("Substitution `user` is not set"));
    set_parameter(sent, "user", 1);
    CHECK(shop::db().query(sent).text().starts_with("1\t"));

    statement twice{"SELECT {n:UInt16}, {n:UInt8}"};
    CHECK_THROWS_WITH(set_parameter(twice, "n", 256), contains("`n` is UInt8, and cannot hold 256"));
    twice.sql = "SELECT {n:UInt16}";
    CHECK_NOTHROW(set_parameter(twice, "n", 256));
}

TEST_CASE("A value of another kind than its placeholder is refused", "[parameters]") {
    CHECK(from_text("UInt32", "7") == "the parameter `x` is UInt32, and is given a value of type String");
    for (const std::string& refusal :
         {as_type("String", 7), as_type("Int64", 1.5), as_type("Date", 20'000), as_type("UUID", 7),
          as_type("Date", sys_seconds{}), as_type("DateTime", sys_time<milliseconds>{}), as_type("Identifier", 7),
          as_type("DateTime64(3)", -0.5), as_type("Array(DateTime64(3))", std::vector{86'400'000}),
          as_type("Array(UInt8)", 7), as_type("UInt8", std::vector{7}), as_type("Array(String)", std::vector{7}),
          from_text("Array(String)", "a"), as_type("Nullable(String)", std::optional<int>{})})
        CHECK_THAT(refusal, contains("is given a value of type"));
    CHECK_THAT(as_type("UInt8", std::optional<int>{}), contains("declare it Nullable"));
}

TEST_CASE("A value that the engine would wrap, clamp or cut is refused", "[parameters]") {
    CHECK(shop::db().query("SELECT {x:UInt8}", {{"x", "256"}}).text() == "0\n");
    for (const std::string& refusal : {as_type("UInt8", 256),
                                       as_type("UInt8", -1),
                                       as_type("Int8", 128),
                                       as_type("Int8", -129),
                                       as_type("Bool", 2),
                                       as_type("Array(UInt8)", std::vector{1, 256}),
                                       as_type("Float32", 1e300),
                                       as_type("Decimal(5, 2)", 1.239),
                                       as_type("Decimal(5, 2)", 1e-7),
                                       as_type("Decimal(5, 2)", 1000),
                                       from_text("Decimal(5, 2)", "1.2.3"),
                                       from_text("UInt128", "340282366920938463463374607431768211456"),
                                       from_text("Date", "2026-02-31"),
                                       from_text("Date", "22000101"),
                                       as_type("Date", pushdown::date32(year{1960} / 1 / 1)),
                                       from_text("DateTime", "2200-01-01 00:00:00"),
                                       as_type("DateTime", -1),
                                       as_type("DateTime64(6)", 1'700'000'000'123),
                                       from_text("DateTime", "2106-02-07 23:00:00"),
                                       from_text("Date32", "2400-01-01"),
                                       as_type("DateTime", year{2140} / 1 / 1),
                                       from_text("UUID", "zzzzzzzz-0000-0000-0000-000000000000")})
        CHECK_THAT(refusal, contains("cannot hold"));
}

TEST_CASE("A value that fits its placeholder arrives", "[parameters]") {
    CHECK(as_type("UInt8", 255) == "255");
    CHECK(as_type("LowCardinality(Nullable(String))", std::optional<std::string>{"a"}) == "a");
    CHECK(as_type("Int8", -128) == "-128");
    CHECK(as_type("UInt8", true) == "1");
    CHECK(as_type("Bool", 1) == "true");
    CHECK(as_type("Float32", 2) == "2");
    CHECK(as_type("Decimal(5, 2)", -999.99) == "-999.99");
    CHECK(as_type("Date32", year{2026} / 3 / 29) == "2026-03-29");
    CHECK(as_type("Array(UInt8)", std::vector<int>{}) == "[]");
    const std::vector<std::pair<int, std::string>> pairs{{1, "a,("}, {2, "b"}};
    CHECK(as_type("Array(Tuple(Int32, String))", pairs) == "[(1,'a,('),(2,'b')]");
    CHECK_THAT(as_type("Array(Tuple(UInt8, String))", pairs), contains("is given a value of type"));
    using texts = std::vector<std::string>;
    CHECK(as_type("Array(Decimal(5, 2))", texts{"1.5", "2"}) == "[1.5,2]");
    CHECK(as_type("Array(String)", texts{"a',", "", "\\"}, "arrayStringConcat") == "a',\\");
    const std::pair<const char*, const char*> spelled_alike[] = {{"UUID", "61f0c404-5cb3-11e7-907b-a6006ad3dba0"},
                                                                 {"Enum8('a' = 1)", "a"},
                                                                 {"Decimal(5, 2)", "0.05"},
                                                                 {"Date", "2149-06-06"},
                                                                 {"DateTime('Asia/Tokyo')", "2026-03-29 01:02:03"},
                                                                 {"Int128", "-170141183460469231731687303715884105728"},
                                                                 {"IPv4", "10.0.0.1"},
                                                                 {"Map(String, UInt8)", "{'a':1}"},
                                                                 {"Array(Array(UInt8))", "[[1]]"}};
    for (const auto& [type, value] : spelled_alike) CHECK(from_text(type, value) == value);
}

TEST_CASE("Scalars and durations are parameters of their own types", "[parameters]") {
    using namespace pushdown::scalars;
    constexpr const char* key = "00112233-4455-6677-8899-aabbccddeeff";
    CHECK(as_type("Array(UUID)", std::vector{uuid{key}}, "arrayStringConcat") == key);
    CHECK(as_type("Decimal(18, 4)", decimal<9, 2>::from_units(-1250)) == "-12.5");
    CHECK(as_type("Int8", int256{-5}) == "-5");
    CHECK(as_type("IntervalHour", hours{3}, "toInt64") == "3");
    CHECK_THAT(as_type("Decimal(9, 1)", decimal<9, 2>::from_units(1)), contains("cannot hold 0.01"));
    CHECK_THAT(as_type("IPv4", uuid{key}), contains("is given a value of type UUID"));
    CHECK_THAT(as_type("IntervalSecond", hours{3}), contains("is given a value of type IntervalHour"));
    CHECK_THAT(as_type("UInt32", hours{3}), contains("is given a value of type IntervalHour"));
}

TEST_CASE("A time is the same instant in the zone of any placeholder", "[parameters]") {
    const sys_seconds noon = sys_days{year{2026} / 3 / 29} + hours{12};
    CHECK(as_type("DateTime('Asia/Tokyo')", noon) == "2026-03-29 21:00:00");
    CHECK(as_type("DateTime('UTC')", noon) == "2026-03-29 12:00:00");
    CHECK(as_type("DateTime", sys_seconds{seconds{5}}, "toUnixTimestamp") == "5");
    CHECK(as_type("DateTime64(3, 'Asia/Tokyo')", noon) == "2026-03-29 21:00:00.000");
    CHECK(as_type("Array(DateTime('Asia/Tokyo'))", std::vector{noon}) == "['2026-03-29 21:00:00']");
    CHECK(as_type("DateTime", 2024, "toUnixTimestamp") == "2024");
    CHECK(as_type("DateTime64(3)", 7, "toUnixTimestamp64Milli") == "7000");
    CHECK(as_type("Array(DateTime('UTC'))", std::vector{0}) == "['1970-01-01 00:00:00']");
    for (const int ticks : {-86'400'000, -1'500, -1'000, 0, 20})
        CHECK(as_type("DateTime64(3, 'Asia/Tokyo')", sys_time<milliseconds>{milliseconds{ticks}},
                      "toUnixTimestamp64Milli") == std::to_string(ticks));
    CHECK_THAT(as_type("DateTime64(3)", sys_time<milliseconds>{milliseconds{-1}}), contains("unless its zone is"));
}

}  // namespace
}  // namespace parameter_tests
