// Uses each public header, without pushdown::compiled. `run` builds it on each toolchain.
#include <pushdown/blocks.hpp>
#include <pushdown/catalog.hpp>
#include <pushdown/catch2.hpp>
#include <pushdown/check.hpp>
#include <pushdown/client/transport.hpp>
#include <pushdown/codegen.hpp>
#include <pushdown/contracts.hpp>
#include <pushdown/dynamic.hpp>
#include <pushdown/embedded/drift.hpp>
#include <pushdown/embedded/fetch.hpp>
#include <pushdown/embedded/script.hpp>
#include <pushdown/embedded/twins.hpp>
#include <pushdown/format.hpp>
#include <pushdown/insert.hpp>
#include <pushdown/ksql/ksql.hpp>
#include <pushdown/ksql/push_filters.hpp>
#include <pushdown/ksql/report.hpp>
#include <pushdown/ksql/test_driver.hpp>
#include <pushdown/lint/contract_files.hpp>
#include <pushdown/lint/diff_formats.hpp>
#include <pushdown/pushdown.hpp>
#include <pushdown/queues/executor.hpp>
#include <pushdown/queues/queues.hpp>
#include <pushdown/queues/routing.hpp>
#include <pushdown/queues/workloads.hpp>
#include <pushdown/report/dot.hpp>
#include <pushdown/report/explain.hpp>
#include <pushdown/report/json.hpp>
#include <pushdown/tune/audit_page.hpp>
#include <pushdown/tune/calibrate.hpp>
#include <pushdown/tune/tune.hpp>
#include <pushdown/upgrade.hpp>
#include <pushdown/version.hpp>
#include <pushdown/versions/probes.hpp>
#include <pushdown/versions/version_text.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

#ifndef WITHOUT_CURL_AND_TOML
#include <pushdown/http/client.hpp>
#include <pushdown/lint/config.hpp>
#endif

static_assert(PUSHDOWN_VERSION >= 200);

using namespace pushdown;

