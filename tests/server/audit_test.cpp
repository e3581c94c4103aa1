#include "pushdown/tune/audit_page.hpp"
#include "server/fixture.hpp"

namespace on_server {
namespace {

const audited_query& audited(const audit_report& report, std::string_view part) {
    for (const audited_query& one : report.queries)
        if (one.query.find(part) != std::string::npos) return one;
    throw std::logic_error{"the audit lacks " + std::string{part}};
}

std::string definitions(const http::client& db) {
    return db.query("SELECT create_table_query FROM system.tables WHERE database != 'system' ORDER BY 1").text();
}

}  // namespace

TEST_CASE("an audit ranks a cluster's queries, and its advice gains and keeps their rows") {
    const harness::cluster nodes{2, users, harness::query_log::on};
    nodes.run_everywhere(shop + "SYSTEM FLUSH LOGS;");
    const http::client db = as("default", nodes);
    const auto empty = run_as(login("reader", nodes), {"audit", "--format", "json"});
    CHECK(empty.status == 0);
    CHECK_THAT(empty.err, contains("the query log is empty"));
    CHECK(nlohmann::json::parse(empty.out)["queries"].empty());

    const std::string hostile = "</pre><script>alert(1)</script>\x1B[2J\xFF";
    const std::vector<std::pair<std::string, advice_kind>> workload{
        {by_phone, advice_kind::skip_index},
        {"SELECT sum(ms) FROM all_hits WHERE url = '/77'", advice_kind::skip_index},
        {"SELECT max(url) FROM hits WHERE shop = 7", advice_kind::projection},
        {"SELECT site, count(), sum(ms) FROM all_hits GROUP BY ALL", advice_kind::summary},
        {by_age, advice_kind::view}};
    for (const auto& one : workload) db.query(one.first);
    for (int i = 0; i < 3; ++i)
        nodes.connect("default", 1).query(fmt::format("SELECT * FROM orders FINAL WHERE phone = 'p{}'", 501 + i));
    db.query("SELECT site, sum(load) FROM hits GROUP BY site /* " + hostile + " */");
    db.query("SELECT url FROM hits WHERE id = 5");
    db.query("CREATE TABLE gone ENGINE = MergeTree ORDER BY x AS SELECT 1 AS x");
    db.query("SELECT x FROM gone");
    db.query("DROP TABLE gone");
    nodes.run_everywhere("SYSTEM FLUSH LOGS;");

    const std::string before = definitions(db);
    const audit_report report = audit(as("reader", nodes));
    INFO(to_text(report));
    CHECK(report.queries.size() == 8);
    CHECK(report.queries.at(0).runs == 4);
    CHECK(report.queries[0].read_bytes == 4 * db.query(by_phone).bytes_read());
    CHECK(std::ranges::is_sorted(report.queries, std::greater{}, &audited_query::read_bytes));
    CHECK(audited(report, "/77").runs == 1);
    CHECK(sorted_rows(db, audited(report, "aged").rewritten.value()) == sorted_rows(db, by_age));
    CHECK_FALSE(audited(report, "aged").findings.empty());
    CHECK(audited(report, "id = 5").advice.empty());
    CHECK(audited(report, "sum(load)").advice.empty());
    CHECK_THAT(audited(report, "gone").cause, contains("no table or view `gone`"));
    CHECK(audited(report, "phone").advice.at(0).is_measured);
    CHECK_THAT(audited(report, "shop = 7").advice.at(0).gain, contains("An estimate"));

    CHECK_THAT(to_html(report), contains("&#60;script&#62;") && !contains("<script") && !contains("\xFF"));
    CHECK_THAT(to_text(report), !contains("\x1B"));

    nodes.run_everywhere("SYSTEM FLUSH LOGS;");
    const auto strict = run_as(login("strict", nodes), {"audit", "--format", "json", "--cluster", ""});
    INFO(strict.err << strict.out);
    const auto listed = nlohmann::json::parse(strict.out);
    CHECK(listed["queries"].size() == 9);  // with the rewritten one, and with none of the audit's own
    CHECK(listed["cluster"].is_null());
    CHECK_THAT(strict.out, contains("ADD INDEX IF NOT EXISTS url_bloom"));
    CHECK(definitions(db) == before);

    const auto refused = run_as(login("guest", nodes), {"audit"});
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, contains("GRANT SELECT ON system.query_log"));

