#include <sstream>

#include "harness/property.hpp"
#include "ksql/fixtures.hpp"

namespace ksql_tests {

TEST_CASE("a key column is read from the key, and is not in the value") {
    check_run("CREATE STREAM out AS SELECT id, item, ROWOFFSET o FROM orders",
              R"(["orders", 1, {"id": 9, "item": "a"}, 5], ["orders", null, {}], ["orders", 2, null])",
              R"(["OUT", 1, {"ITEM": "a", "O": 0}, 5], ["OUT", null, {"ITEM": null, "O": 1}], ["OUT", 2, null])");
    check_run("CREATE STREAM out AS SELECT id ROWKEY, AS_VALUE(id) id FROM orders WHERE buyer > 1",
              R"(["orders", 1, {"buyer": 2}], ["orders", 2, {"buyer": 1}], ["orders", 3, null])",
              R"(["OUT", 1, {"ID": 1}])");
}

TEST_CASE("PARTITION BY keys a null value by what the old key gives") {
    check_run("CREATE STREAM out AS SELECT id + 1 k, buyer, item FROM orders PARTITION BY id + 1, buyer",
              R"(["orders", 1, {"buyer": 7}], ["orders", 2, null])",
              R"(["OUT", {"K": 2, "BUYER": 7}, {"ITEM": null}], ["OUT", {"K": 3, "BUYER": null}, null])");
    check_run("CREATE STREAM out AS SELECT id FROM orders PARTITION BY NULL", R"(["orders", 1, {}])",
              R"(["OUT", null, {"ID": 1}])");
}

TEST_CASE("expressions compute as ksqlDB's Java does") {
    const auto [expression, expected] = GENERATE(table<std::string, std::string>({
        {"2147483647 + id", "-2147483648"},
        {"-7 / 2 * 10 + -7 % 2", "-31"},
        {"id / 0", "null"},
        {"price / 0", R"("Infinity")"},
        {"COALESCE(buyer + 1, 5)", "null"},
        {"IFNULL(ABS(buyer), ABS(-5))", "5"},
        {"buyer <> 1", "false"},
        {"buyer NOT BETWEEN 1 AND 2", "true"},
        {"buyer IS DISTINCT FROM id", "true"},
        {"id IN (3, NULL, 1)", "true"},
        {"item LIKE '_%b' AND item NOT LIKE '%c%'", "true"},
        {"LEN(item)", "4"},
        {"SUBSTRING(item, 2, 2) + SUBSTRING(item, -1) + SUBSTRING(item, 0, 2)", R"("😀bä?")"},
        {"TRIM(' a ') || CAST(buyer AS STRING)", R"("a")"},
        {"CAST(price * 1E7 AS STRING)", R"("2.5E7")"},
        {"CAST(price * 1E10 AS INT)", "2147483647"},
        {"CAST(' 12 ' AS BIGINT)", "12"},
        {"CAST(item AS INT)", "null"},
        {"CAST('Y' AS BOOLEAN)", "true"},
        {"CASE WHEN price < 2.5 THEN 'low' WHEN price >= 2.5 THEN 'high' END", R"("high")"},
    }));
    check_run("CREATE STREAM out AS SELECT id, " + expression + " AS x FROM orders",
              R"(["orders", 1, {"item": "ä😀b", "price": 2.5}])", R"(["OUT", 1, {"X": )" + expected + "}]");
}

TEST_CASE("a table's filter sends a tombstone only for a row that was there") {
    check_run("CREATE TABLE out AS SELECT id, age FROM buyers WHERE age > 17",
              R"(["buyers", 1, {"age": 9}], ["buyers", 1, {"age": 20}], ["buyers", null, {"age": 20}],
                 ["buyers", 1, {"age": 9}], ["buyers", 1, null])",
              R"(["OUT", 1, {"AGE": 20}], ["OUT", 1, null])");
    check_run("CREATE TABLE out AS SELECT buyer, COUNT(*) n FROM orders GROUP BY buyer HAVING COUNT(*) = 2",
              R"(["orders", 1, {"buyer": 7}], ["orders", 2, {"buyer": 7}, 9], ["orders", 3, {}],
                 ["orders", 4, {"buyer": 7}, 3], ["orders", 5, {"buyer": 7}])",
              R"(["OUT", 7, {"N": 2}, 9], ["OUT", 7, null, 9])");
}

