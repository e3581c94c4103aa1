#include <fmt/format.h>
#include <fmt/ranges.h>

#include "builder/store.hpp"
#include "harness/catch.hpp"

using namespace pushdown;

namespace {

/// Reading the rows checks the names and types that the compiler worked out against the engine's.
std::string typed_rows_of(const static_query auto& query) {
    std::string printed;
    for (const auto& row : embedded::fetch(shop::db(), query)) {
        [&]<std::size_t... Place>(std::index_sequence<Place...>) {
            printed += fmt::format("{}", std::tie(row.template get<Place>()...));
        }(std::make_index_sequence<std::tuple_size_v<row_of<decltype(query)>>>{});
    }
    return printed;
}

constexpr auto all_orders = from<shop::orders>;

}  // namespace

TEST_CASE("Joins give typed rows", "[shapes]") {
    CHECK(typed_rows_of(from<shop::orders, "o">
                            .left_join(from<shop::customers, "c">, col<"o.customer"> == col<"c.customer">)
                            .select(col<"o.id">, col<"c.name">, col<"c.customer">)
                            .where(col<"id"> > 2)
                            .order_by(col<"id">)) == R"((3, "Ana", 7)(4, "", 0))");
    CHECK(typed_rows_of(from<shop::customers>
                            .join(all_orders.select(col<"customer">, col<"total">), using_(col<"customer">))
                            .order_by(col<"total">)
                            .limit(2)) == R"((7, "Ana", 10)(8, "Bea", 20))");
    CHECK(typed_rows_of(all_orders.array_join(as<"tag">(col<"tags">))
                            .select(col<"id">, col<"tag">)
                            .order_by(col<"id">, col<"tag">)) == R"((1, "gift")(1, "rush")(3, "gift"))");
}

TEST_CASE("Aggregates and windows give typed rows", "[shapes]") {
    CHECK(typed_rows_of(all_orders
                            .select(col<"customer">, count(), as<"large">(countIf(col<"total"> > 15)),
                                    as<"ids">(sumIf(col<"id">, col<"total"> > 15)), avg(col<"total">))
                            .group_by(col<"customer">)
                            .having(count() > 1)) == "(7, 2, 1, 3, 20)");
    CHECK(typed_rows_of(all_orders
                            .select(col<"id">, as<"place">(over(row_number()).order_by(desc(col<"total">))),
                                    as<"so_far">(over(sum(col<"total">)).order_by(col<"id">)))
                            .qualify(col<"place"> <= 2)
                            .order_by(col<"id">)) == "(3, 2, 60)(4, 1, 100)");
}

TEST_CASE("Set operations, CTEs and subqueries give typed rows", "[shapes]") {
    const auto both = union_all(from<shop::customers>.select(as<"n">(col<"customer">)), all_orders.select(col<"id">));
    CHECK(typed_rows_of(subquery(both).order_by(desc(col<"n">)).limit(3)) == "(8)(7)(4)");

    const auto large = cte<"large">(all_orders.where(col<"total"> > 15));
    CHECK(typed_rows_of(
              large.select(col<"id">).where(not_in(col<"id">, large.select(min(col<"id">)))).order_by(col<"id">)) ==
          "(3)(4)");
}

TEST_CASE("DISTINCT, LIMIT BY, raw SQL and unnamed columns give typed rows", "[shapes]") {
    CHECK(typed_rows_of(all_orders.select(col<"country">).distinct().order_by(col<"country">)) ==
          R"(("ES")("FR")("PT"))");
    CHECK(typed_rows_of(all_orders.select(col<"id">).order_by(col<"id">).limit_by(1, col<"customer">)) == "(1)(2)(4)");
    CHECK(typed_rows_of(all_orders.select(raw<"{} DIV {}", UInt64>(col<"id">, 2U), col<"id"> + 1, lit<"x">)
                            .where(col<"id"> == 4)) == R"((2, 5, "x"))");
}

TEST_CASE("A rewritten query gives the rows of the written one", "[shapes]") {
    const auto written = from<shop::daily>.select(col<"revenue">).where(col<"day"> == shop::june_1);
    CHECK(typed_rows_of(written) == "(30)");
    CHECK(typed_rows_of(push_down(written)) == "(30)");
}
