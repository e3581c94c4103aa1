// A key lookup must search the very rows that the query then reads.
#include "cluster/comparison.hpp"
#include "cluster/shop.hpp"

TEST_CASE("replicas that differ by an insert each show one leader") {
    const std::string script = R"(
        CREATE TABLE members (id UInt64, state String, note String, version UInt8)
        ENGINE = ReplacingMergeTree(version) ORDER BY id SETTINGS index_granularity = 32;
        INSERT INTO members SELECT number, if(number = 7, 'leader', 'follower'), repeat('x', 200), 1 FROM numbers(2000);
        CREATE TABLE any_members AS members ENGINE = Distributed(replicas, default, members);
        CREATE VIEW current_members AS SELECT * FROM any_members FINAL;
    )";
    const harness::cluster nodes{2};
    nodes.run_everywhere(script);
    nodes.connect("default", 1).query("INSERT INTO members VALUES (7, 'follower', '', 2), (1500, 'leader', '', 2)");
    const auto schema = pushdown::catalog::from_text(script);

    // Taking turns sends two reads of one query to different replicas.
    for (const std::string balancing : {"round_robin", "random"}) {
        harness::session client = on_cluster::with_settings(
            nodes.connect(), "prefer_localhost_replica = 0, load_balancing = '" + balancing + "'");
        for (const std::string source : {"any_members FINAL", "current_members"}) {
            const pushdown::query written = schema.parse("SELECT * FROM " + source + " WHERE state = 'leader'");
            for (const auto& assumed : {pushdown::profile{}, pushdown::profile{}.inline_views()}) {
                const pushdown::statement better = to_statement(rewrite(written, assumed));
                INFO(better.sql);
                for (int run = 0; run < 6; ++run) CHECK(on_cluster::outcome_of(client, better).row_count() == 1);
            }
        }
    }
}

TEST_CASE("shards with different keys keep their rows, whichever node is asked") {
    const harness::cluster nodes{2};
    nodes.run_everywhere(on_cluster::shop);
    nodes.connect("default", 1).query("INSERT INTO orders VALUES (20001, '2026-02-02', 1, 'only here', '', 1)");
    const auto schema = pushdown::catalog::from_text(on_cluster::shop);

    for (const int node : {0, 1}) {
        for (const std::string prefers_itself : {"0", "1"}) {
            const auto compare = [&](const std::string& sql) {
                CAPTURE(node, prefers_itself, sql);
                return on_cluster::check_same_rows(
                    on_cluster::with_settings(nodes.connect("default", node),
                                              "prefer_localhost_replica = " + prefers_itself),
                    schema.parse(sql));
            };
            CHECK(compare("SELECT *, address FROM all_orders FINAL WHERE phone = 'p500'").reads_less());
            CHECK(compare("SELECT *, address FROM all_orders FINAL WHERE phone = 'only here'").reads_less());
            CHECK(compare(on_cluster::through_shards).reads_less());
            compare("SELECT * FROM all_aged WHERE age < 3");
            compare("SELECT * FROM all_aged WHERE phone = 'only here'");
            compare("SELECT id, phone, note FROM all_orders FINAL WHERE phone LIKE 'p5%'");
            compare("SELECT count() FROM all_orders AS o JOIN all_aged AS a ON o.id = a.id WHERE a.age < 3");
            compare("SELECT count() FROM all_orders WHERE id IN (SELECT id FROM all_aged WHERE age < 3)");
            compare(
                "SELECT * FROM (SELECT tenant, id % 500 AS bucket, argMax(phone, id) AS newest FROM all_orders"
                " GROUP BY tenant, bucket) WHERE newest = 'p999'");
        }
    }
}
