#include "pushdown/dynamic.hpp"

#include "builder/store.hpp"
#include "harness/catch.hpp"
#include "pushdown/format.hpp"

using namespace pushdown;
using harness::contains;

namespace {

const catalog& shop_catalog() {
    static const catalog loaded = catalog::from_text(shop::definitions());
    return loaded;
}

std::string result_of(const dynamic::builder& made) {
    return shop::db().query(to_statement(made.build(shop_catalog()))).text();
}

void check_alike(const static_query auto& typed, const dynamic::builder& made) {
    const query built = made.build(shop_catalog());
    CHECK(to_statement(built) == to_statement(typed));
    CHECK(to_statement(push_down(built)) == to_statement(push_down(typed)));
    CHECK(fmt::format("{}", explain(built)) == fmt::format("{}", explain(typed)));
    CHECK(fmt::format("{}", verdicts::prunes_partitions(built)) ==
          fmt::format("{}", verdicts::prunes_partitions(typed)));
    CHECK(fmt::format("{}", verdicts::uses_primary_key(built)) == fmt::format("{}", verdicts::uses_primary_key(typed)));
}

}  // namespace

TEST_CASE("The run-time builder gives the statement and the verdicts of the typed one", "[dynamic]") {
    const auto day = dynamic::col("day");
    check_alike(from<shop::daily>.where(col<"day"> == shop::june_1), dynamic::from("daily").where(day == shop::june_1));
    check_alike(from<shop::sample>.where(col<"day"> < today()), dynamic::from("first_ten").where(day < today()));
    check_alike(from<shop::current>.where(col<"day"> == std::optional{shop::june_1}),
                dynamic::from("current").where(day == std::optional{shop::june_1}));
    check_alike(from<shop::orders>
                    .final()
                    .select(as<"day">(toYear(col<"day">)))
                    .where(col<"day"> > shop::june_1)
                    .where(col<"customer"> == 7 || !(col<"total"> * 2 > 5))
                    .settings(setting<"optimize_move_to_prewhere_if_final", 1>),
                dynamic::from("orders")
                    .final()
                    .select(dynamic::fn("toYear", {day}), "day")
                    .where(col<"day"> > shop::june_1)
                    .where(dynamic::col("customer") == 7 || !(dynamic::col("total") * 2 > 5))
                    .setting("optimize_move_to_prewhere_if_final", 1));
}

TEST_CASE("Queries of the run-time builder run", "[dynamic]") {
    using dynamic::col;
    auto known = dynamic::from("customers").select(col("customer")).where(col("name") != "nobody");
    CHECK(result_of(dynamic::from("current")
                        .select(col("country"))
                        .select(count(), "n")
                        .where(in(col("customer"), known.as_term()) && not_in(col("id"), std::vector{9}))
                        .group_by(col("country"))
                        .having(col("n") > 0)
                        .order_by(desc(col("n")))
                        .limit(1)
                        .offset(1)) == "ES\t1\n");
    CHECK(result_of(dynamic::from("orders", "o")
                        .final()
                        .join(dynamic::join_kind::inner, dynamic::from("customers", "c"),
                              col("o.customer") == col("c.customer"))
                        .select(col("name"))
                        .distinct()
                        .subquery()
                        .order_by(col("name"))) == "Ana\nBea\n");
}

TEST_CASE("The run-time builder has unions, ARRAY JOIN and LIMIT BY", "[dynamic]") {
    using dynamic::col;
    const auto on_day = [](int days) {
        return dynamic::from("current").where(col("day") == shop::june_1 + std::chrono::days{days});
    };
    const auto tags = dynamic::union_all({on_day(0), on_day(1)}, "both")
                          .array_join(col("both.tags"), "tag")
                          .select(col("tag"))
                          .select(col("id"))
                          .order_by(desc(col("id")))
                          .limit_by(1, {col("tag")});
    CHECK(result_of(tags) == "gift\t3\nrush\t1\n");
    CHECK(verdicts::prunes_partitions(tags.build(shop_catalog())).is_yes());
    CHECK(result_of(dynamic::union_all({on_day(2)}, "one").select(col("id"))) == "4\n");
}

TEST_CASE("A run-time term keeps its own copy of a value", "[dynamic]") {
    std::string country = "ES";
    const auto spanish = dynamic::from("current").select(col<"id">).where(col<"country"> == std::string_view{country});
    country = "FR";
    CHECK(result_of(spanish) == "2\n");
}

TEST_CASE("The run-time builder refuses bad input with its cause", "[dynamic]") {
    const auto sorted_by = [](const std::string& name) {
        return result_of(dynamic::from("daily").order_by(dynamic::col(name)));
    };
    CHECK_THROWS_WITH(sorted_by("revenu"), contains("did you mean `revenue`?"));
    CHECK_THROWS_WITH(sorted_by("1; DROP TABLE orders"), contains("no column"));
    CHECK_THROWS_AS(sorted_by(""), error);
    CHECK_THROWS_WITH(sorted_by(std::string(100'000, '.')), contains("more than 200 dots"));
    CHECK_THROWS_WITH(result_of(dynamic::from("dayly")), contains("did you mean `daily`?"));
    CHECK_THROWS_WITH(result_of(dynamic::from("daily").where(dynamic::col("day") > 1.5)), contains("compares Date"));
    CHECK_THROWS_WITH(filtered(shop_catalog(), "daily", "1) OR (1"), contains("expected the end of the expression"));

    const auto pile_up = [] {
        for (dynamic::term any = dynamic::col("id") == 0;;) any = any || dynamic::col("id") == 1;
    };
    CHECK_THROWS_WITH(pile_up(), contains("operators stand above each other"));
    const auto nest = [] {
        for (auto inner = dynamic::from("daily");;) inner = dynamic::from("daily").select(inner.as_term());
    };
    CHECK_THROWS_WITH(nest(), contains("nested more than 200 deep"));
    dynamic::term doubled = dynamic::col("revenue");
    for (int i = 0; i < 100; ++i) doubled = doubled + doubled;
    CHECK_THROWS_WITH(result_of(dynamic::from("daily").select(doubled)), contains("more than 2000000 terms"));
}

TEST_CASE("A condition or a query as text gets a verdict", "[dynamic]") {
    CHECK(verdicts::prunes_partitions(filtered(shop_catalog(), "daily", "day = {d:Date}")).is_yes());
    CHECK(verdicts::prunes_partitions(filtered(shop_catalog(), "daily", "revenue > 5")).is_no());
    CHECK(verdicts::prunes_partitions(shop_catalog().parse("SELECT * FROM first_ten WHERE day = today()")).is_no());
}
