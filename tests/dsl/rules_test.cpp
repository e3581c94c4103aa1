#include "harness/catch.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/pushdown.hpp"

namespace static_rules {

using namespace pushdown;

#define STATIC_RULES_TABLE                                                                                    \
    "CREATE TABLE e (id UInt32, day Date, kind String, body String, v UInt8) ENGINE = ReplacingMergeTree(v) " \
    "PARTITION BY day ORDER BY (id, day)"
#define STATIC_RULES_VIEW                                                                                         \
    "CREATE VIEW e_v AS SELECT id, day AS d, lower(kind) AS k, body, dateDiff('day', day, toDate('2026-07-01')) " \
    "AS age FROM e FINAL"

inline constexpr auto e = ddl<STATIC_RULES_TABLE>;
inline constexpr auto e_v = ddl<STATIC_RULES_VIEW, e>;
inline constexpr auto tuned = profile{}.set("optimize_move_to_prewhere_if_final", 1);
inline constexpr auto without_preimages = profile{}.disable("add_preimage").disable("look_up_keys");

inline constexpr auto recent = from<e_v>.where(col<"age"> < lit<3>);
static_assert(!prunes_partitions<decltype(recent)>());
static_assert(prunes_partitions<decltype(rewrite(recent))>());
static_assert(!prunes_partitions<decltype(rewrite<without_preimages>(recent))>());
static_assert(prunes_partitions<decltype(rewrite(from<e_v>.where(col<"age"> < 3)))>());

inline constexpr auto by_id = from<e_v>.where(col<"id"> % lit<2> == lit<1>);
static_assert(!moves_to_prewhere<decltype(push_down(by_id))>());
static_assert(moves_to_prewhere<decltype(push_down<tuned>(by_id))>());

/// Of a function that only the user knows.
inline constexpr rule week_is_a_range{
    "week_is_a_range", [](filter& at) {
        const term test = at.condition();
        if (test.is_call("equals") && test[0].is_call("weekNumber") && test[1].integer())
            at.add(at.call("greaterOrEquals", test[0][0], at.call("toDate", at.literal(*test[1].integer() * 7 - 7))));
    }};

}  // namespace static_rules

TEST_CASE("the compiler and the running program rewrite alike") {
    using namespace static_rules;
    const auto schema = catalog::from_text(STATIC_RULES_TABLE ";" STATIC_RULES_VIEW);
    CHECK(sql_text<decltype(rewrite(recent))> == to_sql(rewrite(recent)));
    CHECK(to_sql(rewrite(recent)) == to_sql(rewrite(schema.parse("SELECT * FROM e_v WHERE age < 3"))));
    CHECK_THAT(std::string{to_sql(rewrite(recent))},
               harness::contains("FROM e_v\nWHERE age < 3 AND d >= '2026-06-29'"));

    constexpr auto refunds = rewrite(from<e_v>.where(col<"k"> == lit<"refund">));
    CHECK(sql_text<decltype(refunds)> == to_sql(rewrite(schema.parse("SELECT * FROM e_v WHERE k = 'refund'"))));
    CHECK_THAT(std::string{to_sql(refunds)}, harness::contains("groupArray"));
}

TEST_CASE("the compiler rewrites a page and aggregates as the running program does") {
    using namespace static_rules;
    const auto schema = catalog::from_text(STATIC_RULES_TABLE ";" STATIC_RULES_VIEW);
    const auto check_alike = [&](const auto& written, std::string_view rule) {
        const auto better = rewrite(written);
        CHECK(sql_text<decltype(better)> == to_sql(rewrite(schema.parse(to_sql(written)))));
        CHECK(trace(better).at(0).rule == rule);
    };
    check_alike(sql<"SELECT body FROM e FINAL ORDER BY id DESC LIMIT 5", e>, "bound_page");
    check_alike(sql<"SELECT sumIf(v, id = 3) FROM e", e>, "filter_by_aggregates");
}

TEST_CASE("push_down takes each condition as low as it may go, and says how") {
    const auto schema = pushdown::catalog::from_text(STATIC_RULES_TABLE ";" STATIC_RULES_VIEW);
    const auto steps = [&](std::string_view sql) {
        std::string names;
        for (const auto& use : trace(push_down(schema.parse(sql)))) names += use.rule + " ";
        return names;
    };
    CHECK(steps("SELECT id FROM e_v WHERE d = '2026-01-01'") ==
          "inline_view push_through_projection place_relative_to_final ");
    CHECK(steps("SELECT id FROM e WHERE id = 1 AND kind = 'a'") ==
          "split_conjuncts move_to_prewhere move_to_prewhere ");
    CHECK(steps("SELECT id FROM e GROUP BY id HAVING id = 1") == "push_through_group_by move_to_prewhere ");
    CHECK(steps("SELECT * FROM (SELECT id FROM e LIMIT 3) WHERE id = 1") == "stop_at_limit ");
    CHECK(steps("SELECT * FROM (SELECT id FROM e UNION ALL SELECT id FROM e) WHERE id = 1") ==
          "push_through_union move_to_prewhere move_to_prewhere ");
    CHECK(steps("SELECT 1 FROM (SELECT id FROM e) AS a LEFT JOIN e ON a.id = e.id WHERE a.id = 1") ==
          "push_through_join move_to_prewhere ");
    CHECK(steps("SELECT * FROM (SELECT id, max(day) AS d FROM e GROUP BY id) WHERE toYear(d) > 5").empty());
    CHECK(steps("SELECT * FROM (SELECT rand() AS r FROM e) WHERE r > 1").empty());
}

TEST_CASE("a rule of one's own is kept where the engine gains by it") {
    const auto schema = pushdown::catalog::from_text(STATIC_RULES_TABLE);
    const auto own = pushdown::profile{}.with(static_rules::week_is_a_range);
    const auto better = rewrite(schema.parse("SELECT id FROM e WHERE weekNumber(day) = 2900"), own);
    const auto useless = rewrite(schema.parse("SELECT id FROM e WHERE weekNumber(toDate(v)) = 2900"), own);
    CHECK(trace(better).at(0).rule == "week_is_a_range");
    CHECK(trace(useless).empty());
}
