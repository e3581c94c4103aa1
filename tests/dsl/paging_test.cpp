#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "dsl/warehouse.hpp"
#include "pushdown/dynamic.hpp"

using namespace schema;

namespace paging {

using harness::contains;

inline constexpr auto ticks = ddl<R"(
    CREATE TABLE ticks (shop UInt32, id UInt64, price Float64, note Nullable(String), side Enum8('sell' = 1, 'buy' = 2),
                        pair Tuple(UInt8, UInt8), fee Nullable(Float64))
    ENGINE = MergeTree ORDER BY (shop, id) SETTINGS index_granularity = 2)">;

const catalog& loaded() {
    static const catalog all = [] {
        warehouse().query(to_ddl<ticks>());
        warehouse().query(
            "INSERT INTO ticks SELECT number % 3, number, [nan, -1.5, 0, inf][number % 4 + 1],"
            " ['', NULL, 'a\\'b'][intDiv(number, 2) % 3 + 1], number % 2 + 1, (0, 0),"
            " [nan, NULL, 2.5, -inf, NULL][number % 5 + 1] FROM numbers(24)");
        return catalog::from_text(to_ddl<ticks>());
    }();
    return all;
}

std::vector<embedded::row> body_of(const statement& sent) {
    const std::vector<embedded::row> all = rows_of(sent.sql, sent.parameters);
    return {all.begin() + 2, all.end()};
}

/// Each page starts after the last row of the one before, whose `literal` column spells the cursor.
std::vector<embedded::row> all_pages(dynamic::builder sorted) {
    std::vector<embedded::row> rows;
    sorted.limit(5);
    for (auto page = body_of(to_statement(sorted.build(loaded()))); !page.empty() && rows.size() < 99;
         page = body_of(to_statement(sorted.after(dynamic::sql(rows.back().at(0))).build(loaded()))))
        rows.insert(rows.end(), page.begin(), page.end());
    return rows;
}

dynamic::builder sorted_by(const std::string& key, bool descends, bool nulls_come_first) {
    const dynamic::term directed = desc_if(descends, dynamic::col(key));
    return dynamic::from("ticks")
        .select(dynamic::sql("toString((" + key + ", id))"), "literal")
        .order_by(nulls_come_first ? nulls_first(directed) : directed)
        .order_by(desc_if(nulls_come_first, dynamic::col("id")));
}

TEST_CASE("The pages hold each row once and in order, NULL and NaN included", "[paging]") {
    const std::string key = GENERATE("shop", "price", "note", "side", "fee");
    const bool descends = GENERATE(false, true);
    const bool nulls_come_first = GENERATE(false, true);
    CAPTURE(key, descends, nulls_come_first);
    const dynamic::builder sorted = sorted_by(key, descends, nulls_come_first);
    CHECK(all_pages(sorted) == body_of(to_statement(sorted.build(loaded()))));
}

TEST_CASE("A cursor is compared with aggregates and windows once they are computed", "[paging]") {
    const dynamic::builder totals = dynamic::from("ticks")
                                        .select(dynamic::sql("toString((sum(id), intDiv(id, 2)))"), "literal")
                                        .select(sum(col<"id">), "total")
                                        .group_by(intDiv(col<"id">, lit<2>))
                                        .order_by(desc(dynamic::col("total")))
                                        .order_by(intDiv(col<"id">, lit<2>));
    const dynamic::builder ranked = dynamic::from("ticks")
                                        .select(toString(col<"id">), "literal")
                                        .select(over(row_number()).order_by(col<"id">), "place")
                                        .order_by(col<"id">);
    for (const dynamic::builder& sorted : {totals, ranked})
        CHECK(all_pages(sorted) == body_of(to_statement(sorted.build(loaded()))));
}

TEST_CASE("The pages hold the NULLs that a setting brings", "[paging]") {
    const auto few =
        dynamic::from("ticks").where(col<"id"> < 9).select(col<"id">, "other").select(col<"price">, "cost");
    const auto joined =
        dynamic::from("ticks").join(dynamic::join_kind::left, few.subquery("few"), col<"id"> == col<"other">);
    const auto by = [](dynamic::builder rows, const std::string& key, const char* setting) {
        rows.select(dynamic::sql("toString((" + key + ", id))"), "literal");
        return rows.order_by(dynamic::col(key)).order_by(col<"id">).setting(setting, 1);
    };
    const auto subtotals = dynamic::from("ticks").group_by(col<"shop">).group_by(col<"id">).with_rollup();
    for (const dynamic::builder& sorted :
         {by(joined, "other", "join_use_nulls"), by(joined, "cost", "join_use_nulls"),
          by(joined.subquery("all"), "other", "join_use_nulls"), by(subtotals, "shop", "group_by_use_nulls")})
        CHECK(all_pages(sorted) == body_of(to_statement(sorted.build(loaded()))));
    const auto by_cast = dynamic::from("ticks")
                             .order_by(dynamic::sql("CAST(note AS String)"))
                             .order_by(col<"id">)
                             .setting("cast_keep_nullable", 1)
                             .after(std::pair{"z", 0});
    CHECK(body_of(to_statement(by_cast.build(loaded()))).size() == 8);
    CHECK_THAT(to_statement(by(joined, "shop", "join_use_nulls").after(std::pair{1, 1}).build(loaded())).sql,
               !contains("NULL") && !contains("isNull"));
}