    nodes.run_everywhere("SYSTEM START MERGES;");
    for (const auto& [sql, kind] : workload) {
        const advice given = audited(report, sql == by_phone ? "phone" : sql).advice.at(0);
        INFO(given.statement);
        CHECK(given.kind == kind);
        const auto rows = sorted_rows(db, sql);
        const std::uint64_t bytes = db.query(sql).bytes_read();
        for (int i = 0; i < nodes.size(); ++i)
            nodes.connect("default", i).query({given.statement, {}, {{"mutations_sync", "1"}}});
        CHECK(sorted_rows(db, sql) == rows);
        CHECK(4 * db.query(kind == advice_kind::view ? "SELECT * FROM aged_with_day WHERE day > '2026-04-08'" : sql)
                      .bytes_read() <
              bytes);
    }
}

TEST_CASE("no two skip indexes are advised that one OR would use together") {
    const http::client db = as();
    db.query("CREATE DATABASE pair");
    db.query(
        "CREATE TABLE pair.t ENGINE = MergeTree ORDER BY k SETTINGS index_granularity = 64"
        " AS SELECT number AS k, toString(k) AS a, toString(k) AS b FROM numbers(6400)");
    for (const char* filter : {"a = '1'", "b = '2'", "a = '1' OR b = '2'"})
        db.query(std::string{"SELECT k FROM pair.t WHERE "} + filter);
    db.query("SYSTEM FLUSH LOGS");
    const audit_report report = audit(db, {.log = {.most_queries = 1000}, .measures_advice = false});
    db.query("DROP DATABASE pair SYNC");
    std::multiset<advice_kind> kinds;
    for (const audited_query& one : report.queries)
        for (const advice& given : one.advice)
            if (given.statement.find("pair.t") != std::string::npos) kinds.insert(given.kind);
    CHECK(kinds == std::multiset{advice_kind::skip_index, advice_kind::projection});
}

TEST_CASE("an audit says what else would help a query, and blames a setting only where it is the cause") {
    const http::client db = as();
    db.query("CREATE DATABASE flags");
    db.query(
        "CREATE TABLE flags.t ENGINE = ReplacingMergeTree ORDER BY k SETTINGS index_granularity = 64"
        " AS SELECT number AS k, k = 77 AS broken, toString(k) AS a, repeat(a, 50) AS b FROM numbers(6400)");
    const named_texts capped{{"max_result_rows", "1000"}};
    db.query("SELECT b FROM flags.t FINAL WHERE broken");
    db.query({"SELECT b FROM flags.t FINAL WHERE a = '5'", {}, capped});
    db.query({"SELECT max(b) FROM flags.t", {}, capped});
    db.query("SELECT min(b) FROM flags.t FINAL WHERE a = '6' SETTINGS max_rows_in_set = 1");
    db.query("SYSTEM FLUSH LOGS");
    const audit_report report = audit(db, {.log = {.most_queries = 1000}});
    const audit_report later =
        audit(db, {.log = {.most_queries = 1000}, .measures_advice = false, .base = profile{}.version(29, 1)});
    db.query("DROP DATABASE flags SYNC");

    const audited_query& flagged = audited(report, "WHERE broken");
    CHECK_FALSE(flagged.rewritten);
    CHECK_THAT(flagged.remark, contains("Run `tune` on it: look_up_any_keys"));
    CHECK_THAT(flagged.advice.at(0).statement, contains("broken TYPE minmax"));
    CHECK(flagged.advice[0].share.value() < 0.05);
    CHECK_THAT(audited(report, "flags.t FINAL WHERE a = '5'").remark,
               contains("`max_result_rows`") && contains("look_up_keys"));
    CHECK(audited(report, "max(b) FROM flags.t").remark.empty());
    CHECK_THAT(audited(report, "min(b) FROM flags.t").remark, contains("`max_rows_in_set`"));
    CHECK_THAT(audited(later, "WHERE broken").remark, contains("until the server is calibrated"));
}

TEST_CASE("a server without a query log says so") {
    const harness::cluster nodes{1};
    CHECK_THAT(audit(nodes.connect()).log.notes.at(0), contains("there is no system.query_log"));
}

}  // namespace on_server