namespace {

void expect(bool holds, std::string_view what) {
    if (!holds) throw std::runtime_error{fmt::format("this does not hold: {}", what)};
}

void expect_in(std::string_view whole, std::string_view part) {
    expect(whole.find(part) != std::string_view::npos, fmt::format("`{}` is in `{}`", part, whole));
}

constexpr auto orders = table<"orders">(column<"day", Date>, column<"id", UInt64>, column<"cents", Int64>)
                            .engine(replacing_merge_tree())
                            .partition_by(toYYYYMM(col<"day">))
                            .order_by(col<"day">, col<"id">);
constexpr auto aged =
    ddl<"CREATE VIEW aged AS SELECT cents, dateDiff('day', day, toDate('2026-06-29')) AS age FROM orders FINAL",
        orders>;
constexpr auto recent = from<aged>.where(col<"age"> < lit<3>);
constexpr auto page =
    sql<"SELECT id, total FROM orders LEFT JOIN (SELECT day, sum(cents) AS total FROM orders FINAL "
        "GROUP BY day) AS days USING day ORDER BY cents LIMIT 5",
        orders>;
constexpr std::chrono::sys_days last_day = std::chrono::year{2026} / 6 / 28;

static_assert(!prunes_partitions(recent));
static_assert(prunes_partitions(rewrite(recent)));
static_assert(!exposes_key<aged, "cents">());

struct sale {
    BOOST_HANA_DEFINE_STRUCT(sale, (std::uint64_t, id), (std::int64_t, cents));
};

void use_the_typed_side(embedded::engine& db) {
    const auto one_day = from<orders>.select(col<"id">, col<"cents">).where(col<"day"> == last_day);
    static_assert(uses_primary_key<on<orders>>(one_day));
    expect_in(fmt::format("{}", one_day), "2026-06-28");
    expect_in(to_query_string(to_statement(one_day)), "param_p1=2026-06-28");
    expect(embedded::fetch<sale>(db, one_day).to_vector().at(0).cents == 20, "a struct is read");
    expect(embedded::fetch(db, rewrite(recent)).to_vector().at(0).get<"age">() == 1, "a row is read");
    expect(db.explain(to_statement(one_day)).at(0).parts == embedded::selection{1, 2}, "one part of two is read");
    expect(drift(relations<aged>, embedded::live_tables(db)).empty(), "nothing has drifted");
    expect(matchers::prunes_partitions().match(one_day), "the matcher matches");
}

/// Each compiler spells the names of members and enumerators in its own way.
void use_plain_structs(embedded::engine& db) {
    static constexpr auto alarms =
        ddl<"CREATE TABLE alarms (level Enum8('low' = 1, 'high' = 2), cost Nullable(Decimal(9, 2))) ENGINE = Memory">;
    enum class urgency { low = 1, high = 2 };
    struct alarm {
        std::optional<scalars::decimal<9, 2>> cost;
        urgency level;
    };
    db.query(to_ddl<alarms>());
    insert<alarms>(db, {alarm{scalars::decimal<9, 2>{"1.50"}, urgency::high}});
    const alarm read = fetch<alarm>(db, from<alarms>).to_vector().at(0);
    expect(fmt::format("{}", read.cost.value_or(scalars::decimal<9, 2>{})) == "1.5", "a plain struct comes back");
    expect(detail::names_in_signature(detail::codec<urgency>::type.enumerators.signature)[130] == "high",
           "an enumerator has its name");
    db.query("DROP TABLE alarms");
}

void use_the_run_time_side(const catalog& schema) {
    const query written = schema.parse(sql_text<decltype(recent)>);
    expect(to_sql(rewrite(written)) == sql_text<decltype(rewrite(recent))>, "both ways in rewrite alike");
    expect_in(sql_text<decltype(rewrite(page))>, "WITH TIES");
    expect_in(fmt::format("{}", explain(written)), "no index");
    expect_in(to_dot(explain(written)), "digraph");
    expect_in(to_json(schema), "toYYYYMM(day)");
    expect_in(generate_header(schema).text, "all_relations");
    const source_text contracts{"contracts.sql", "-- expect: final_once\nSELECT * FROM aged;"};
    expect(check_contracts(schema, contracts).at(0).result.is_yes(), "the contract holds");
    const query built = dynamic::from("orders").where(dynamic::col("day") >= last_day).build(schema);
    expect(verdicts::prunes_partitions(built).is_yes(), "the built query prunes");
}

constexpr calibration later = read_calibration(
    R"({"format": "pushdown-profile", "format_version": 1, "server_version": "29.1", "behaviours": {"filters_merge": true}})");
static_assert(detail::on_rewrite_targets(detail::behaviours::filters_merge, data_of(profile{later})) == answer::yes);

void use_the_server_side(embedded::engine& db) {
    const server_snapshot server{db};
    const query written = server.schema().parse(sql_text<decltype(recent)>);
    expect_in(to_text(tune(db, written, server.assumed())), "rewritten");
    expect_in(to_html(audit(db)), "query_log");
    expect(read_calibration(calibrate(db)).version == db.version(), "the engine is calibrated");
}

void use_queues(embedded::engine& db) {
    using namespace queues;
    static constexpr queue web{"web", {.memory = 1_GiB, .concurrency = 2}, to_all};
    static_assert(by_pruning{"web", "batch"}.queue_for<decltype(recent)>() == "batch");
    controller gate{node{2_GiB, web}};
    executor enforcer{gate, db};
    session app{enforcer, {.user = "app"}};
    expect_in(app.query("SHOW RESOURCE QUEUES").text(), "web");
    expect(app.query("SELECT count() FROM orders").text() == "2\n", "a query is admitted");
}

constexpr auto clicks = ksql::stream<"CLICKS">(ksql::key<"IP", String>, column<"STATUS", String>,
                                               ksql::with<"KAFKA_TOPIC", "clicks">, ksql::with<"VALUE_FORMAT", "JSON">);
constexpr auto errors = ksql::ddl<"CREATE STREAM errors AS SELECT ip, status FROM clicks WHERE status = '404'", clicks>;
static_assert(ksql::keyed_by<errors, "IP">());

void use_ksql() {
    double real = 0;
    expect(detail::read_number("-1.5e+2", real) && real == -150 && !detail::read_number("0x10", real),
           "a double is read");
    ksql::test_driver driver{push_filters(ksql::pipeline_of<errors>(), {"ERRORS"})};
    expect_in(ksql::describe(driver.send({.topic = "clicks", .key = "a", .value = {{"status", "404"}}})), "404");
}

}  // namespace

/// Compiled, but not run: Catch2 3 is a library that is built for one standard library only.
inline void use_catch2() { CHECK_THAT(recent, !matchers::prunes_partitions().on("orders")); }

int main() try {
    const std::string definitions = to_ddl<orders>() + ";\n" + to_ddl<aged>() + ";\n";
    embedded::engine db;
    for (const auto& definition : embedded::statements(definitions)) db.query(definition.sql);
    db.query("INSERT INTO orders VALUES ('2026-05-01', 1, 10), ('2026-06-28', 2, 20)");

    use_the_typed_side(db);
    use_plain_structs(db);
    use_the_run_time_side(catalog::from_text(definitions));
    use_the_server_side(db);
    use_queues(db);
    use_ksql();
    fmt::print("pushdown {} works with C++ {} and fmt {}\n", PUSHDOWN_VERSION_STRING, __cplusplus, FMT_VERSION);
} catch (const std::exception& failed) {
    fmt::print(stderr, "{}\n", failed.what());
    return 1;
}
