// `feeds` against a real ClickHouse, which is given the test driver's values as its Kafka engine would be.
#include "harness/catch.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/ksql/ksql.hpp"
#include "pushdown/ksql/test_driver.hpp"

namespace bridge_tests {

using namespace pushdown;
using harness::contains;
using nlohmann::json;

inline constexpr fixed_string visits_sql =
    "CREATE TABLE visits (IP String, USERID Int64, loaded DateTime DEFAULT now(), twice Int64 MATERIALIZED USERID * 2) "
    "ENGINE = ReplacingMergeTree ORDER BY IP";
inline constexpr auto visits = ddl<visits_sql>;

inline constexpr auto clicks =
    ksql::ddl<"CREATE STREAM clicks (ip STRING KEY, userid INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON')">;
inline constexpr auto plain = ksql::stream<"PLAIN">(ksql::from<clicks>);
inline constexpr auto copied =
    ksql::stream<"COPIED">(ksql::from<clicks>.select(ksql::key_in_value<"IP">, col<"USERID">));
inline constexpr auto lowered =
    ksql::ddl<"CREATE STREAM lowered AS SELECT ip k, AS_VALUE(ip) `ip`, userid FROM clicks", clicks>;

static_assert(ksql::feeds<copied, visits>());
static_assert(!ksql::feeds<plain, visits>());
static_assert(!ksql::feeds<lowered, visits>());

template <const ksql::source& Stream>
std::string rows_from(const std::string& settings = "") {
    embedded::engine database;
    database.query(std::string{visits_sql.view()});
    ksql::test_driver driver{ksql::pipeline_of<Stream>()};
    std::string insert = "INSERT INTO visits " + settings + " FORMAT JSONEachRow\n";
    for (const int user : {1, 2, 3})
        insert += driver.send({"clicks", "ip" + std::to_string(user), {{"userid", user}}}).at(0).value.dump() + '\n';
    database.query(insert);
    return std::string{database.query("SELECT IP, USERID FROM visits FINAL ORDER BY IP", "CSV").text()};
}

TEST_CASE("rows are lost without the key in the value, and all there with it") {
    const std::string all_rows = "\"ip1\",1\n\"ip2\",2\n\"ip3\",3\n";
    CHECK(rows_from<plain>() == "\"\",3\n");
    CHECK(rows_from<copied>() == all_rows);
    CHECK(ksql::verdicts::feeds<visits>(plain).reason() ==
          "`IP` is only in the key of PLAIN, so visits gets its default and folds different rows into one; "
          "select `IP AS ROWKEY, AS_VALUE(IP) AS IP`");

    CHECK(rows_from<lowered>("SETTINGS input_format_column_name_matching_mode = 'match_case'") == "\"\",3\n");
    CHECK(rows_from<lowered>() == all_rows);
    CHECK(ksql::verdicts::feeds<visits>(lowered).reason().ends_with("ignores letter case matches; select it AS IP"));
}

TEST_CASE("feeds names what else keeps a column from arriving") {
    const auto judged = [](const std::string& columns, const std::string& properties = "FORMAT='JSON'") {
        const ksql::pipeline read{"CREATE STREAM s (" + columns + ") WITH (KAFKA_TOPIC='s', " + properties + ")"};
        const verdict found = ksql::verdicts::feeds<visits>(read["S"]);
        return std::string{to_string(found.value())} + ": " + std::string{found.reason()};
    };
    CHECK_THAT(judged("ip STRING, userid BIGINT, more INT"), contains("yes: "));
    CHECK_THAT(judged("ip STRING"), contains("no: `USERID` is not in the value of S"));
    CHECK_THAT(judged("ip STRING, userid DOUBLE"), contains("no: `USERID` is DOUBLE in S and Int64 in visits"));
    CHECK_THAT(judged("ip STRING, userid STRING"), contains("unknown: `USERID` is STRING"));
    CHECK_THAT(judged("ip STRING, userid INT, loaded INT KEY"), contains("no: `loaded` is only in the key"));
    CHECK_THAT(judged("ip STRING", "FORMAT='JSON', WRAP_SINGLE_VALUE=false"),
               contains("no: the value of S is no object"));
    CHECK_THAT(judged("ip STRING, userid INT", "FORMAT='DELIMITED'"), contains("unknown: "));
}

TEST_CASE("feeds is yes for a table of a catalog only if the engine keeps every row") {
    const auto [columns, expected, rows] = GENERATE(Catch::Generators::table<std::string, answer, std::string>({
        {"id Int32 DEFAULT USERID, USERID Int32) ENGINE = MergeTree", answer::yes, "2"},
        {"id Int32 MATERIALIZED USERID, USERID Int32) ENGINE = ReplacingMergeTree", answer::yes, "2"},
        {"id Int32, USERID Int32) ENGINE = ReplacingMergeTree", answer::no, "1"},
        {"id Int32 DEFAULT 0, USERID Int32) ENGINE = ReplacingMergeTree", answer::unknown, "1"},
        {"id Int32 MATERIALIZED USERID, USERID Int32 EPHEMERAL, IP String) ENGINE = ReplacingMergeTree",
         answer::unknown, "1"},
    }));
    const std::string created = "CREATE TABLE t (" + columns + " ORDER BY id";
    INFO(created);
    CHECK(ksql::verdicts::feeds(copied, catalog::from_text(created).at("t")).value() == expected);

    embedded::engine database;
    database.query(created);
    database.query(R"(INSERT INTO t FORMAT JSONEachRow {"IP": "a", "USERID": 1} {"IP": "b", "USERID": 2})");
    database.query("OPTIMIZE TABLE t FINAL");
    CHECK(database.query("SELECT count() FROM t").text() == rows + '\n');
}

/// What JSONEachRow makes of a value in a column of this type.
std::string read_as(embedded::engine& database, const std::string& type, const std::string& value) {
    return database.query("SELECT toString(x) FROM format(JSONEachRow, $$x " + type + "$$, $${\"x\":" + value + "}$$)")
        .text();
}

TEST_CASE("a type is compatible only if the engine reads its values unchanged") {
    const std::pair<detail::type, json> samples[] = {
        {detail::types::boolean, {true, false}},
        {detail::types::int32, {7, 16777217, INT32_MAX, INT32_MIN}},
        {detail::types::int64, {7, 9007199254740993, INT64_MIN}},
        {detail::types::float64, {1.0, 0.1, 16777217.5}},
        {detail::types::int64.array(), {json::array({7}), json::array({5000000000})}}};
    const std::string targets[] = {"Bool",
                                   "UInt8",
                                   "Int16",
                                   "Int32",
                                   "UInt32",
                                   "Nullable(Int64)",
                                   "UInt64",
                                   "Int128",
                                   "Float32",
                                   "Float64",
                                   "String",
                                   "FixedString(9)",
                                   "Decimal(38, 2)",
                                   "Array(Int32)",
                                   "Array(Int64)",
                                   "Tuple(a Int8, b Int8)",
                                   "Map(String, Int64)"};
    embedded::engine database;
    const auto read_back = [&](const std::string& target, const json& sent) -> std::optional<json> {
        try {
            return json::parse(read_as(database, target, sent.dump()));
        } catch (const embedded::error&) {
            return std::nullopt;
        }
    };
    // As text, since JSON compares an integer with a double after rounding it.
    const auto spelled = [](const json& held) {
        const std::string chars = held.is_boolean() ? std::to_string(int{held.get<bool>()}) : held.dump();
        return chars.ends_with(".0") ? chars.substr(0, chars.size() - 2) : chars;
    };

    for (const auto& [from, sent_values] : samples) {
        for (const std::string& target : targets) {
            detail::text_store store;
            detail::failure problem;
            const answer predicted = ksql::detail::arrives_as(from, detail::parse_type(target, store, problem));
            if (predicted == answer::unknown) continue;
            int unchanged = 0;
            int changed = 0;
            for (const json& sent : sent_values)
                if (const auto read = read_back(target, sent))
                    ++(spelled(*read) == spelled(sent) ? unchanged : changed);
            INFO(sent_values << " into " << target);
            if (predicted == answer::yes)
                CHECK((changed == 0 && unchanged > 0));
            else
                CHECK(unchanged < std::ssize(sent_values));
        }
    }
}

TEST_CASE("strings and numbers arrive as the times and identifiers that they spell") {
    embedded::engine database;
    const std::tuple<detail::type, std::string, std::string, std::string> cases[] = {
        {detail::types::int32, "86400", "DateTime('UTC')", "1970-01-02 00:00:00"},
        {detail::types::int64, "86400001", "DateTime64(3, 'UTC')", "1970-01-02 00:00:00.001"},
        {detail::types::string, R"("2024-01-02")", "Date", "2024-01-02"},
        {detail::types::string, R"("192.0.2.1")", "IPv4", "192.0.2.1"},
        {detail::types::string, R"("a")", "Enum8('a' = 1)", "a"}};
    for (const auto& [from, sent, target, expected] : cases) {
        detail::text_store store;
        detail::failure problem;
        CHECK(ksql::detail::arrives_as(from, detail::parse_type(target, store, problem)) == answer::yes);
        CHECK(read_as(database, target, sent) == expected + '\n');
    }
    CHECK(ksql::detail::arrives_as(detail::types::int64, detail::types::datetime) == answer::unknown);
}

}  // namespace bridge_tests
