#include <string>

#include "dsl/warehouse.hpp"

using namespace schema;

namespace {

/// The definition as the engine spells it back.
std::string as_created(const std::string& definition) {
    warehouse().query(definition);
    std::string spelled = warehouse().query("SHOW CREATE subject", "TSVRaw").text();
    warehouse().query("DROP TABLE subject SYNC");
    return spelled;
}

template <const auto& Relation>
void check_creates(const std::string& reference) {
    CAPTURE(to_ddl<Relation>());
    CHECK(as_created(to_ddl<Relation>()) == as_created(reference));
}

/// For engines that need a Keeper or a cloud, and that the embedded one can only parse.
template <const auto& Relation>
void check_parses_as(const std::string& reference) {
    const auto formatted = [](const std::string& text) {
        return rows_of("SELECT formatQuery($$" + text + "$$) AS formatted");
    };
    CHECK(formatted(to_ddl<Relation>()) == formatted(reference));
}

constexpr auto keyless =
    table<"subject">(column<"k", UInt32>, column<"sign", Int8>, column<"v", UInt64>, column<"gone", UInt8>);
constexpr auto keyed = keyless.order_by(col<"k">);
constexpr auto replacing = keyed.engine(replacing_merge_tree());
constexpr auto versioned = keyed.engine(replacing_merge_tree(col<"v">));
constexpr auto deleting = keyed.engine(replacing_merge_tree(col<"v">, col<"gone">));
constexpr auto collapsing = keyed.engine(collapsing_merge_tree(col<"sign">));
constexpr auto versioned_collapsing = keyed.engine(versioned_collapsing_merge_tree(col<"sign">, col<"v">));
constexpr auto summing_all = keyed.engine(summing_merge_tree());
constexpr auto summing_two = keyed.engine(summing_merge_tree(col<"v">, col<"gone">));
constexpr auto aggregating = keyed.engine(aggregating_merge_tree());
constexpr auto replica = keyed.engine(replicated(merge_tree()));
constexpr auto replica_at = keyed.engine(replicated<"/tables/t", "{replica}">(replacing_merge_tree(col<"v">)));
constexpr auto in_cloud = keyed.engine(shared(collapsing_merge_tree(col<"sign">)));

template <const auto& Table>
constexpr detail::folding folding_in = detail::relation_of<Table>.folds;

static_assert(folding_in<keyed> == detail::folding::no_final);
static_assert(folding_in<deleting> == detail::folding::replacing);
static_assert(folding_in<versioned_collapsing> == detail::folding::versioned_collapsing);
static_assert(folding_in<summing_two> == detail::folding::summing);
static_assert(folding_in<aggregating> == detail::folding::aggregating);
static_assert(folding_in<replica> == detail::folding::no_final);
static_assert(folding_in<replica_at> == detail::folding::replacing);
static_assert(folding_in<in_cloud> == detail::folding::collapsing);

constexpr auto every_type = table<"subject">(
    column<"a", UInt8>, column<"b", Int16>, column<"c", UInt128>, column<"d", Int256>, column<"e", Float32>,
    column<"f", Bool>, column<"g", UUID>, column<"h", IPv4>, column<"i", IPv6>, column<"j", Date32>,
    column<"k", DateTimeIn<"Europe/Berlin">>, column<"l", DateTime64<3>>, column<"m", DateTime64<6, "UTC">>,
    column<"n", Decimal<18, 4>>, column<"o", FixedString<2>>, column<"p", Nullable<Float64>>,
    column<"q", Array<Array<LowCardinality<Nullable<String>>>>>, column<"r", Type<"Enum8('low'=1,'it''s'=2)">>,
    column<"s", Type<"Map(String,Array(UInt8))">>, column<"order by", String>, column<"größe `x`", UInt8>);

constexpr auto every_key =
    table<"subject">(column<"at", DateTime>, column<"id", UInt64>, column<"url", String>.default_value("it's"),
                     column<"day", Date>.materialized(toDate(col<"at">)), column<"next", UInt64>.alias(col<"id"> + 1))
        .partition_by(toYYYYMM(col<"at">), col<"id"> % lit<4>)
        .order_by(col<"day">, intHash32(col<"id">), col<"url">)
        .primary_key(col<"day">)
        .indexes(skip_index<"span", "minmax">(col<"id">, col<"at">),
                 skip_index<"few", "set(100) GRANULARITY 2">(lower(col<"url">)))
        .indexes(skip_index<"words", "tokenbf_v1(512, 3, 0) GRANULARITY 4">(col<"url">))
        .settings(setting<"index_granularity", 128>)
        .settings(setting<"merge_max_block_size", 1024>, setting<"storage_policy", "default">);

constexpr auto spread = distributed<"subject", "pair", orders>();
constexpr auto spread_by_user = distributed<"subject", "pair", event_rep>(intHash32(col<"ClientID">));

constexpr auto with_values = view<"subject">(
    from<orders>.select(col<"id">, as<"net">(col<"cents"> * 0.81)).where(col<"shop"> == 2 && col<"note"> != "it's"));
constexpr auto of_both = view<"subject">(union_all(from<orders>.select(col<"id">), from<users>.select(col<"id">)));

}  // namespace

