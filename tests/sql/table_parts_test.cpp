// What the binder makes of a table's skip indexes and projections, and of a CTE's marks.

#include "pushdown/plan/index_definition.hpp"
#include "pushdown/plan/projection.hpp"
#include "pushdown/support/string_of.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

using pushdown::detail::projection_kind;

pushdown::relation_info table_with(const std::string& elements, const std::string& later = {}) {
    return pushdown::catalog::from_text("CREATE TABLE t (a Int32, b Int32, c String, m Int32 MATERIALIZED a + 1, " +
                                        elements + ") ENGINE = MergeTree ORDER BY a; " + later)
        .relations()
        .back();
}

/// Its outputs, key and filter.
std::string parts_of(const pushdown::relation_info& table, projection_kind kind) {
    const auto all = projections_of(relation_in(table));
    REQUIRE(all.size() == 1);
    CHECK(all[0].kind == kind);
    std::string parts;
    for (const auto id : {all[0].outputs, all[0].key, all[0].where})
        if (id != pushdown::detail::no_expr) parts += string_of(pushdown::detail::shown{relation_in(table).body, id});
    return parts;
}

TEST_CASE("a skip index has a kind, in any letter case") {
    using enum pushdown::detail::index_kind;
    const auto table = table_with(
        "INDEX i a TYPE MinMax, INDEX j c TYPE Bloom_Filter(0.1) GRANULARITY 2, INDEX k c TYPE sparse_grams(3, 9)");
    const auto all = indexes_of(relation_in(table));
    CHECK(std::vector{all[0].kind, all[1].kind, all[2].kind} == std::vector{minmax, bloom_filter, other});
    CHECK(all[1].name.view() == "j");
    CHECK(all[1].arguments.view() == "(0.1) GRANULARITY 2");
}

TEST_CASE("a projection is bound over its table's row") {
    using enum projection_kind;
    CHECK(parts_of(table_with("PROJECTION p (SELECT * ORDER BY (b, a))"), sorted) == "(a, b, c)(b, a)");
    CHECK(parts_of(table_with("PROJECTION p (SELECT * EXCEPT c, _part_offset WHERE a > 1 ORDER BY m)"), sorted) ==
          "(a, b, _part_offset)(m)a > 1");
    CHECK(parts_of(table_with("PROJECTION p (WITH a + 1 AS z SELECT z, count() n GROUP BY z)"), aggregating) ==
          "(a + 1, count())(a + 1)");
    CHECK(parts_of(table_with("PROJECTION p (SELECT sum(a))"), aggregating) == "(sum(a))()");
    CHECK(parts_of(table_with("PROJECTION p INDEX b, c TYPE basic WITH SETTINGS (index_granularity = 3)"), index) ==
          "()(b, c)");
    CHECK(parts_of(table_with("z Int8",
                              "ALTER TABLE t ADD PROJECTION p (SELECT * ORDER BY z); CREATE TABLE u AS t; "
                              "ALTER TABLE u ADD COLUMN y Int8"),
                   sorted) == "(a, b, c, z, y)(z)");
    CHECK_THAT(refusal([] { table_with("PROJECTION p (SELECT nope ORDER BY a)"); }).cause(),
               contains("no column `nope`"));
}

TEST_CASE("a projection stores what it selects, and its key") {
    const auto info = table_with("PROJECTION p (SELECT a, length(c) ORDER BY b)");
    const auto& table = relation_in(info);
    for (const int column : {0, 1, 2, 3}) CHECK(stores_column(table, projections_of(table)[0], column) == (column < 2));
}

TEST_CASE("each use of a MATERIALIZED CTE is marked") {
    const auto written = shop().parse(
        "WITH m AS MATERIALIZED (SELECT a FROM letters), n AS (SELECT a FROM letters) "
        "SELECT * FROM m JOIN n USING a WHERE a IN m");
    const auto& graph = plan_of(written).body;
    names marked;
    for_each_node(graph, plan_of(written).root, [&](auto id) {
        if (graph.nodes[id].table().materialized) marked.emplace_back(graph.nodes[id].name.view());
    });
    CHECK(marked == names{"m", "m"});
}

}  // namespace
}  // namespace sql_tests
