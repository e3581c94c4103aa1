// What does not compile, with its sentence. errors/ holds the likeliest mistakes against the compilers' real output.
#include <optional>
#include <string>

#include "dsl/schema.hpp"
#include "harness/catch.hpp"

using namespace schema;

namespace {

/// Why `from<orders>` with these clauses is refused. The members that add them would stop the build.
template <class... Clauses>
std::string objection() {
    using query = select_query<detail::relation_source<orders, "">, Clauses...>;
    return std::string{detail::try_building(&query::build).reason()};
}

template <class Condition>
std::string objection_to_filter(const Condition& /*condition*/) {
    return objection<detail::filter_clause<&detail::select_clauses::where, Condition>>();
}

template <class... Parts>
std::string objection_to_table() {
    using columns = detail::column_list<column_definition<"a", UInt8>, column_definition<"b", Date>>;
    return std::string{detail::try_building(&table_definition<"t", columns, Parts...>::build).reason()};
}

template <auto Key, fixed_string... Names>
using key_of = detail::table_list<Key, column_ref<Names>...>;

}  // namespace

TEST_CASE("A wrong filter is refused with its cause", "[refusals]") {
    using harness::contains;
    CHECK(objection_to_filter(col<"shop"> == 1).empty());
    CHECK(objection_to_filter(col<"Shop"> == 1) == "no column `Shop` in orders; did you mean `shop`?");
    CHECK_THAT(objection_to_filter(col<"note"> == 1), contains("compares String with Int32"));
    CHECK_THAT(objection_to_filter(col<"note">), contains("`note` is String, and no condition"));
    CHECK_THAT(objection_to_filter(toHour(col<"day">) == 9), contains("`toHour` takes a DateTime, and `day` is Date"));
    CHECK_THAT(objection_to_filter(row_number() == 1), contains("so it needs OVER"));
    CHECK_THAT(objection_to_filter(over(row_number()) == 1), contains("so it belongs in QUALIFY"));
    CHECK_THAT(objection_to_filter(over(col<"id">) == 1), contains("`over` takes a call"));
    CHECK_THAT(objection_to_filter(in(col<"user">, from<users>)), contains("has 3 columns, and needs 1"));
}

TEST_CASE("An optional is refused where dropping its filter would widen the result", "[refusals]") {
    using harness::contains;
    constexpr auto key = col<"id">;
    const std::optional<int> wanted;
    CHECK(objection_to_filter(!(key + wanted > 1) && in(key, wanted) && in(key + wanted, 1, 2)).empty());
    CHECK_THAT(objection_to_filter(key == 1 || key == wanted), contains("under `||`"));
    CHECK_THAT(objection_to_filter(!(key == 1 && key == wanted)), contains("under `!` with `&&`"));
    CHECK_THAT(objection_to_filter(key == ifNull(wanted, 1)), contains("under `ifNull`"));
    CHECK_THAT(objection_to_filter(if_(key > 1, key == wanted, lit<false>)), contains("under `if`"));
    CHECK_THAT(objection_to_filter(in(key, 1, wanted)), contains("among the members of an IN list"));
}

TEST_CASE("Raw SQL cannot reach into the query around it", "[refusals]") {
    const auto one_expression = harness::contains("must be one expression");
    CHECK(objection_to_filter(raw<"({}) = ')' OR 'it\\'s -- ' = ';'", UInt8>(col<"note">)).empty());
    CHECK_THAT(objection_to_filter(raw<"1) OR (1", UInt8>()), one_expression);
    CHECK_THAT(objection_to_filter(raw<"(1", UInt8>()), one_expression);
    CHECK_THAT(objection_to_filter(raw<"'a' = 'b\\'", UInt8>()), one_expression);
    CHECK_THAT(objection_to_filter(raw<"1 -- always", UInt8>()), one_expression);
    CHECK_THAT(objection_to_filter(raw<"1 /* always", UInt8>()), one_expression);
    CHECK_THAT(objection_to_filter(raw<"", UInt8>()), one_expression);
    CHECK_THAT(objection_to_filter(raw<"{} < {}", UInt8>(col<"id">)),
               harness::contains("has 2 of `{}`, and is given 1"));
}

TEST_CASE("Clauses that do not fit together are refused", "[refusals]") {
    using ids = detail::select_clause<column_ref<"id">>;
    CHECK(objection<ids>().empty());
    CHECK_THAT((objection<ids, ids>()), harness::contains("has its `select` already"));
    using one_a_shop = detail::count_for<&detail::select_clauses::limit_by_count, int, column_ref<"shop">>;
    CHECK_THAT((objection<one_a_shop, one_a_shop>()), harness::contains("has that LIMIT or OFFSET already"));
    using subtotals = detail::subtotals_clause<detail::grouping::rollup>;
    CHECK_THAT(objection<subtotals>(), harness::contains("need a `group_by`"));
    CHECK_THAT(objection<detail::global_clause>(), harness::contains("must follow the join"));
    CHECK_THAT((objection<detail::list_clause<&detail::select_clauses::group_by, column_ref<"shop">>>()),
               harness::contains("neither aggregated nor"));
}

TEST_CASE("Two names of one function make the same key", "[refusals]") {
    using date = detail::select_clause<call<"toDate", column_ref<"day">>>;
    using by_date = detail::list_clause<&detail::select_clauses::group_by, call<"DATE", column_ref<"day">>>;
    using by_year = detail::list_clause<&detail::select_clauses::group_by, call<"toYear", column_ref<"day">>>;
    CHECK(objection<date, by_date>().empty());
    CHECK_FALSE(objection<date, by_year>().empty());
}

TEST_CASE("A wrong table is refused with its cause", "[refusals]") {
    using by_a_and_b = key_of<&detail::relation::order_by, "a", "b">;
    CHECK(objection_to_table<by_a_and_b, key_of<&detail::relation::primary_key, "a">>().empty());
    CHECK(objection_to_table<by_a_and_b, key_of<&detail::relation::primary_key, "b">>() ==
          "the primary key of t must be a prefix of its sorting key");
    CHECK(objection_to_table<key_of<&detail::relation::partition_by, "month">>() == "no column `month`");
    CHECK(objection_to_table<table_engine<"", "ReplacingMergeTree", column_ref<"version">>>() == "no column `version`");
}
