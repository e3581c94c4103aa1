// Each bound term and node knows where it was written.

#include "pushdown/embedded/script.hpp"
#include "pushdown/plan/index_definition.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

using pushdown::detail::expr_id;
using pushdown::detail::plan_view;

/// `file:line:column-line:column`.
std::string place_text(const pushdown::location& where) {
    return fmt::format("{}:{}:{}-{}:{}", where.file, where.line, where.column, where.end_line, where.end_column);
}

/// The texts of a query's conjuncts, which stand on its first line.
names conjunct_texts(const std::string& sql) {
    const pushdown::query written = shop().parse(sql);
    const plan_view& graph = plan_of(written).body;
    names texts;
    for (const expr_id id : conjuncts_of(graph, graph.nodes[plan_of(written).root].clauses().where)) {
        const pushdown::location where = locate(written, graph[id].span);
        texts.push_back(sql.substr(where.column - 1, where.end_column - where.column));
    }
    return texts;
}

TEST_CASE("a condition spans all that was written for it") {
    for (const std::string condition :
         {"a = 1", "(a + 1) * 2 > -b", "NOT a", "a NOT IN (1, 2)", "l.a", "a IS NOT NULL", "a::Int8", "[a][1]",
          "CAST(a AS Int8)", "CASE WHEN a THEN 1 END", "a > ALL (SELECT 1)", "arrayExists(x -> x = a, [1])"})
        CHECK(conjunct_texts("SELECT 1 FROM letters AS l WHERE b AND " + condition + " AND (c)") ==
              names{"b", condition, "c"});
    CHECK(conjunct_texts("SELECT 1 FROM letters WHERE a BETWEEN 1 AND 2") == names(2, "a BETWEEN 1 AND 2"));
    CHECK(conjunct_texts("SELECT a > 1 AS big FROM letters WHERE big") == names{"a > 1"});
}

TEST_CASE("no term of a parsed query is without a place") {
    for (const char* file : {"expressions", "clauses", "names"}) {
        for (const auto& one : pushdown::embedded::statements(corpus(file))) {
            INFO(one.sql);
            const pushdown::query written = shop().parse(one.sql);
            const plan_view& graph = plan_of(written).body;
            bool placed = true;
            for_each_node(graph, plan_of(written).root, [&](auto id) {
                placed = placed && locate(written, graph.nodes[id].span);
                for_each_expression(graph, graph.nodes[id], [&](expr_id holder) {
                    for_each_term(graph, holder, ~0U, [&](expr_id term) { placed = placed && graph[term].span; });
                });
            });
            CHECK(placed);
        }
    }
}

TEST_CASE("a span names its file, through migrations, views and functions") {
    const pushdown::catalog schema{
        {{"1.sql", "CREATE TABLE t (a Int8, b Int8 DEFAULT a + 1) ORDER BY a;\nCREATE FUNCTION big AS x -> x > 9;"},
         {"2.sql", std::string(10'000, '\n') + "ALTER TABLE t ADD INDEX i b * 2 TYPE minmax;\n"
                                               "CREATE VIEW v AS SELECT a FROM t WHERE 'ё' != ''\n  AND big(b)"}}};
    const auto& table = relation_in(schema.at("t"));
    CHECK(place_text(schema.locate(table.body[columns_of(table)[1].value].span)) == "1.sql:1:40-1:45");
    CHECK(place_text(schema.locate(table.body[index_at(table, 0).key].span)) == "2.sql:10001:27-10001:32");

    const pushdown::query pushed = push_down(schema.parse("SELECT * FROM v\nWHERE a = 1"));
    const plan_view& graph = plan_of(pushed).body;
    names places;
    for_each_node(graph, plan_of(pushed).root, [&](auto id) {
        for (const expr_id filter : {graph.nodes[id].clauses().where, graph.nodes[id].clauses().prewhere})
            for (const expr_id part : conjuncts_of(graph, filter))
                places.push_back(place_text(locate(pushed, graph[part].span)));
    });
    CHECK(places == names{"2.sql:10002:40-10002:49", "1.sql:2:29-2:34", "<query>:2:7-2:12"});
}

TEST_CASE("a place shows its line, with the span marked") {
    const pushdown::query written = shop().parse("SELECT 'ёж' FROM letters WHERE a =\n1");
    const plan_view& graph = plan_of(written).body;
    const pushdown::location where = locate(written, graph[graph.nodes[plan_of(written).root].clauses().where].span);
    CHECK(place_text(where) == "<query>:1:32-2:2");
    CHECK(where.excerpt == "    SELECT 'ёж' FROM letters WHERE a =\n" + std::string(35, ' ') + "^~~");
    CHECK_FALSE(locate(written, pushdown::source_span{}));
}

TEST_CASE("a mistake in a function is shown there") {
    const pushdown::catalog schema{{{"f.sql", "CREATE FUNCTION f AS x -> x + y"}}};
    CHECK(place_text(refusal([&] { schema.parse("SELECT f(1)"); }).where()) == "f.sql:1:31-1:31");
}

}  // namespace
}  // namespace sql_tests
