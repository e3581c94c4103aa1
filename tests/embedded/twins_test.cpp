#include "pushdown/embedded/twins.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <vector>

#include "harness/catch.hpp"
#include "harness/files.hpp"

namespace twin_tests {
namespace {

using namespace pushdown;
using names = std::vector<std::string>;

constexpr auto local_visits = table<"ods.visits_local">(column<"id", UInt64>, column<"version", UInt8>)
                                  .engine(replicated<"/t/{shard}", "{replica}">(replacing_merge_tree(col<"version">)))
                                  .order_by(col<"id">);
constexpr auto all_visits = distributed<"ods.visits", "production", local_visits>(col<"id">);
constexpr auto latest_visits = view<"dds.visits">(from<all_visits>.final());

names relations_in(const std::vector<embedded::twin_note>& notes) {
    names all;
    for (const auto& note : notes) all.push_back(note.relation);
    return all;
}

TEST_CASE("a typed view gets its tables, and rows pass both ways") {
    embedded::engine db;
    const embedded::twin_report report = create_twins(db, relations<latest_visits>);
    CHECK((report.stand_ins.empty() && report.left_out.empty()));
    db.query("INSERT INTO ods.visits VALUES (1, 2)");
    CHECK(db.query("SELECT * FROM ods.visits_local").text() == "1\t2\n");
    db.query("INSERT INTO ods.visits_local VALUES (1, 1), (2, 1)");
    CHECK(db.query("SELECT * FROM dds.visits ORDER BY id").text() == "1\t2\n2\t1\n");
    CHECK(db.query("SELECT currentDatabase()").text() == "default\n");
    CHECK_THROWS_WITH(create_twins(db, relations<local_visits>), harness::contains("cannot create ods.visits_local"));
}

TEST_CASE("a catalog's twins keep keys, indexes and views, and lose clusters, disks and lifetimes") {
    const auto schema = catalog::from_text(R"(
        CREATE TABLE shop.everywhere ON CLUSTER '{cluster}' (day Date, id UInt64, note String)
        ENGINE = Distributed('{cluster}', shop, orders, rand(), 'fast');
        CREATE TABLE shop.orders ON CLUSTER '{cluster}'
            (day Date, id UInt64, note String CODEC(ZSTD(3)) TTL day + INTERVAL 1 DAY, INDEX url (note) TYPE set(9))
        ENGINE = SharedMergeTree('/t/{uuid}', '{replica}') PARTITION BY day ORDER BY id SAMPLE BY id
        TTL day + INTERVAL 1 DAY TO VOLUME 'cold', day + INTERVAL 2 DAY
        SETTINGS storage_policy = 'tiered', index_granularity = 2;
        CREATE MATERIALIZED VIEW shop.daily ENGINE = ReplicatedSummingMergeTree('/d', '{replica}', (n)) ORDER BY day
        AS SELECT day, count() AS n FROM shop.orders GROUP BY day;
        CREATE VIEW replicas AS SELECT id FROM clusterAllReplicas('{cluster}', shop.orders);
        CREATE TABLE far (id UInt64) ENGINE = Distributed(production, elsewhere, near);)");
    embedded::engine db;
    const embedded::twin_report report = create_twins(db, schema);
    CHECK(report.left_out.empty());
    CHECK(relations_in(report.stand_ins) == names{"elsewhere.near"});
    db.query("INSERT INTO shop.everywhere SELECT '2001-01-01', number, 'old' FROM numbers(8)");
    db.query("OPTIMIZE TABLE shop.orders FINAL");
    CHECK(db.query("SELECT count(), min(note) FROM shop.orders SAMPLE 1").text() == "8\told\n");
    CHECK(db.query("SELECT n FROM shop.daily").text() == "8\n");
    CHECK(db.query("SELECT count() FROM replicas").text() == "8\n");
    const embedded::read found = db.explain("SELECT * FROM shop.everywhere WHERE id = 1 AND note = 'old'").at(0);
    CHECK(found.granules == embedded::selection{1, 4});
    CHECK(found.skip_indexes == names{"url"});
    db.query("INSERT INTO far VALUES (3)");
    CHECK(db.query("SELECT id FROM elsewhere.near").text() == "3\n");
}

// No statement here has an address, so nothing could be reached even if the guard failed.
TEST_CASE("what could reach beyond the process is never created as it is") {
    const auto schema = catalog::from_text(R"(
        CREATE TABLE queue (id UInt64) ENGINE = Kafka;
        CREATE TABLE bucket (id UInt64) ENGINE = S3(no_such_collection);
        CREATE TABLE page (id UInt64) AS url(no_such_collection);
        CREATE TABLE kept (id UInt64) ENGINE = MergeTree ORDER BY id;
        CREATE MATERIALIZED VIEW consumer TO kept AS SELECT id FROM queue;
        CREATE MATERIALIZED VIEW hourly REFRESH EVERY 1 HOUR TO kept AS SELECT id FROM bucket;
        CREATE DICTIONARY labels (id UInt64, label String) PRIMARY KEY id SOURCE(MYSQL(NAME no_such_collection))
        LAYOUT(FLAT()) LIFETIME(0);
        CREATE VIEW labelled AS SELECT dictGet('labels', 'label', id) AS label FROM kept;
        CREATE VIEW fetched AS SELECT id FROM kept WHERE id IN (SELECT 1 FROM mysql(no_such_collection));
        CREATE VIEW above AS SELECT * FROM fetched;
        CREATE TABLE filed (id UInt64, body String DEFAULT file('no_such_file')) ENGINE = Memory;
        CREATE TABLE paths (path String) ENGINE = Memory;
        CREATE VIEW opened AS SELECT * APPLY (file) FROM paths;
        CREATE VIEW broken AS SELECT * FROM nothing;)");
    embedded::engine db;
    const embedded::twin_report report = create_twins(db, schema);
    CHECK(relations_in(report.stand_ins) ==
          names{"default.queue", "default.bucket", "default.page", "default.labels", "default.filed"});
    CHECK(relations_in(report.left_out) == names{"default.broken", "default.hourly", "default.labelled",
                                                 "default.fetched", "default.above", "default.opened"});
    CHECK_THAT(report.left_out.at(3).reason, harness::contains("it calls `mysql`"));
    CHECK(db.query("SELECT DISTINCT engine FROM system.tables WHERE database = 'default' ORDER BY 1").text() ==
          "MaterializedView\nMemory\nMergeTree\n");
    CHECK(db.query("SELECT max(default_kind) FROM system.columns WHERE table = 'filed'").text() == "\n");
    db.query("INSERT INTO queue VALUES (7)");
    CHECK(db.query("SELECT id FROM kept").text() == "7\n");
}

TEST_CASE("public schemas have twins", "[.long]") {
    const auto folder = harness::shared_path("real");
    if (!folder) return;
    names refused;
    for (const auto& file : std::filesystem::directory_iterator{*folder}) {
        if (file.path().extension() != ".sql") continue;
        INFO(file.path());
        const auto schema = catalog::from_files({file.path()});
        embedded::engine db;
        const embedded::twin_report report = create_twins(db, schema);
        const names left_out = relations_in(report.left_out);
        for (const auto& note : report.left_out)
            if (!schema.at(note.relation).problem()) refused.push_back(note.relation + ": " + note.reason);
        for (const relation_info& info : schema.relations())
            if (std::ranges::count(left_out, info.name()) == 0)
                CHECK_NOTHROW(db.query("SELECT * FROM " + info.name(), "Null"));
        fmt::print("{}: {} relations, {} stand-ins, {} left out\n", file.path().stem().string(),
                   schema.relations().size(), report.stand_ins.size(), left_out.size());
    }
    CAPTURE(refused);
    CHECK(refused.size() == 4);  // a misspelt type, two views over that, and a Merge of logs that are not kept here
}

}  // namespace
}  // namespace twin_tests
