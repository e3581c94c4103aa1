// What reaches a statement after it was rewritten.
#include "cluster/comparison.hpp"
#include "cluster/shop.hpp"

TEST_CASE("a rewritten query follows a later change to its view") {
    const harness::cluster nodes{1};
    nodes.run_everywhere(on_cluster::shop);
    const auto schema = pushdown::catalog::from_text(on_cluster::shop);
    nodes.run_everywhere(R"(
        CREATE OR REPLACE VIEW dated AS
            SELECT toString(id) AS id, day, tenant, phone, 'hidden' AS note FROM orders FINAL WHERE tenant = 1;
        CREATE OR REPLACE VIEW aged AS
            SELECT id, dateDiff('day', day, toDate('2026-04-11')) AS age, 'hidden' AS note FROM orders FINAL WHERE tenant = 1;
    )");
    for (const std::string& sql : {on_cluster::by_shown_key, on_cluster::by_hidden_key, on_cluster::through_two_views})
        CHECK(on_cluster::check_same_rows(nodes.connect(), schema.parse(sql)).written.lines.back().back() == "hidden");
}

TEST_CASE("settings given to to_statement are checked against the rewrite") {
    const harness::cluster nodes{1};
    nodes.run_everywhere(on_cluster::shop);
    harness::session client = nodes.connect();
    const pushdown::query written =
        pushdown::catalog::from_text(on_cluster::shop).parse("SELECT * FROM orders FINAL WHERE phone IN ('p7', 'p8')");
    const auto compare_under = [&](const pushdown::named_texts& settings) {
        on_cluster::comparison both{on_cluster::outcome_of(client, to_statement(written, settings)),
                                    on_cluster::outcome_of(client, to_statement(rewrite(written), settings))};
        CHECK(both.written.row_count() == 12);
        CHECK(both.rewritten.lines == both.written.lines);
        return both;
    };
    CHECK(compare_under({{"max_execution_time", "60"}}).reads_less());
    CHECK_FALSE(compare_under({{"max_rows_in_set", "5"}, {"set_overflow_mode", "break"}}).reads_less());
    CHECK_FALSE(compare_under({{"max_rows_in_set", "5"}}).reads_less());
    CHECK_FALSE(compare_under({{"max_subquery_depth", "1"}}).reads_less());
    compare_under({{"use_query_cache", "1"}});
    compare_under({{"readonly", "1"}});
}