TEST_CASE("A typed page reaches the primary key in either direction", "[paging]") {
    loaded();
    using cursor = std::pair<std::uint32_t, std::uint64_t>;
    const auto page = [](bool descends, const auto& last) {
        return from<ticks>.select(col<"id">).order_by(desc_if(descends, col<"shop">, col<"id">)).after(last).limit(3);
    };
    static_assert(uses_primary_key<decltype(page(true, cursor{}))>());
    check_means(page(false, cursor{1, 22}), "SELECT id FROM ticks WHERE shop = 2 ORDER BY id LIMIT 3");
    check_means(page(true, std::optional{cursor{1, 1}}),
                "SELECT id FROM ticks WHERE shop = 0 ORDER BY id DESC LIMIT 3");
    check_means(page(true, std::optional<cursor>{}), "SELECT id FROM ticks WHERE shop = 2 ORDER BY id DESC LIMIT 3");
    for (const auto& near_the_end : {page(false, cursor{2, 17}), page(true, cursor{0, 6})})
        CHECK(warehouse().explain(to_statement(near_the_end)).at(0).granules.selected <= 2);
}

TEST_CASE("A float in a cursor is sent as its bits", "[paging]") {
    const auto by_price = from<ticks>.select(col<"id">).order_by(col<"price">, col<"id">);
    const statement built = to_statement(dynamic::from("ticks")
                                             .select(col<"id">)
                                             .order_by(col<"price">)
                                             .order_by(col<"id">)
                                             .after(std::vector<dynamic::cursor_value>{-1.5, 17})
                                             .build(loaded()));
    CHECK(built == to_statement(by_price.after(std::pair{-1.5, 17})));
    CHECK(built.parameters.at(0).second == "13832806255468478464");
    check_means(by_price.after(-1.5, 17).limit(2), "SELECT id FROM ticks WHERE id IN (21, 2) ORDER BY price");
    const auto by_fee = from<ticks>.select(col<"id">).order_by(col<"fee">, col<"id">);
    check_means(by_fee.after(std::pair{std::optional<double>{}, 19}), "SELECT id FROM ticks WHERE id = 21");
    check_means(by_fee.after(std::pair{std::optional{2.5}, 17}).limit(2),
                "SELECT id FROM ticks WHERE id IN (22, 0) ORDER BY fee");
}

TEST_CASE("What cannot be paged is refused", "[paging]") {
    const auto by = [](const dynamic::term& key) { return dynamic::from("ticks").order_by(key); };
    CHECK_THROWS_WITH(by(col<"id">).after(std::pair{1, 2}).build(loaded()), contains("which has 1, and is given 2"));
    CHECK_THROWS_WITH(dynamic::from("ticks").after(1).build(loaded()), contains("which has 0"));
    CHECK_THROWS_WITH(by(col<"id">).after(1).limit_by(1, {col<"shop">}).build(loaded()), contains("`limit_by`"));
    CHECK_THROWS_WITH(by(with_fill(dynamic::col("id"))).after(1).build(loaded()), contains("WITH FILL"));
    CHECK_THROWS_WITH(by(col<"pair">).after(1).build(loaded()), contains("cannot page by `pair`"));
    const std::chrono::sys_seconds second{};
    for (const auto& coarse :
         {by(col<"price">).after(1), by(col<"price">).after(1.5F), by(dynamic::sql("toDecimal32(id, 2)")).after(1.5),
          by(dynamic::sql("toDateTime64(id, 3)")).after(second),
          by(dynamic::sql("toDate32(id)")).after(std::chrono::sys_days{})})
        CHECK_THROWS_WITH(coarse.build(loaded()), contains("cannot hold"));
    CHECK_NOTHROW(by(dynamic::sql("toDateTime64(id, 0)")).after(second).build(loaded()));
    CHECK_THROWS_WITH(by(col<"note">).after(1).build(loaded()), contains("compares Nullable(String) with Int32"));
}

}  // namespace paging
