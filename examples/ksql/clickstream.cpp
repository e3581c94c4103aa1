// Where a ksqlDB key goes, and what ClickHouse makes of a topic whose value lacks it.
// clickstream.sql has the same streams for `pushdown ksql`.

#include <fmt/core.h>

#include <pushdown/embedded/engine.hpp>
#include <pushdown/ksql/ksql.hpp>
#include <pushdown/ksql/report.hpp>
#include <pushdown/ksql/test_driver.hpp>
#include <string>
#include <vector>

namespace {

using namespace pushdown;

template <fixed_string Name>
constexpr auto over_clicks(auto ip) {
    return ksql::stream<Name>(ip, column<"USERID", Int32>, column<"REMOTE_USER", String>, column<"TIME", String>,
                              column<"_TIME", Int32>, column<"REQUEST", String>, column<"STATUS", String>,
                              column<"BYTES", String>, column<"REFERRER", String>, column<"AGENT", String>,
                              ksql::with<"KAFKA_TOPIC", "datagen-topic">, ksql::with<"VALUE_FORMAT", "JSON">);
}

// One topic, read twice: without a key column, and with IP as its key.
constexpr auto keyless = over_clicks<"CLICKSTREAM">(column<"IP", String>);
constexpr auto keyed = over_clicks<"CLICKSTREAMWITHKEY">(ksql::key<"IP", String>);

constexpr auto not_found = ksql::ddl<R"(
    CREATE STREAM EventsWithoutKey WITH (KAFKA_TOPIC='404events', VALUE_FORMAT='JSON') AS
    SELECT IP, USERID, _TIME TIME_IN_INT, STATUS, BYTES FROM Clickstream WHERE STATUS = '404' EMIT CHANGES;)",
                                     keyless>;

constexpr auto events = ksql::ddl<R"(
    CREATE STREAM TransformedEvents WITH (KAFKA_TOPIC='events', VALUE_FORMAT='JSON') AS
    SELECT IP, USERID, _TIME TIME_IN_INT, STATUS, BYTES FROM ClickstreamWithKey EMIT CHANGES;)",
                                  keyed>;

// The obvious way to get the key back. It is read at run time, since it would stop the build.
constexpr const char* first_attempt = R"(
    CREATE STREAM TransformedEventsWithKey WITH (KAFKA_TOPIC='events-with-key', VALUE_FORMAT='JSON') AS
    SELECT AS_VALUE(ROWKEY) AS IP, USERID, _TIME TIME_IN_INT, STATUS, BYTES FROM ClickstreamWithKey EMIT CHANGES;)";

constexpr auto events_with_key = ksql::stream<"TRANSFORMEDEVENTSWITHKEY">(
    ksql::from<keyed>.select(ksql::key_in_value<"IP">, col<"USERID">, as<"TIME_IN_INT">(col<"_TIME">), col<"STATUS">,
                             col<"BYTES">),
    ksql::with<"KAFKA_TOPIC", "events-with-key">, ksql::with<"VALUE_FORMAT", "JSON">);

constexpr fixed_string visits_sql =
    "CREATE TABLE visits (IP String, USERID Int32, TIME_IN_INT Int32, STATUS String) "
    "ENGINE = ReplacingMergeTree ORDER BY (IP, TIME_IN_INT)";
constexpr auto visits = ddl<visits_sql>;

static_assert(ksql::value_contains<not_found, "IP">());
static_assert(ksql::keyed_by<events, "IP">());
static_assert(!ksql::feeds<events, visits>());
static_assert(ksql::feeds<events_with_key, visits>());

std::vector<ksql::record> send_three_clicks(const ksql::pipeline& statements) {
    ksql::test_driver driver{statements};
    std::vector<ksql::record> outputs;
    for (const int user : {1, 2, 3}) {
        const std::string ip = fmt::format("192.0.2.{}", user);
        const nlohmann::json click{
            {"ip", ip}, {"userid", user}, {"_time", 100}, {"status", user == 2 ? "404" : "200"}, {"bytes", "512"}};
        std::ranges::move(driver.send({"datagen-topic", ip, click}), std::back_inserter(outputs));
    }
    return outputs;
}

/// Inserts the values of the stream's topic, as the Kafka engine would. Returns whether `feeds` foretold the outcome.
bool load_into_clickhouse(const ksql::source& stream, const std::vector<ksql::record>& records) {
    embedded::engine database;
    database.query(std::string{visits_sql.view()});
    std::string values;
    for (const ksql::record& sent : records)
        if (sent.topic == stream.topic()) values += sent.value.dump() + '\n';
    database.query("INSERT INTO visits FORMAT JSONEachRow\n" + values);

    const verdict predicted = ksql::verdicts::feeds<visits>(stream);
    const std::string rows{database.query("SELECT * FROM visits FINAL ORDER BY IP", "CSV").text()};
    const auto sent = std::ranges::count(values, '\n');
    const auto kept = std::ranges::count(rows, '\n');
    fmt::print("\ntopic {}\nfeeds: {}, {}\nClickHouse kept {} of {} rows:\n{}", stream.topic(),
               to_string(predicted.value()), predicted.reason(), kept, sent, rows);
    return predicted.is_yes() == (kept == sent);
}

}  // namespace

int main() {
    const ksql::pipeline statements = ksql::pipeline_of<keyless, keyed, not_found, events, events_with_key>();
    fmt::print("== Streams\n\n{}", describe(statements));

    try {
        const ksql::pipeline accepted{std::string{keyed.statement()} + first_attempt};
        return 1;
    } catch (const ksql::refused& problem) {
        fmt::print("\n== Refused\n{}\n\n{}\n", first_attempt, problem.cause());
    }

    const std::vector<ksql::record> records = send_three_clicks(statements);
    fmt::print("\n== Records\n\n{}", describe(records));

    fmt::print("\n== Into ClickHouse\n\n{}\n", visits_sql.view());
    return load_into_clickhouse(events, records) && load_into_clickhouse(events_with_key, records) ? 0 : 1;
}
