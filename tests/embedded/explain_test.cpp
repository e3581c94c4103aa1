#include "pushdown/embedded/engine.hpp"

#include <string>
#include <vector>

#include "harness/catch.hpp"

namespace {

using pushdown::embedded::engine;
using pushdown::embedded::selection;

/// Three daily parts of ten granules each.
engine with_visits() {
    engine db;
    db.query(
        "CREATE TABLE visits (id UInt32, day Date, url String, ms UInt32, INDEX by_url url TYPE bloom_filter,"
        " INDEX by_ms ms TYPE minmax) ENGINE = ReplacingMergeTree PARTITION BY day ORDER BY (id, day)"
        " SETTINGS index_granularity = 100");
    db.query("INSERT INTO visits SELECT number, toDate('2026-01-01') + number % 3, number, number FROM numbers(3000)");
    return db;
}

TEST_CASE("explain reports each index") {
    engine db = with_visits();
    const auto reads =
        db.explain("SELECT url FROM visits WHERE day = '2026-01-02' AND id = {id:UInt32}", {{"id", "4"}});
    REQUIRE(reads.size() == 1);
    const auto& read = reads[0];
    CHECK(read.table == "default.visits");
    CHECK((read.minmax && read.partition && read.primary_key && read.prewhere));
    CHECK(read.parts == selection{1, 3});
    CHECK(read.granules == selection{1, 30});
    CHECK(read.index("Min-Max")->condition == "(day in [20455, 20455])");
    CHECK(read.index("Min-Max")->granules == selection{10, 30});
    CHECK(read.index("PrimaryKey")->keys == std::vector<std::string>{"id", "day"});
    CHECK(read.index("PrimaryKey")->search_algorithm == "binary search");
    CHECK(read.index("Skip") == nullptr);
}

TEST_CASE("explain is not misled") {
    engine db = with_visits();
    const auto only_read = [&](const std::string& select) {
        const auto reads = db.explain(select);
        REQUIRE(reads.size() == 1);
        return reads[0];
    };

    const auto counted = only_read("SELECT count() FROM visits");
    CHECK_FALSE((counted.minmax || counted.partition || counted.primary_key || counted.prewhere));
    CHECK(counted.granules == selection{30, 30});

    CHECK(only_read("SELECT url FROM visits WHERE 1 = 0").granules == selection{0, 0});
    CHECK(only_read("SELECT id FROM visits WHERE url = '7' OR ms = 9").skip_indexes ==
          std::vector<std::string>{"by_ms", "by_url"});
    CHECK_FALSE(only_read("SELECT url FROM visits ORDER BY ms LIMIT 3").prewhere);
    CHECK(only_read("SELECT id FROM visits FINAL PREWHERE ms = 1").prewhere);
    CHECK_FALSE(
        only_read("SELECT id FROM visits FINAL PREWHERE ms = 1 SETTINGS apply_prewhere_after_final = 1").prewhere);
    CHECK(only_read("SELECT id FROM visits WHERE url = unhex('FF')").prewhere);
}

TEST_CASE("a filter counts as the query's own if any conjunct is") {
    using pushdown::embedded::detail::is_runtime_filter;
    CHECK(is_runtime_filter("and(__applyFilter('a, b', x), and(__topKFilter(y), __topKFilter(z)))"));
    CHECK_FALSE(is_runtime_filter(R"(and(__applyFilter('\'(', x), equals(y, [1, 2])))"));
}

TEST_CASE("explain leaves the connection's settings as they were") {
    engine db = with_visits();
    db.query("SET optimize_use_projections = 0");
    db.explain("SELECT count() FROM visits");
    CHECK_THROWS_AS(db.explain("SELECT nothing FROM visits"), pushdown::embedded::error);
    CHECK(
        db.query("SELECT getSetting('optimize_trivial_count_query'), getSetting('optimize_use_projections')").text() ==
        "true\tfalse\n");
}

}  // namespace
