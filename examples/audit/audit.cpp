// usage: example_audit [PAGE.html]
// Starts a server, runs a slow workload on it, audits its log as a read-only user, and takes the advice.

#include <fmt/core.h>

#include <fstream>
#include <string>

#include "harness/cluster.hpp"
#include "pushdown/tune/audit_page.hpp"
#include "pushdown/tune/row_digest.hpp"

using namespace pushdown;

namespace {

constexpr std::string_view shop = R"(
CREATE TABLE orders (day Date, id UInt64, phone String, shop UInt16, cents UInt32, note String)
ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, id);
INSERT INTO orders SELECT toDate('2026-01-01') + intDiv(number, 10000), number, concat('+351', toString(intDiv(number, 4))),
    number % 500, number % 9973, repeat('x', 40) FROM numbers(1200000);
CREATE VIEW recent_orders AS SELECT id, dateDiff('day', day, toDate('2026-05-01')) AS age, cents, note FROM orders FINAL;

CREATE TABLE visits (at DateTime('UTC'), shop UInt16, country LowCardinality(String), url String, ms UInt32)
ENGINE = MergeTree ORDER BY at;
INSERT INTO visits SELECT toDateTime('2026-01-01', 'UTC') + number * 5, number % 500, ['PT', 'ES', 'FR'][number % 3 + 1],
    concat('/item/', toString(number % 70001)), number % 997 FROM numbers(1200000);
)";

/// Each with a number that varies from run to run.
constexpr const char* workload[] = {
    "SELECT day, id, cents, note FROM orders FINAL WHERE phone = '+35112345{}'",
    "SELECT id, cents, note FROM recent_orders WHERE age <= {} + 1",
    "SELECT max(url), sum(ms) FROM visits WHERE shop = 4{}",
    "SELECT country, count(), sum(ms) FROM visits GROUP BY country ORDER BY country LIMIT 1{}",
    "SELECT max(url) FROM visits WHERE at >= '2026-03-0{} 00:00:00'"};

struct outcome {
    detail::row_digest rows;
    std::uint64_t bytes = 0;
};

outcome run(const http::client& db, const std::string& sql) {
    const query_result answer = db.query(sql, detail::row_digest::format);
    return {detail::row_digest{answer.text()}, answer.bytes_read()};
}

/// Returns whether the rows stayed the same.
bool show_gain(std::size_t rank, std::string_view cure, const outcome& before, const outcome& after) {
    fmt::print("#{} {:<12} {:>9} -> {:>9}  {:4.0f} times less, {}\n", rank, cure, detail::size_in_words(before.bytes),
               detail::size_in_words(after.bytes), static_cast<double>(before.bytes) / static_cast<double>(after.bytes),
               before.rows == after.rows ? "the same rows" : "OTHER ROWS");
    return before.rows == after.rows;
}

}  // namespace

int main(int count, char** words) {
    fmt::print(stderr, "starting a server, and running a workload on it\n");
    const harness::cluster server{1, {{"reader", {{"readonly", "2"}}}}, harness::query_log::on};
    server.run_everywhere(shop);
    const http::client admin = server.connect();
    for (int run = 1; run <= 3; ++run)
        for (const char* sql : workload) admin.query(fmt::format(fmt::runtime(sql), run));
    admin.query("SYSTEM FLUSH LOGS");

    const audit_report report = audit(http::client{{.url = server.url(), .user = "reader"}});
    fmt::print("{}\nWhat one run reads, as written and after each cure:\n\n", to_text(report));
    if (count > 1 && !(std::ofstream{words[1]} << to_html(report))) return 2;

    admin.query("SET mutations_sync = 1");
    int cures = 0;
    bool keeps_rows = true;
    for (std::size_t rank = 0; const audited_query& one : report.queries) {
        const outcome before = run(admin, one.query);
        const auto check = [&, own_rank = ++rank](std::string_view cure, const std::string& sql) {
            keeps_rows = show_gain(own_rank, cure, before, run(admin, sql)) && keeps_rows;
            ++cures;
        };
        if (one.rewritten) check("rewritten", *one.rewritten);
        for (const advice& given : one.advice) {
            if (given.kind == advice_kind::view) continue;  // it asks for another query
            admin.query(given.statement);
            check(to_string(given.kind), one.query);
        }
    }
    return keeps_rows && cures >= 5 ? 0 : 1;
}
