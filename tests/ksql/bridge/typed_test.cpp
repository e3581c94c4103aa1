#include "harness/catch.hpp"
#include "pushdown/ksql/ksql.hpp"

namespace typed_tests {

using namespace pushdown;

inline constexpr auto json_format = ksql::with<"FORMAT", "JSON">;

inline constexpr auto orders =
    ksql::stream<"ORDERS">(column<"BUYER", Int32>, ksql::key<"ID", Int32>, column<"Item", String>,
                           column<"SIZES", Array<Float64>>, ksql::with<"KAFKA_TOPIC", "it's">, json_format);
inline constexpr auto buyers = ksql::table<"BUYERS">(ksql::key<"ID", Int32>, column<"AGE", Int64>, json_format,
                                                     ksql::with<"KAFKA_TOPIC", "b">, ksql::with<"PARTITIONS", 2>);
inline constexpr auto parcels =
    ksql::ddl<"create stream parcels (id int key, kg int) with (kafka_topic='p', value_format='json');">;

static_assert(orders.statement() ==
              "CREATE STREAM ORDERS (ID INT KEY, BUYER INT, `Item` STRING, SIZES ARRAY<DOUBLE>) "
              "WITH (KAFKA_TOPIC='it''s', FORMAT='JSON');");
static_assert(
    buyers.statement() ==
    "CREATE TABLE BUYERS (ID INT PRIMARY KEY, AGE BIGINT) WITH (FORMAT='JSON', KAFKA_TOPIC='b', PARTITIONS=2);");

inline constexpr auto by_buyer = ksql::stream<"BY_BUYER">(
    ksql::from<orders>
        .partition_by(col<"BUYER">)
        .where(in(col<"ID">, lit<1>, lit<-2>) || !(-col<"ID"> * (col<"BUYER"> + lit<1>) > lit<0.5>))
        .where(not_in(col<"Item">, lit<"x">))
        .select(ksql::key_in_value<"BUYER">, as<"N">(if_(fn<"isNull">(col<"ID">), null, cast<Int64>(col<"ID">)))));
static_assert(
    by_buyer.statement() ==
    "CREATE STREAM BY_BUYER AS SELECT BUYER AS ROWKEY, AS_VALUE(BUYER) AS BUYER, CASE WHEN ID IS NULL THEN NULL "
    "ELSE CAST(ID AS BIGINT) END AS N FROM ORDERS WHERE (ID IN (1, -2) OR NOT (-ID * (BUYER + 1) > 0.5E0)) AND "
    "NOT (`Item` IN ('x')) PARTITION BY BUYER EMIT CHANGES;");

inline constexpr auto totals = ksql::table<"TOTALS">(
    ksql::from<orders>.select(col<"BUYER">, col<"Item">, count()).group_by(col<"Item">, col<"BUYER">).having(sum(col<"ID">) > lit<1>));

inline constexpr auto direct = ksql::stream<"DIRECT">(
    ksql::from<by_buyer, "O">.left_join<buyers, "B">(col<"O.ROWKEY"> == col<"B.ID">).select(ksql::star_of<"O">, col<"AGE">));
inline constexpr auto rekeyed =
    ksql::ddl<"CREATE STREAM rekeyed AS SELECT * FROM orders JOIN buyers b ON buyer = b.id", orders, buyers>;
inline constexpr auto shipped = ksql::stream<"SHIPPED">(
    ksql::from<orders>.full_join<parcels>(col<"ORDERS.ID"> == col<"PARCELS.ID">, ksql::within<"60 MINUTES", "1 SECOND">).select(ksql::star));
static_assert(shipped.statement().ends_with(
    "FULL OUTER JOIN PARCELS WITHIN 1 HOUR GRACE PERIOD 1 SECOND ON ORDERS.ID = PARCELS.ID EMIT CHANGES;"));

static_assert(ksql::keyed_by<totals, "Item", "BUYER">());
static_assert(!ksql::keyed_by<totals, "BUYER", "Item">());
static_assert(ksql::keyed_by<shipped, "ROWKEY">());
static_assert(ksql::value_contains<by_buyer, "BUYER", "N">());
static_assert(!ksql::value_contains<orders, "ID">());
static_assert(ksql::joins_without_repartition<direct>());
static_assert(!ksql::joins_without_repartition<rekeyed>());
static_assert(!ksql::joins_without_repartition<shipped>());

TEST_CASE("a constexpr source is the same when its statements are read at run time") {
    const ksql::pipeline read = ksql::pipeline_of<direct, rekeyed, shipped, totals>();
    CHECK(read.sources().size() == 8);
    for (const ksql::source& constant : {orders, buyers, parcels, by_buyer, totals, direct, rekeyed, shipped}) {
        CHECK(read[constant.name()].schema() == constant.schema());
        CHECK(read[constant.name()].statement() == constant.statement());
    }
    CHECK(direct.key_columns() == std::vector<std::string_view>{"O_ROWKEY"});
    CHECK(direct.value_columns() == std::vector<std::string_view>{"O_BUYER", "O_N", "AGE"});
}

TEST_CASE("a verdict names the fix") {
    using namespace ksql::verdicts;
    CHECK(keyed_by(orders, {"BUYER"}).reason() == "ORDERS is keyed by `ID`; derive a source with `PARTITION BY BUYER`");
    CHECK(keyed_by(orders, {"id"}).reason().ends_with("no column `id`; did you mean `ID`?"));
    CHECK(value_contains(orders, {"ID"}).reason() ==
          "`ID` is only in the key of ORDERS; derive a source that selects `ID AS ROWKEY, AS_VALUE(ID) AS ID`");
    CHECK(
        value_contains(totals, {"BUYER"}).reason().ends_with("select `BUYER AS BUYER_KEY, AS_VALUE(BUYER) AS BUYER`"));
    CHECK(value_contains(rekeyed, {"BUYER"})
              .reason()
              .ends_with("`ORDERS.BUYER AS ORDERS_BUYER, AS_VALUE(ORDERS.BUYER) AS BUYER`"));
    CHECK(value_contains(by_buyer, {"buyer"}).reason().ends_with("did you mean `BUYER`?"));
    CHECK(joins_without_repartition(rekeyed).reason().starts_with(
        "the join in REKEYED repartitions: `ORDERS.BUYER` is not"));
    CHECK(joins_without_repartition(shipped).reason().ends_with("give both the same `KEY_FORMAT`"));
    CHECK(joins_without_repartition(orders).is_no());
}

TEST_CASE("copy_keys_to_value writes a statement that has every column in the value") {
    const std::string sql = ksql::pipeline_of<totals, by_buyer>().statements();
    const ksql::pipeline copied{sql + copy_keys_to_value(totals, "a") + copy_keys_to_value(by_buyer, "b")};
    CHECK(copied["a"].schema() ==
          "`Item_KEY` STRING KEY, BUYER_KEY INT KEY, `Item` STRING, BUYER INT, KSQL_COL_0 BIGINT");
    CHECK(copied["b"].schema() == "ROWKEY_ INT KEY, ROWKEY INT, BUYER INT, N BIGINT");
}

}  // namespace typed_tests