TEST_CASE("aggregates skip NULL, and take back a table's old rows") {
    check_run(
        "CREATE TABLE out AS SELECT id, MIN(buyer) a, MAX(buyer) b, AVG(buyer) c, EARLIEST_BY_OFFSET(buyer) d, "
        "LATEST_BY_OFFSET(buyer, 2, false)[-1] e FROM orders GROUP BY id HAVING COUNT(*) = 3",
        R"(["orders", 1, {"buyer": 4}], ["orders", 1, {"buyer": 1}], ["orders", 1, {}])",
        R"(["OUT", 1, {"A": 1, "B": 4, "C": 2.5, "D": 4, "E": null}])");
    check_run("CREATE TABLE out AS SELECT city, SUM(age) s FROM buyers GROUP BY city",
              R"(["buyers", 1, {"city": 5, "age": 10}], ["buyers", 1, {"city": 5, "age": 11}],
                 ["buyers", 1, {"city": 6, "age": 11}], ["buyers", 1, null])",
              R"(["OUT", 5, {"S": 10}], ["OUT", 5, {"S": 11}], ["OUT", 5, {"S": 0}], ["OUT", 6, {"S": 11}],
                 ["OUT", 6, {"S": 0}])");
}

TEST_CASE("a stream looks its table up as it stands") {
    check_run("CREATE STREAM out AS SELECT buyer, age FROM orders LEFT JOIN buyers b ON buyer = b.id",
              R"(["buyers", 7, {"age": 30}, 9], ["orders", 1, {"buyer": 7}, 2], ["buyers", 7, null],
                 ["orders", 2, {"buyer": 7}], ["orders", 3, {}], ["orders", 4, null])",
              R"(["OUT", 7, {"AGE": 30}, 2], ["OUT", 7, {"AGE": null}], ["OUT", null, {"AGE": null}])");
}

TEST_CASE("streams join within their window, and GRACE PERIOD holds back what has no partner") {
    const std::string select = "CREATE STREAM out AS SELECT o.id, weight FROM orders o ";
    check_run(select + "JOIN parcels p WITHIN (1 SECOND, 2 SECONDS) ON o.id = p.id",
              R"(["parcels", 1, {"weight": 1}, 3999], ["parcels", 1, {"weight": 2}, 4000], ["orders", 1, {}, 5000],
                 ["parcels", 1, {"weight": 3}, 7000], ["parcels", 1, {"weight": 4}, 7001])",
              R"(["OUT", 1, {"WEIGHT": 2}, 5000], ["OUT", 1, {"WEIGHT": 3}, 7000])");
    const std::string inputs = R"(["orders", 1, {}, 0], ["orders", 2, {}, 1], ["parcels", 1, {"weight": 5}, 2],
                                  ["parcels", 3, {}, 2001], ["parcels", 3, {}, 2002])";
    check_run(select + "LEFT JOIN parcels p WITHIN 1 SECOND ON o.id = p.id", inputs,
              R"(["OUT", 1, {"WEIGHT": null}], ["OUT", 2, {"WEIGHT": null}, 1], ["OUT", 1, {"WEIGHT": 5}, 2])");
    check_run(select + "LEFT JOIN parcels p WITHIN 1 SECOND GRACE PERIOD 1 SECOND ON o.id = p.id", inputs,
              R"(["OUT", 1, {"WEIGHT": 5}, 2], ["OUT", 2, {"WEIGHT": null}, 1])");
}

TEST_CASE("tables join by primary or foreign key") {
    check_run("CREATE TABLE out AS SELECT ROWKEY, age, name FROM buyers b FULL JOIN cities c ON b.id = c.id",
              R"(["cities", 1, {"name": "x"}, 5], ["buyers", 1, {"age": 2}], ["cities", 1, null], ["buyers", 1, null],
                 ["buyers", 1, null])",
              R"(["OUT", 1, {"AGE": null, "NAME": "x"}, 5], ["OUT", 1, {"AGE": 2, "NAME": "x"}, 5],
                 ["OUT", 1, {"AGE": 2, "NAME": null}], ["OUT", 1, null])");
    check_run("CREATE TABLE out AS SELECT b.id, name FROM buyers b JOIN cities c ON city = c.id",
              R"(["buyers", 1, {"city": 5}], ["cities", 5, {"name": "x"}], ["buyers", 2, {"city": 5}],
                 ["buyers", 1, {"city": 6}], ["cities", 5, null])",
              R"(["OUT", 1, {"NAME": "x"}], ["OUT", 2, {"NAME": "x"}], ["OUT", 1, null], ["OUT", 2, null])");
}

