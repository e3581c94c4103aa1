// Typed trees and the run-time builder share the binder, so most sentences are tried where they cost no compile time.
#include <chrono>
#include <string>

#include "harness/catch.hpp"
#include "pushdown/dynamic.hpp"

namespace call_tests {
namespace {

using namespace pushdown;
using harness::contains;

constexpr auto price_band = function{"priceBand"}.takes<Int64, String>().returns<UInt8>();
constexpr auto new_date_diff = function{"dateDiff"};

const catalog& visits_schema() {
    static const catalog schema = catalog::from_text(R"(
        CREATE FUNCTION netPrice AS (x) -> serverOnly(x) * 0.8;
        CREATE TABLE visits (at DateTime, name LowCardinality(String), cents Nullable(Int64), tags Array(String), id UUID,
            seen Map(UUID, UInt8), state Enum8('paid' = 1, 'due, soon' = 2),
            users AggregateFunction(uniq, UInt64), band UInt8 DEFAULT serverOnly(cents))
        ENGINE = MergeTree ORDER BY at)");
    return schema;
}

std::string refusal_of(const dynamic::term& selected) {
    try {
        static_cast<void>(dynamic::from("visits").select(selected).build(visits_schema()));
        return {};
    } catch (const error& refusal) {
        return refusal.cause();
    }
}

std::string refusal_of_text(const char* call) { return refusal_of(dynamic::sql(call)); }

TEST_CASE("A misspelt function is refused with the one that was meant", "[calls]") {
    const auto refusal_of_name = [](const char* name) { return refusal_of(dynamic::fn(name, {col<"cents">})); };
    CHECK_THAT(refusal_of_name("toStartOfWeak"),
               contains("no function `toStartOfWeak`; did you mean `toStartOfWeek`?"));
    CHECK_THAT(refusal_of_name("toyear"), contains("did you mean `toYear`?"));
    CHECK_THAT(refusal_of_name("sumif"), contains("did you mean `sumIf`?"));
    CHECK_THAT(refusal_of_name("uniqExcatMergeIf"), contains("did you mean `uniqExactMergeIf`?"));
    CHECK_THAT(refusal_of_name("netPrise"), contains("did you mean `netPrice`?"));
    CHECK_THAT(refusal_of_name("fiscalYear"), contains("no function `fiscalYear`. Declare one of your own"));
    CHECK_THAT(refusal_of_name(""), contains("no function"));
    CHECK(refusal_of_name("SUM").empty());
}

TEST_CASE("A call with the wrong number of arguments is refused", "[calls]") {
    CHECK(refusal_of(dateDiff(col<"at">, col<"at">)) == "`dateDiff` takes 3 or 4 arguments, and is given 2");
    CHECK(refusal_of_text("lcase(name, 1)") == "`lcase` takes 1 argument, and is given 2");
    CHECK(refusal_of_text("today(1)") == "`today` takes no arguments, and is given 1");
    CHECK(refusal_of_text("uniq()") == "`uniq` takes 1 or more arguments, and is given 0");
    CHECK(refusal_of_text("sumIf(cents)") == "`sumIf` takes 2 arguments, and is given 1");
    CHECK_THAT(refusal_of_text("multiIf(1, 2, 3, 4)"), contains("takes 3, 5, 7"));
    CHECK(refusal_of_text("multiIf(0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 2)").empty());
}

TEST_CASE("An argument of a type that the function never takes is refused", "[calls]") {
    CHECK(refusal_of(sum(col<"name">)) == "`sum` does not take a String, in `sum(name)`");
    CHECK(refusal_of(col<"name"> + lit<1>) == "`plus` does not take a String and a UInt8, in `name + 1`");
    CHECK_THAT(refusal_of_text("dateDiff('day', cents, at)"), contains("does not take an Int64 as argument 2"));
    CHECK_THAT(refusal_of_text("arrayMap(x -> x, name)"), contains("does not take a String as argument 2"));
    CHECK_THAT(refusal_of_text("quantile(0.9)(tags)"), contains("does not take an Array(String)"));
    CHECK_THAT(refusal_of_text("avg(name) OVER ()"), contains("does not take a String"));
    CHECK_THAT(refusal_of_text("sumIf(name, cents > 0)"), contains("`sumIf` does not take a String as argument 1"));
    CHECK_THAT(refusal_of_text("sumIf(cents, name)"), contains("`sumIf` does not take a String as argument 2"));
    CHECK_THAT(refusal_of_text("sumArray(tags)"), contains("does not take an Array(String)"));
    CHECK_THAT(refusal_of_text("quantileState(0.5)(name)"), contains("does not take a String"));
    CHECK_THAT(refusal_of_text("uniqMerge(id)"), contains("`uniqMerge` does not take a UUID"));
    for (const char* const right : {"uniqMergeIf(users, cents > 0)", "seen[id]", "countDistinct(at, name)",
                                    "at + INTERVAL 1 DAY", "plus(name, NULL)", "arrayMap(x -> length(x), tags)"})
        CHECK(refusal_of_text(right).empty());
}

TEST_CASE("A duration is compared only with a duration", "[calls]") {
    CHECK_THAT(refusal_of(col<"cents"> > std::chrono::seconds{5}), contains("would lose its unit"));
    CHECK_THAT(refusal_of(col<"at"> == std::chrono::hours{1}), contains("would lose its unit"));
    CHECK(refusal_of(toIntervalSecond(col<"cents">) > std::chrono::minutes{1}).empty());
    CHECK(refusal_of(col<"at"> > now() - std::chrono::hours{1}).empty());
}

TEST_CASE("A key of another kind than its container's is refused, as is a number for a UUID", "[calls]") {
    CHECK_THAT(refusal_of(col<"tags">["a"]), contains("must be an integer"));
    CHECK_THAT(refusal_of(dynamic::sql("map('a', 1)")[1]), contains("must be a string"));
    CHECK(refusal_of(col<"tags">[1]).empty());
    CHECK_THAT(refusal_of(col<"id"> == 5), contains("compares UUID with Int32"));
}

TEST_CASE("An enum is compared only with its own labels", "[calls]") {
    CHECK(refusal_of(col<"state"> == lit<"payd">) == "the enum has no label `payd`; did you mean `paid`?");
    CHECK(refusal_of(col<"state"> != lit<"due, soon">).empty());
}

TEST_CASE("A function of one's own is declared, and held to that", "[calls]") {
    CHECK(refusal_of(fn<price_band>(col<"cents">, "EUR")).empty());
    CHECK(refusal_of(fn<price_band>(col<"cents">)) == "`priceBand` takes 2 arguments, and is given 1");
    CHECK(refusal_of(dynamic::fn<price_band>({col<"name">, "EUR"})) ==
          "`priceBand` takes an Int64, and `name` is a String");
    CHECK_THAT(refusal_of(dynamic::fn("lower", {dynamic::fn<price_band>({1, "EUR"}) + col<"cents">})),
               contains("is Nullable(Int64)"));
    CHECK(refusal_of(fn<new_date_diff>(col<"at">, col<"at">)).empty());
    CHECK(refusal_of(dynamic::fn("netPrice", {col<"cents">})).empty());
}

TEST_CASE("SQL text may call what only its server has", "[calls]") {
    CHECK(refusal_of_text("serverOnly(cents)").empty());
    CHECK_NOTHROW(visits_schema().parse("SELECT serverOnly(cents), sum(name) FROM visits"));
}

constexpr auto served =
    ddl<"CREATE TABLE served (s String, n UInt8 DEFAULT serverOnly(s)) ENGINE = MergeTree ORDER BY s">;
constexpr auto everywhere = distributed<"everywhere", "all", served>();
static_assert(detail::try_building(&decltype(everywhere)::build).is_yes());
static_assert(detail::try_building(&parsed_query<"SELECT serverOnly(s) FROM served", served>::build).is_yes());
static_assert(detail::try_building(&parsed_query<"SELECT sum(s) FROM served", served>::build).reason() ==
              "1:8: `sum` does not take a String, in `sum(s)`");

TEST_CASE("The keys of a typed table are checked too", "[calls]") {
    using key = detail::table_list<&detail::relation::order_by, call<"toYYYMM", column_ref<"day">>>;
    using days = table_definition<"days", detail::column_list<column_definition<"day", Date>>, key>;
    CHECK_THAT(std::string{detail::try_building(&days::build).reason()}, contains("did you mean `toYYYYMM`?"));
}

}  // namespace
}  // namespace call_tests