TEST_CASE("Each engine is created as declared", "[tables]") {
    const std::string head = "CREATE TABLE subject (k UInt32, sign Int8, v UInt64, gone UInt8) ENGINE = ";
    check_creates<keyless>(head + "MergeTree ORDER BY tuple()");
    check_creates<keyed>(head + "MergeTree ORDER BY k");
    check_creates<replacing>(head + "ReplacingMergeTree ORDER BY k");
    check_creates<versioned>(head + "ReplacingMergeTree(v) ORDER BY k");
    check_creates<deleting>(head + "ReplacingMergeTree(v, gone) ORDER BY k");
    check_creates<collapsing>(head + "CollapsingMergeTree(sign) ORDER BY k");
    check_creates<versioned_collapsing>(head + "VersionedCollapsingMergeTree(sign, v) ORDER BY k");
    check_creates<summing_all>(head + "SummingMergeTree ORDER BY k");
    check_creates<summing_two>(head + "SummingMergeTree((v, gone)) ORDER BY k");
    check_creates<aggregating>(head + "AggregatingMergeTree ORDER BY k");
    check_parses_as<replica>(head + "ReplicatedMergeTree ORDER BY k");
    check_parses_as<replica_at>(head + "ReplicatedReplacingMergeTree('/tables/t', '{replica}', v) ORDER BY k");
    check_parses_as<in_cloud>(head + "SharedCollapsingMergeTree(sign) ORDER BY k");
}

TEST_CASE("Each type is created as declared", "[tables]") {
    check_creates<every_type>(
        "CREATE TABLE subject (a UInt8, b Int16, c UInt128, d Int256, e Float32, f Bool, g UUID, h IPv4, i IPv6,"
        " j Date32, k DateTime('Europe/Berlin'), l DateTime64(3), m DateTime64(6, 'UTC'), n Decimal(18, 4),"
        " o FixedString(2), p Nullable(Float64), q Array(Array(LowCardinality(Nullable(String)))),"
        " r Enum8('low' = 1, 'it\\'s' = 2), s Map(String, Array(UInt8)), `order by` String, \"größe `x`\" UInt8)"
        " ENGINE = MergeTree ORDER BY tuple()");
}

TEST_CASE("Keys, computed columns, skip indexes and settings are created as declared", "[tables]") {
    check_creates<every_key>(
        "CREATE TABLE subject (at DateTime, id UInt64, url String DEFAULT 'it\\'s', day Date MATERIALIZED toDate(at),"
        " next UInt64 ALIAS id + 1, INDEX span (id, at) TYPE minmax, INDEX few lower(url) TYPE set(100) GRANULARITY 2,"
        " INDEX words url TYPE tokenbf_v1(512, 3, 0) GRANULARITY 4) ENGINE = MergeTree"
        " PARTITION BY (toYYYYMM(at), id % 4) PRIMARY KEY day ORDER BY (day, intHash32(id), url)"
        " SETTINGS index_granularity = 128, merge_max_block_size = 1024, storage_policy = 'default'");
}

TEST_CASE("A Distributed table has the columns of its local one", "[tables]") {
    check_creates<spread>(
        "CREATE TABLE subject (shop UInt32, id UInt64, day Date, user UInt64, cents Int64, note String,"
        " tags Array(String)) ENGINE = Distributed('pair', currentDatabase(), 'orders')");
    check_creates<spread_by_user>(
        "CREATE TABLE subject AS ods.event_rep ENGINE = Distributed('pair', 'ods', 'event_rep', intHash32(ClientID))");
}

TEST_CASE("A view is created with its values as literals", "[tables]") {
    check_creates<with_values>(
        "CREATE VIEW subject AS SELECT id, cents * 0.81 AS net FROM orders WHERE shop = 2 AND note != 'it\\'s'");
    check_creates<of_both>("CREATE VIEW subject AS SELECT id FROM orders UNION ALL SELECT id FROM users");
}