TEST_CASE("formats") {
    check_run("CREATE STREAM out WITH (FORMAT='DELIMITED') AS SELECT id, buyer, item, price FROM orders",
              R"(["orders", -1, {"item": "a,\"b", "price": "3"}])", R"(["OUT", "\"-1\"", ",\"a,\"\"b\",3.0"])");
    check_run(
        "CREATE STREAM csv (k STRING KEY, t BIGINT, b BOOLEAN) WITH (KAFKA_TOPIC='csv', VALUE_FORMAT='DELIMITED', "
        "VALUE_DELIMITER='|', TIMESTAMP='t');"
        "CREATE STREAM out WITH (VALUE_FORMAT='JSON', WRAP_SINGLE_VALUE=false) AS SELECT k, b FROM csv",
        R"(["csv", "a", "42|TRUE"], ["csv", "b", "|true"])", R"(["OUT", "a", true, 42])");
}

TEST_CASE("any string survives DELIMITED") {
    const ksql::pipeline there_and_back{shop +
                                        "CREATE STREAM csv WITH (VALUE_FORMAT='DELIMITED') AS SELECT * FROM notes;"
                                        "CREATE STREAM out WITH (VALUE_FORMAT='JSON') AS SELECT * FROM csv;"};
    harness::check_property([&] {
        const auto line =
            *rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::elementOf(std::string{"a,\"\n\r #"})));
        const json value{{"LINE", line}, {"N", *rc::gen::arbitrary<int>()}};
        RC_ASSERT(run(there_and_back, {{"notes", nullptr, value}}).at(0).value.dump() == value.dump());
    });
}

TEST_CASE("a record that cannot be read is refused, and changes nothing") {
    ksql::test_driver driver{
        ksql::pipeline{shop + "CREATE TABLE out AS SELECT id, COUNT(*) n FROM orders GROUP BY id"}};
    CHECK_THROWS_WITH(driver.send({"orders", 1, {{"buyer", "x"}}}), contains("`BUYER` is INT, found `\"x\"`"));
    CHECK_THROWS_WITH(driver.send({"orders", 1, "text"}), contains("expected a JSON object"));
    CHECK_THROWS_WITH(driver.send({"cities", true, nullptr}), contains("CITIES cannot read this JSON key"));
    CHECK_THROWS_WITH(driver.send({"order", 1, nullptr}), contains("did you mean `orders`"));
    CHECK(driver.send({"orders", 1, json::object()}) == records(R"(["OUT", 1, {"N": 1}])"));

    CHECK_THROWS_WITH(
        ksql::test_driver{ksql::pipeline{shop + "CREATE STREAM s WITH (KAFKA_TOPIC='notes') AS SELECT * FROM notes"}},
        contains("`notes` come back"));
}

TEST_CASE("a DELIMITED line with too many fields is refused") {
    ksql::test_driver driver{
        ksql::pipeline{"CREATE STREAM one (a INT) WITH (KAFKA_TOPIC='one', VALUE_FORMAT='DELIMITED');"
                       "CREATE STREAM two (a INT, b INT) WITH (KAFKA_TOPIC='two', VALUE_FORMAT='DELIMITED');"}};
    CHECK_THROWS_WITH(driver.send({"one", nullptr, "1,2,3"}), contains("expected 1 field, found 3"));
    CHECK_THROWS_WITH(driver.send({"two", nullptr, "1,2,3"}), contains("expected 2 fields, found 3"));
}

TEST_CASE("a malformed line is reported with its number") {
    const auto [line, why] = GENERATE(table<std::string, std::string>({
        {R"({"topic": "t", "value": )", "each line must be one JSON record"},
        {"{\"topic\": \"t\", \"value\": 1}\r{\"topic\": \"t\", \"value\": 2}\r", "ends with CR alone"},
        {"\r{\"topic\": \r\r\n", "one JSON record: syntax error"},
        {R"({"topic": "t", "value": 1e999})", "one JSON record: number overflow"},
        {R"([1])", "a record is an object"},
        {R"({"value": 1})", "needs a `topic`"},
        {R"({"topic": "t"})", "needs a `value`"},
        {R"({"topic": "t", "value": 1, "Key": 1})", "no `Key`"},
        {R"({"topic": "t", "value": 1, "timestamp": "now"})", "milliseconds"},
        {std::string(100'000, '['), "nested more than"},
    }));
    std::istringstream file{"\xEF\xBB\xBF{\"topic\": \"t\", \"value\": null}\r\n\r\n" + line};
    CHECK_THROWS_WITH(ksql::for_each_record(file, "in", [](const ksql::record&) {}),
                      contains("in:3:") && contains(why));
}

}  // namespace ksql_tests
