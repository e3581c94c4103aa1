#include <initializer_list>
#include <string>
#include <vector>

#include "conformance/shop.hpp"
#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "pushdown/report/explanation.hpp"

namespace {

using pushdown::severity;

std::vector<pushdown::warning> warnings_of(const std::string& sql, const std::string& code) {
    auto found = explain(conformance::shop().parse(sql)).warnings;
    std::erase_if(found, [&code](const pushdown::warning& one) { return one.code != code; });
    return found;
}

struct expected_warning {
    std::string code;
    severity how;
    std::string faulty;
    std::string place;
    std::string fix;
    std::string mended;  ///< The query with the fix applied.
};

void check_warning(const expected_warning& expected) {
    INFO(expected.faulty);
    const auto found = warnings_of(expected.faulty, expected.code);
    REQUIRE(found.size() == 1);
    CHECK(found[0].severity == expected.how);
    CHECK_THAT(found[0].message, harness::contains(expected.place));
    CHECK_THAT(found[0].message, harness::contains(expected.fix));
    CHECK(warnings_of(expected.mended, expected.code).empty());
}

/// Each row has a second version, in a part of its own.
void fill(pushdown::embedded::engine& server) {
    for (const char* const statement : {
             "SYSTEM STOP MERGES",
             "INSERT INTO orders VALUES (1, '2026-02-01', 'open', 1)",
             "INSERT INTO orders VALUES (1, '2026-03-01', 'paid', 2)",
             "INSERT INTO scans VALUES (1, '2026-03-01 09:00:00', 'dock')",
             "INSERT INTO scans VALUES (1, '2026-03-01 15:00:00', 'van')",
             "INSERT INTO sales VALUES (1, '2026-03-01', 1, 1, '', 10), (12, '2026-03-01', 2, 1, '', 20)",
         })
        server.query(statement);
}

}  // namespace

TEST_CASE("a query with a wrong-rows warning returns other rows than its fix", "[warnings]") {
    const std::string open = "SELECT state FROM orders_now WHERE state = 'open'";
    const std::string february = "SELECT state FROM orders_now WHERE day = '2026-02-01'";
    const std::string morning = "SELECT place FROM scans FINAL WHERE at < '2026-03-01 12:00:00'";
    const std::string prewhere = "SELECT state FROM orders FINAL PREWHERE state = 'open'";
    const auto wrong = severity::wrong_rows;
    const std::vector<expected_warning> all{
        {"prewhere-before-final", wrong, prewhere, "in the query", "write WHERE", open},
        {"prewhere-before-final", wrong, prewhere, "orders", "apply_prewhere_after_final = 1",
         prewhere + " SETTINGS apply_prewhere_after_final = 1"},
        {"inexact-skip-index-under-final", wrong, open + " SETTINGS use_skip_indexes_if_final_exact_mode = 0",
         "by_state", "set it to 1", open},
        {"final-by-partition", wrong, february + " SETTINGS do_not_merge_across_partitions_select_final = 1",
         "in orders_now", "turn it off", february},
        {"partition-pruning-before-final", wrong, february + " SETTINGS defer_partition_pruning_after_final = 0",
         "prunes orders", "keep defer_partition_pruning_after_final = 1", february},
        {"partition-pruning-before-final", wrong, "SELECT state FROM orders FINAL WHERE _partition_id = '202602'",
         "in the query", "partition's own column", february},
        {"minmax-before-final", wrong, morning, "parts of scans", "use_partition_pruning = 0",
         morning + " SETTINGS use_partition_pruning = 0"},
        {"final-on-view", wrong, "SELECT count() FROM orders_raw FINAL", "view orders_raw", "final = 1",
         "SELECT count() FROM orders_raw SETTINGS final = 1"},
        {"alias-captures-filter", wrong, "SELECT shop % 10 AS shop FROM sales WHERE shop = 12", "in the query",
         "qualify the column", "SELECT shop % 10 AS shop FROM sales WHERE sales.shop = 12"},
        {"filter-changes-row-numbers", wrong, "SELECT line FROM numbered WHERE shop = 12", "numbered",
         "use a window function",
         "SELECT line FROM (SELECT shop, row_number() OVER (ORDER BY shop) AS line FROM sales) WHERE shop = 12"},
    };
    conformance::twin both{conformance::shop_script};
    fill(both.server);
    for (const expected_warning& expected : all) {
        check_warning(expected);
        INFO(expected.faulty);
        CHECK(both.server.query(expected.faulty).text() != both.server.query(expected.mended).text());
    }
}

