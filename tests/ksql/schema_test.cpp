#include "ksql/fixtures.hpp"

namespace ksql_tests {

TEST_CASE("declarations put keys first and fold bare names") {
    const std::string on = " WITH (KAFKA_TOPIC='t', FORMAT='JSON');";
    CHECK(schema_of("CREATE STREAM s (time VARCHAR, `b c` INTEGER KEY, bytes ARRAY<BIGINT>, \"Key\" BOOLEAN)" + on) ==
          "`b c` INT KEY, TIME STRING, BYTES ARRAY<BIGINT>, `Key` BOOLEAN");
    CHECK(schema_of("SET 'auto.offset.reset'='earliest'; CREATE STREAM IF NOT EXISTS cities (x INT)" + on) ==
          "ID INT KEY, NAME STRING");

    check_refused("CREATE TABLE t (a INT)" + on, refusal::key_missing, "`PRIMARY KEY`");
    check_refused("CREATE TABLE t (a INT KEY)" + on, refusal::wrong_kind, "`PRIMARY KEY`");
    check_refused("CREATE STREAM s (a INT PRIMARY KEY)" + on, refusal::wrong_kind, "with `KEY`");
    check_refused("CREATE STREAM s (a INT KEY, A INT)" + on, refusal::duplicate_name, "`A`");
    check_refused("CREATE STREAM s (rowtime BIGINT)" + on, refusal::reserved_name, "`ROWTIME`");
    check_refused("CREATE STREAM s (size INT)" + on, refusal::syntax, "backquotes");
    check_refused("CREATE STREAM orders (a INT)" + on, refusal::duplicate_name, "exists already");
    check_refused("CREATE STREAM `a.b` (a INT)" + on, refusal::syntax, "cannot be called `a.b`");
    check_refused("CREATE STREAM s AS SELECT * FROM orders `o o`", refusal::syntax, "cannot be called `o o`");
    check_refused("CREATE OR REPLACE SOURCE STREAM s (a INT)" + on, refusal::wrong_kind, "drop `OR REPLACE`");
}

TEST_CASE("WITH must name a topic and formats that hold the columns") {
    const auto with = [](const std::string& columns, const std::string& properties) {
        return "CREATE STREAM s (" + columns + ") WITH (KAFKA_TOPIC='t', " + properties + ");";
    };
    check_refused("CREATE STREAM s (a INT) WITH (FORMAT='JSON');", refusal::property, "KAFKA_TOPIC");
    check_refused(with("a INT", "KEY_FORMAT='JSON'"), refusal::property, "VALUE_FORMAT");
    check_refused(with("a INT", "FORMAT='JSON', KEY_FORMAT='JSON'"), refusal::property, "both formats");
    check_refused(with("a INT", "VALUE_FROMAT='JSON'"), refusal::property, "did you mean `VALUE_FORMAT`");
    check_refused(with("a INT", "FORMAT='JSON', KEY='a'"), refusal::property, "mark the column itself `KEY`");
    check_refused(with("a INT KEY, b INT KEY", "VALUE_FORMAT='JSON'"), refusal::format, "set `KEY_FORMAT='JSON'`");
    check_refused(with("a BOOLEAN KEY", "VALUE_FORMAT='JSON'"), refusal::format, "BOOLEAN column `A`");
    check_refused(with("a ARRAY<INT>", "FORMAT='DELIMITED'"), refusal::format, "set `VALUE_FORMAT='JSON'`");
    check_refused(with("a INT, b INT", "FORMAT='JSON', WRAP_SINGLE_VALUE=false"), refusal::property, "exactly one");
    check_refused(with("a INT", "FORMAT='JSON', PARTITIONS=-1"), refusal::property, "a positive number");
    check_refused(with("a INT", "FORMAT='JSON', TIMESTAMP='a'"), refusal::types, "BIGINT");
    check_refused(with("a INT", "FORMAT='KAFKA'") + "CREATE TABLE t AS SELECT a, COUNT(*) FROM s GROUP BY a;",
                  refusal::format, "cannot be grouped");

    const ksql::pipeline inherited{shop +
                                   "CREATE STREAM a AS SELECT * FROM orders PARTITION BY NULL;"
                                   "CREATE STREAM b AS SELECT * FROM a PARTITION BY id;"};
    CHECK(inherited["A"].key_format() == "NONE");
    CHECK(inherited["B"].key_format() == "KAFKA");
    CHECK(inherited["B"].topic() == "B");
    CHECK_THROWS_WITH(inherited["order"], contains("did you mean `ORDERS`"));
}

TEST_CASE("a projection selects each key once, and keeps a value") {
    const std::string as = "CREATE STREAM s AS SELECT ";
    CHECK(schema_of(as + "item, id AS k, id + 1, AS_VALUE(id) id, ABS(buyer) FROM orders EMIT CHANGES") ==
          "K INT KEY, ITEM STRING, KSQL_COL_0 INT, ID INT, KSQL_COL_1 INT");
    CHECK(schema_of(as + "id, 1 FROM orders; CREATE STREAM t AS SELECT *, 2 FROM s") ==
          "ID INT KEY, KSQL_COL_0 INT, KSQL_COL_1 INT");
    CHECK(schema_of(as + "id, ROWTIME `rowtime` FROM orders") == "ID INT KEY, `rowtime` BIGINT");

    check_refused(as + "item FROM orders", refusal::key_missing, "add `ID` to the SELECT list");
    check_refused(as + "AS_VALUE(id) AS id FROM orders", refusal::key_missing, "add `ID AS ROWKEY`");
    check_refused(as + "id, id AS copy, item FROM orders", refusal::key_repeated, "`AS_VALUE(ID) AS COPY`");
    check_refused(as + "id FROM orders", refusal::no_value_columns, "`ID AS ROWKEY, AS_VALUE(ID) AS ID`");
    check_refused(as + "id, AS_VALUE(id) AS id FROM orders", refusal::duplicate_name,
                  "`ID AS ROWKEY, AS_VALUE(ID) AS ID`");
    check_refused(as + "AS_VALUE(ROWKEY) AS id FROM orders", refusal::unknown_name,
                  "`ID AS ROWKEY, AS_VALUE(ID) AS ID`");
    check_refused(as + "id, ROWTIME FROM orders", refusal::reserved_name, "give it an alias");
    check_refused(as + "id, itme FROM orders", refusal::unknown_name, "did you mean `ITEM`");
    check_refused(as + "id, NULL FROM orders", refusal::types, "CAST(NULL AS STRING)");
    check_refused(as + "* FROM buyers", refusal::wrong_kind, "write `CREATE TABLE`");
    check_refused(as + "* FROM orders WHERE buyer", refusal::types, "needs a BOOLEAN");
    check_refused(as + "* FROM orders WHERE item = 1", refusal::types, "(STRING, INT)");
    check_refused(as + "* FROM orders WHERE item = NULL", refusal::types, "IS NULL");
    check_refused(as + "* FROM orders WHERE buyer == 1", refusal::syntax, "no `==`");
    check_refused(as + "* FROM orders WHERE buyer = 0x10", refusal::syntax, "decimal digits");
}

TEST_CASE("PARTITION BY and GROUP BY make the key, in their own order") {
    const std::string stream = "CREATE STREAM s AS SELECT ";
    const std::string table = "CREATE TABLE t AS SELECT ";
    CHECK(schema_of(stream + "* FROM orders PARTITION BY item, ABS(buyer)") ==
          "ITEM STRING KEY, KSQL_COL_0 INT KEY, BUYER INT, PRICE DOUBLE, ID INT");
    CHECK(schema_of(table + "COUNT(*) n, buyer, LEN(item) l, LATEST_BY_OFFSET(price, 2) p FROM orders "
                            "GROUP BY (LEN(item), buyer)") == "L INT KEY, BUYER INT KEY, N BIGINT, P ARRAY<DOUBLE>");

    check_refused(stream + "id, item FROM orders PARTITION BY buyer", refusal::key_missing,
                  "partitioned by: add `BUYER`");
    check_refused(stream + "id, buyer b FROM orders PARTITION BY b", refusal::unknown_name, "repeat its expression");
    check_refused(stream + "* FROM orders PARTITION BY NULL, id", refusal::partitioning, "alone");
    check_refused(stream + "* FROM orders PARTITION BY ()", refusal::partitioning, "at least one");
    check_refused(table + "* FROM buyers PARTITION BY city", refusal::partitioning, "streams only");
    check_refused(table + "COUNT(*) FROM orders GROUP BY id, item", refusal::key_missing, "`ID` and `ITEM`");
    check_refused(table + "id, COUNT(*) FROM orders GROUP BY id, id", refusal::grouping, "twice");
    check_refused(table + "id, item, COUNT(*) FROM orders GROUP BY id", refusal::grouping, "`ITEM` is neither");
    check_refused(table + "id, 1 FROM orders GROUP BY id", refusal::grouping, "needs an aggregate");
    check_refused(table + "COUNT(*) FROM orders", refusal::grouping, "needs GROUP BY");
    check_refused(table + "id, SUM(COUNT(*)) FROM orders GROUP BY id", refusal::grouping, "another aggregate");
    check_refused(table + "COUNT(*) FROM orders GROUP BY SUM(id)", refusal::grouping, "in GROUP BY");
    check_refused(table + "city, MAX(age) FROM buyers GROUP BY city", refusal::grouping, "cannot aggregate a table");
}

TEST_CASE("a join's key is the first selected column of its equality, or made up") {
    const std::string stream = "CREATE STREAM s AS SELECT ";
    const std::string both = " FROM orders o JOIN parcels p WITHIN 1 HOUR ON ";
    CHECK(schema_of(stream + "p.id, o.id, weight" + both + "p.id = o.id") == "O_ID INT KEY, P_ID INT, WEIGHT INT");
    CHECK(schema_of(stream + "p.*, item" + both + "o.id = p.id") == "P_ID INT KEY, P_WEIGHT INT, ITEM STRING");
    CHECK(schema_of(stream + "ROWKEY, item" + both + "-o.id = -p.id") == "ROWKEY INT KEY, ITEM STRING");
    CHECK(schema_of("CREATE TABLE c AS SELECT id ROWKEY, name FROM cities;"
                    "CREATE TABLE t AS SELECT * FROM buyers b FULL JOIN c ON id = c.ROWKEY") ==
          "ROWKEY_1 INT KEY, B_ID INT, B_CITY INT, B_AGE INT, C_ROWKEY INT, C_NAME STRING");
    CHECK(schema_of("CREATE TABLE t AS SELECT c.id, b.id FROM buyers b JOIN cities c ON city = c.id") ==
          "B_ID INT KEY, C_ID INT");

    check_refused(stream + "item" + both + "o.id = p.id", refusal::key_missing, "`O.ID` or `P.ID`");
    check_refused(stream + "o.*" + both + "-o.id = -p.id", refusal::key_missing, "add `ROWKEY`");
    check_refused(stream + "*" + both + "-o.id = -p.id WHERE ROWKEY > 1", refusal::unknown_name, "made up by the join");
    check_refused(stream + "*" + both + "-o.id = -p.id PARTITION BY ROWKEY", refusal::unknown_name, "made up");
    check_refused("CREATE TABLE t AS SELECT item, SUM(ROWKEY)" + both + "-o.id = -p.id GROUP BY item",
                  refusal::unknown_name, "made up by the join");
    check_refused(stream + "id" + both + "o.id = p.id", refusal::ambiguous_name, "`O.ID` or `P.ID`");
    check_refused(stream + "*" + both + "o.id = p.id AND weight = 1", refusal::join_condition, "one equality");
    check_refused(stream + "*" + both + "o.id = 1", refusal::join_condition, "exactly one source");
    check_refused(stream + "*" + both + "o.id = buyer", refusal::join_condition, "compare O with P");
    check_refused(stream + "*" + both + "item = p.id", refusal::join_condition, "`CAST(O.ITEM AS INT)`");
    check_refused(stream + "*" + both + "price = p.id", refusal::join_condition, "`CAST(P.ID AS DOUBLE)`");
    check_refused(stream + "* FROM orders o JOIN buyers b ON price = b.id", refusal::join_condition,
                  "`CAST(O.PRICE AS INT)`");
    check_refused(stream + "* FROM orders o JOIN parcels p ON o.id = p.id", refusal::join_window, "needs a window");
    check_refused(stream + "* FROM orders JOIN buyers b WITHIN 1 DAY ON buyer = b.id", refusal::join_window, "drop");
    check_refused(stream + "* FROM orders JOIN buyers ON buyer = age", refusal::join_condition, "write `BUYERS.ID`");
    check_refused(stream + "* FROM orders RIGHT JOIN buyers b ON buyer = b.id", refusal::join_type,
                  "only JOIN and LEFT");
    check_refused(stream + "* FROM buyers b JOIN orders ON buyer = b.id", refusal::join_type, "put ORDERS first");
    check_refused(stream + "itme FROM buyers b JOIN orders ON buyer = b.id", refusal::unknown_name, "`ITEM`");
    check_refused(stream + "* FROM orders a JOIN orders b ON a.id = b.id", refusal::join_type, "itself");
    check_refused(
        "CREATE STREAM a WITH (PARTITIONS=2) AS SELECT * FROM orders;"
        "CREATE TABLE b WITH (PARTITIONS=3) AS SELECT * FROM buyers;" +
            stream + "* FROM a JOIN b ON a.id = b.id",
        refusal::join_partitions, "A has 2 partitions and B has 3");
}

TEST_CASE("what is outside the subset is refused by name") {
    const std::string as = "CREATE STREAM s AS SELECT ";
    const auto check = [](const std::string& sql, const std::string& name) {
        check_refused(sql, refusal::unsupported, name);
    };
    check("CREATE TABLE t AS SELECT id, COUNT(*) FROM orders WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY id", "WINDOW");
    check("CREATE STREAM s WITH (VALUE_FORMAT='Avro') AS SELECT * FROM orders", "Avro");
    check("CREATE STREAM s (a STRUCT<b INT>)", "STRUCT");
    check("INSERT INTO orders SELECT * FROM orders", "INSERT");
    check(as + "id, GEO_DISTANCE(1, 2, 3, 4) FROM orders", "GEO_DISTANCE");
    check(as + "id, buyer * 1.5 FROM orders", "DECIMAL");
    check(as + "* FROM orders WHERE ROWTIME > '2024-01-01'", "ROWTIME");
    check(as + "* FROM orders o JOIN buyers b ON buyer = b.id JOIN cities c ON city = c.id", "three sources");

    std::string wide = as + "id";
    for (int i = 0; i < 2000; ++i) wide += ", 1";
    check(wide + " FROM orders", "more than 2000");
    check_refused(as + std::string(500, '('), refusal::syntax, "nested more than");
}

TEST_CASE("statements print so that they read back the same") {
    const std::string query =
        "CREATE STREAM `a-b` WITH (KAFKA_TOPIC='it''s', RETENTION_MS=-1) AS SELECT O.ID AS `SELECT`, "
        "'x''; --\\' AS `a``b`, "
        "O.BUYER - (1 - -2) * -(-3) AS N, CASE WHEN NOT (O.BUYER IN (1, 2)) THEN 1.5E0 ELSE NULL END AS C "
        "FROM ORDERS O LEFT JOIN PARCELS WITHIN (90 SECONDS, 1 DAY) GRACE PERIOD 0 DAYS ON PARCELS.ID = O.ID "
        "WHERE (O.PRICE > 0.5 OR O.ITEM IS NULL) AND (O.ID = 1) = TRUE EMIT CHANGES;";
    CHECK(ksql::pipeline{shop + query}["a-b"].statement() == query);
    CHECK(ksql::pipeline{shop}["CITIES"].statement() ==
          "CREATE TABLE CITIES (ID INT PRIMARY KEY, NAME STRING) WITH (KAFKA_TOPIC='cities', FORMAT='JSON');");
}

TEST_CASE("a script cut short anywhere is read or refused") {
    const std::string sql =
        "CREATE TABLE t WITH (PARTITIONS=1) AS SELECT o.id, CAST(SUM(weight) AS DOUBLE) x FROM orders o FULL JOIN "
        "parcels p WITHIN (1 DAY, 2 DAYS) ON o.id = p.id WHERE item NOT LIKE 'a%' GROUP BY o.id HAVING COUNT(*) > 1";
    int refusals = 0;
    for (std::size_t length = 1; length < sql.size(); ++length) {
        try {
            schema_of(sql.substr(0, length));
        } catch (const ksql::refused& problem) {
            refusals += static_cast<int>(problem.where().line == 7);
        }
    }
    CHECK(refusals == std::ssize(sql) - 3);  // it is also complete after `GROUP BY o.id`, and after the space
}

}  // namespace ksql_tests
