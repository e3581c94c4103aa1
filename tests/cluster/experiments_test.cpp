// The experiments of examples/layers.cpp, on two shards.
#include <fmt/core.h>

#include "cluster/comparison.hpp"
#include "conformance/grading.hpp"

namespace {

constexpr std::string_view warehouse_script = R"(
CREATE DATABASE ods;
CREATE DATABASE dds;
CREATE DATABASE dm;
CREATE TABLE ods.event_rep (CounterID UInt32, EventDate Date, ClientID UInt64, WatchID UInt64, EventType String,
    URL String, _load_ts DateTime) ENGINE = ReplacingMergeTree(_load_ts) PARTITION BY EventDate
    ORDER BY (CounterID, EventDate, intHash32(ClientID), WatchID) SETTINGS index_granularity = 256;
CREATE TABLE ods.event_dist AS ods.event_rep ENGINE = Distributed(shards, ods, event_rep, intHash32(ClientID));
CREATE VIEW ods.event_v AS SELECT * FROM ods.event_dist FINAL;
CREATE VIEW dds.event_v AS SELECT CounterID AS counter_id, WatchID AS watch_id, EventDate AS event_date,
    lower(EventType) AS event_type, toStartOfWeek(EventDate) AS event_week, URL AS url FROM ods.event_v;
CREATE VIEW dm.daily AS SELECT event_date AS day, event_type, count() AS events FROM dds.event_v GROUP BY day, event_type;
SYSTEM STOP MERGES;
)";

struct warehouse {
    warehouse() {
        nodes.run_everywhere(warehouse_script);
        load("['pageview', 'click', 'order'][number % 3 + 1]", "2026-06-10", 40'000);
        load("'click'", "2026-06-11", 10'000);
    }

    void load(std::string_view type, std::string_view loaded_on, int rows) const {
        nodes.connect().query(fmt::format(
            "INSERT INTO ods.event_dist SETTINGS distributed_foreground_insert = 1 SELECT 42150607,"
            " toDate('2026-05-28') + number % 8, number % 5000, number, {}, concat('/p/', toString(number % 997)),"
            " toDateTime('{} 00:00:00') FROM numbers({})",
            type, loaded_on, rows));
    }

    /// Holds the prediction against each shard's own plan, and returns one of those.
    pushdown::embedded::read checked_read(const std::string& sql) const {
        INFO(sql);
        const auto predicted = conformance::usage_of(explain(schema.parse(sql)));
        std::vector<pushdown::embedded::read> reads;
        for (int node = 0; node < nodes.size(); ++node) {  // a plan shows only the shard of the node that is asked
            const auto plan = nodes.connect("default", node)
                                  .query("EXPLAIN json = 1, indexes = 1, actions = 1 " + sql, "JSONCompact");
            reads = pushdown::embedded::detail::parse_explain(plan.text());
            CHECK(conformance::grade_of(predicted, conformance::usage_of(reads)) == conformance::grade::agrees);
        }
        return reads.at(0);
    }

    std::uint64_t rows_read(const std::string& sql) const { return nodes.connect().query(sql, "Null").rows_read(); }

    harness::cluster nodes{2};
    pushdown::catalog schema = pushdown::catalog::from_text(std::string{warehouse_script});
};

const warehouse& the_warehouse() {
    static const warehouse built;
    return built;
}

}  // namespace

TEST_CASE("the date prunes each shard's partitions: directly, through a view and through renames") {
    const std::string sql = GENERATE("SELECT * FROM ods.event_dist FINAL WHERE EventDate = '2026-06-01'",
                                     "SELECT * FROM ods.event_v WHERE EventDate = '2026-06-01'",
                                     "SELECT * FROM dds.event_v WHERE event_date = '2026-06-01'");
    const auto read = the_warehouse().checked_read(sql);
    CHECK(read.parts.selected * 8 == read.parts.initial);
}

TEST_CASE("a week that starts on a Monday, which none does, leaves no part on a shard") {
    CHECK(the_warehouse().checked_read("SELECT * FROM dds.event_v WHERE event_week = '2026-06-01'").parts.selected ==
          0);
}

TEST_CASE("the first column of the key reaches each shard's primary key") {
    CHECK(the_warehouse().checked_read("SELECT * FROM ods.event_v WHERE CounterID = 42150607").primary_key);
}

TEST_CASE("FINAL keeps a column outside the key from each shard's PREWHERE") {
    const warehouse& layers = the_warehouse();
    const std::string under_final = "SELECT * FROM ods.event_v WHERE EventType = 'pageview'";
    CHECK(layers.checked_read("SELECT * FROM ods.event_rep WHERE EventType = 'pageview'").prewhere);
    CHECK_FALSE(layers.checked_read(under_final).prewhere);
    CHECK_FALSE(layers.checked_read(under_final + " SETTINGS optimize_move_to_prewhere_if_final = 1").prewhere);
}

TEST_CASE("at each layer, one day of eight reads a small part of both shards' rows") {
    using layer = std::pair<std::string, std::string>;
    const auto [view, date] =
        GENERATE(layer{"ods.event_v", "EventDate"}, layer{"dds.event_v", "event_date"}, layer{"dm.daily", "day"});
    const warehouse& layers = the_warehouse();
    const std::string one_day = fmt::format("SELECT * FROM {} WHERE {} = '2026-06-01'", view, date);
    CHECK(layers.checked_read(one_day).partition);
    CHECK(layers.rows_read(one_day) * 6 < layers.rows_read("SELECT * FROM " + view));
    CHECK(layers.rows_read(one_day) >= 50'000 / 8);
}

TEST_CASE("the warehouse's rewrites return the same rows from two shards, and read less") {
    const std::string condition = GENERATE("dateDiff('day', event_date, toDate('2026-06-04')) < 1", "watch_id = 77");
    const warehouse& layers = the_warehouse();
    // A lookup gets to the shards only where the views above them are inlined.
    const auto assumed = pushdown::profile{}.inline_views(condition.starts_with("watch_id"));
    const auto both = on_cluster::check_same_rows(
        layers.nodes.connect(), layers.schema.parse("SELECT * FROM dds.event_v WHERE " + condition), assumed);
    CHECK(both.rewritten.bytes_read < both.written.bytes_read);
}
