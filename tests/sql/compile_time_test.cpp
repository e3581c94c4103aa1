// The compiler reads SQL with the parser that the catalog uses. The tests give clang a quarter of its usual steps.

#include "pushdown/pushdown.hpp"
#include "pushdown/report/explain.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

using pushdown::ddl;
using pushdown::fixed_string;
using pushdown::sql;

constexpr fixed_string wide_text = R"(CREATE TABLE ods.wide (
    CounterID UInt32, EventDate Date, WatchID UInt64, EventType String, LoadedAt DateTime, RefererID UInt64,
    RefererName String, RefererCategory LowCardinality(String), RefererFirstSeen DateTime,
    RefererScore Nullable(Int32), RefererIsKnown UInt8, RefererPath Array(UInt16), RefererHash UInt64,
    RefererSource String, RefererVersion UInt16, RegionID UInt64, RegionName String,
    RegionCategory LowCardinality(String), RegionFirstSeen DateTime, RegionScore Nullable(Int32),
    RegionIsKnown UInt8, RegionPath Array(UInt16), RegionHash UInt64, RegionSource String, RegionVersion UInt16,
    BrowserID UInt64, BrowserName String, BrowserCategory LowCardinality(String), BrowserFirstSeen DateTime,
    BrowserScore Nullable(Int32), BrowserIsKnown UInt8, BrowserPath Array(UInt16), BrowserHash UInt64,
    BrowserSource String, BrowserVersion UInt16, ScreenID UInt64, ScreenName String,
    ScreenCategory LowCardinality(String), ScreenFirstSeen DateTime, ScreenScore Nullable(Int32),
    ScreenIsKnown UInt8, ScreenPath Array(UInt16), ScreenHash UInt64, ScreenSource String, ScreenVersion UInt16,
    SessionID UInt64, SessionName String, SessionCategory LowCardinality(String), SessionFirstSeen DateTime,
    SessionScore Nullable(Int32), SessionIsKnown UInt8, SessionPath Array(UInt16), SessionHash UInt64,
    SessionSource String, SessionVersion UInt16, SearchID UInt64, SearchName String,
    SearchCategory LowCardinality(String), SearchFirstSeen DateTime, SearchScore Nullable(Int32),
    SearchIsKnown UInt8, SearchPath Array(UInt16), SearchHash UInt64, SearchSource String, SearchVersion UInt16,
    CampaignID UInt64, CampaignName String, CampaignCategory LowCardinality(String), CampaignFirstSeen DateTime,
    CampaignScore Nullable(Int32), CampaignIsKnown UInt8, CampaignPath Array(UInt16), CampaignHash UInt64,
    CampaignSource String, CampaignVersion UInt16, DeviceID UInt64, DeviceName String,
    DeviceCategory LowCardinality(String), DeviceFirstSeen DateTime, DeviceScore Nullable(Int32),
    DeviceIsKnown UInt8, DevicePath Array(UInt16), DeviceHash UInt64, DeviceSource String, DeviceVersion UInt16,
    NetworkID UInt64, NetworkName String, NetworkCategory LowCardinality(String), NetworkFirstSeen DateTime,
    NetworkScore Nullable(Int32), NetworkIsKnown UInt8, NetworkPath Array(UInt16), NetworkHash UInt64,
    NetworkSource String, NetworkVersion UInt16, SocialID UInt64, SocialName String,
    SocialCategory LowCardinality(String), SocialFirstSeen DateTime, SocialScore Nullable(Int32),
    SocialIsKnown UInt8, SocialPath Array(UInt16), SocialHash UInt64, SocialSource String, SocialVersion UInt16)
ENGINE = ReplacingMergeTree(LoadedAt) PARTITION BY toYYYYMM(EventDate) ORDER BY (CounterID, EventDate, WatchID))";
constexpr fixed_string current_text = "CREATE VIEW ods.current AS SELECT * FROM ods.wide FINAL";
constexpr fixed_string daily_text =
    "create view dm.daily as -- für alle\r\n"
    "select `CounterID` counter, EventDate as day, lower(EventType) as type, count() as n from ods.current group by "
    "all;";
constexpr fixed_string by_day_text = "SELECT * FROM dm.daily WHERE counter = 7 AND day >= {since:Date} FORMAT JSON";
constexpr fixed_string by_type_text = "SELECT * FROM dm.daily WHERE type = 'click'";

constexpr auto wide = ddl<wide_text>;
constexpr auto current = ddl<current_text, wide>;
constexpr auto daily = ddl<daily_text, current>;

constexpr auto indexed = ddl<
    "CREATE TABLE indexed (id UInt64, tags Map(String, String) CODEC(ZSTD(1)), at DateTime64(3) TTL toDate(at) + 1, "
    "INDEX by_id id TYPE bloom_filter(0.01) GRANULARITY 1, PROJECTION p (SELECT id ORDER BY at)) "
    "ENGINE = MergeTree ORDER BY at SETTINGS index_granularity = 8">;
static_assert(uses_skip_index<"by_id">(sql<"SELECT at FROM indexed WHERE id = 1", indexed>));
constexpr auto by_day = sql<by_day_text, daily>;
constexpr auto by_type = sql<by_type_text, daily>;

static_assert(columns_of(pushdown::detail::relation_of<wide>).size == 105);
static_assert(pushdown::exposes_key<daily, "day">());
static_assert(prunes_partitions(by_day));
static_assert(pushdown::uses_key_prefix<2>(by_day));
static_assert(!prunes_partitions(by_type));
// Parsed relations are sources of typed queries.
static_assert(prunes_partitions(pushdown::from<daily>.where(pushdown::col<"day"> == pushdown::lit<"2026-06-01">)));

static_assert(prunes_partitions(sql<"SELECT -1.5, count(DISTINCT n) FROM dm.daily WHERE day = '2026-06-01'", daily>));

/// Bad text must end in a message, and not in an expression that is no constant.
constexpr bool is_refused(std::string_view text) {
    pushdown::detail::workspace w;
    w.names.add(pushdown::detail::relation_of<daily>);
    w.written.head.root = parse_query(w, text);
    w.bind();
    return w.problem.failed;
}
static_assert(!is_refused("SELECT day FROM dm.daily"));
static_assert(is_refused("SELECT dya FROM dm.daily"));
static_assert(is_refused("SELECT (day FROM dm.daily"));
static_assert(is_refused("SELECT day FROM"));
static_assert(is_refused("SELECT 'day"));

/// What the compiler parses has none.
std::string without_places(pushdown::explanation found) {
    for (pushdown::warning& one : found.warnings) one.where = {};
    for (pushdown::layer_report& layer : found.layers)
        for (pushdown::condition_report& line : layer.conditions) line.where = {};
    return to_json(found);
}

TEST_CASE("the compiler and the catalog make the same of the same text") {
    const auto schema =
        pushdown::catalog::from_text(fmt::format("{};{};{}", wide_text.view(), current_text.view(), daily_text.view()));
    CHECK(pushdown::to_ddl<wide>() == to_ddl(schema.at("ods.wide")));
    CHECK(pushdown::to_ddl<daily>() == to_ddl(schema.at("dm.daily")));
    CHECK(without_places(explain(by_day)) == without_places(explain(schema.parse(by_day_text.view()))));
    CHECK(without_places(explain(by_type)) == without_places(explain(schema.parse(by_type_text.view()))));
    CHECK(to_sql(push_down(by_day)) == to_sql(push_down(schema.parse(by_day_text.view()))));
}

}  // namespace
}  // namespace sql_tests