TEST_CASE("the engine's other faults are named with their place and fix", "[warnings]") {
    const auto wrong = severity::wrong_rows;
    check_warning({"filter-changes-totals", wrong, "SELECT * FROM takings WHERE shop = 1", "in takings",
                   "filter inside", "SELECT shop, sum(cents) FROM sales WHERE shop = 1 GROUP BY shop WITH TOTALS"});
    check_warning({"float-partition-under-final", wrong, "SELECT * FROM gauges FINAL WHERE toString(drift) = '-0'",
                   "prunes gauges", "partition by another column", "SELECT * FROM gauges FINAL WHERE label = 'a'"});
    check_warning({"day-of-week-in-column-zone", wrong, "SELECT * FROM shifts WHERE toDayOfWeek(at) = 1", "Asia/Tokyo",
                   "filter on a range", "SELECT * FROM shifts WHERE at >= '2026-03-02'"});
    const std::string zone = " SETTINGS session_timezone = 'Asia/Tokyo'";
    check_warning({"session-time-zone", wrong, "SELECT * FROM scans WHERE at = '2026-03-01 01:00:00'" + zone,
                   "partition of scans", "toDateTime('...', 'zone')",
                   "SELECT * FROM scans WHERE at = toDateTime('2026-03-01 01:00:00', 'Asia/Tokyo')" + zone});
}

TEST_CASE("a reads-more warning names what is lost, where, and the fix", "[warnings]") {
    const auto more = severity::reads_more;
    const std::string by_key = "SELECT * FROM orders_now WHERE id % 2 = 1";
    const std::string named = "SELECT owner FROM brands_v WHERE name = ''";
    check_warning({"key-column-recomputed", more, "SELECT * FROM sales_v WHERE due_on < '2026-03-01'",
                   "sales_v turns into", "expose day by a rename",
                   "SELECT * FROM sales_v WHERE sold_on < '2026-01-30'"});
    check_warning({"prewhere-lost-to-final", more, by_key, "FINAL in orders_now",
                   "optimize_move_to_prewhere_if_final = 1",
                   by_key + " SETTINGS optimize_move_to_prewhere_if_final = 1"});
    check_warning({"prewhere-lost-to-final", more, "SELECT * FROM stock_now WHERE units = 1", "FINAL in stock_now",
                   "key IN (SELECT", "SELECT * FROM stock WHERE units = 1"});
    check_warning({"partition-pruning-lost-to-final", more, "SELECT * FROM orders_now WHERE day = '2026-03-01'",
                   "FINAL in orders_now", "key IN (SELECT", "SELECT * FROM stock_now WHERE day = '2026-03-01'"});
    check_warning({"index-lost-to-subcolumn", more, named, "in the query", "optimize_functions_to_subcolumns = 0",
                   named + " SETTINGS optimize_functions_to_subcolumns = 0"});
}

TEST_CASE("what is safe under FINAL gets no wrong-rows warning", "[warnings]") {
    for (const char* const sql : {
             "SELECT * FROM orders FINAL PREWHERE id = 1",
             "SELECT * FROM orders PREWHERE state = 'open'",
             "SELECT * FROM orders_now WHERE state = 'open'",
             "SELECT * FROM orders_now FINAL",
             "SELECT * FROM stock_now SETTINGS do_not_merge_across_partitions_select_final = 1",
             "SELECT * FROM scans FINAL WHERE toDate(at) = '2026-03-01'",
             "SELECT shop AS shop FROM sales WHERE shop = 1",
         }) {
        INFO(sql);
        CHECK(pushdown::verdicts::no_wrong_rows(conformance::shop().parse(sql)).is_yes());
    }
}
