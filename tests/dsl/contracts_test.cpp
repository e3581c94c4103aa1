#include "dsl/warehouse.hpp"

using namespace schema;

namespace {

constexpr auto june_first = lit<"2026-06-01">;
using one_day = decltype(from<dds_event>.where(col<"event_date"> == june_first));
using one_week = decltype(from<dds_event>.where(col<"event_week"> == lit<"2026-05-31">));
using clicks = decltype(from<dds_event>.where(col<"event_type"> == "click"));
using one_counter = decltype(from<dds_event>.where(col<"counter_id"> == 1));
using counter_and_day = decltype(from<dds_event>.where(col<"counter_id"> == 1 && col<"event_date"> >= june_first));
using one_user = decltype(from<orders>.where(col<"user"> == 3));
using one_note = decltype(from<orders>.where(col<"note"> == "gift"));
using one_url = decltype(from<event_rep>.final().where(col<"URL"> == "/p/1"));

static_assert(prunes_partitions<one_day>());
static_assert(prunes_partitions<one_week>());
static_assert(prunes_partitions<const one_day&>());
static_assert(!prunes_partitions<clicks>());
static_assert(!prunes_partitions<one_counter>());
static_assert(!prunes_partitions<decltype(from<dds_event>)>());
static_assert(
    !prunes_partitions<decltype(subquery(from<dds_event>.limit(9)).where(col<"event_date"> == june_first))>());
static_assert(!!prunes_partitions<one_day>());

static_assert(uses_primary_key<one_counter>());
static_assert(!uses_primary_key<one_day>());

static_assert(uses_key_prefix<2, counter_and_day>());
static_assert(!uses_key_prefix<3, counter_and_day>());

static_assert(uses_skip_index<one_user>());
static_assert(uses_skip_index<"by_user", one_user>());
static_assert(!uses_skip_index<one_note>());

constexpr auto moving_under_final = profile{}.set("optimize_move_to_prewhere_if_final", 1);
constexpr auto never_moving = profile{}.set("optimize_move_to_prewhere", 0);
using one_watch = decltype(from<event_rep>.final().where(col<"WatchID"> == 7));
static_assert(moves_to_prewhere<one_note>());
static_assert(!moves_to_prewhere<one_note, with<never_moving>>());
static_assert(!moves_to_prewhere<decltype(one_note{}.settings(setting<"optimize_move_to_prewhere", 0>))>());
static_assert(!moves_to_prewhere<one_watch>());
static_assert(moves_to_prewhere<one_watch, with<moving_under_final>>());
static_assert(!moves_to_prewhere<one_url, with<moving_under_final>>());

static_assert(final_once<decltype(from<dm_daily>)>());
static_assert(!final_once<decltype(from<event_dist>)>());
static_assert(!final_once<decltype(from<ods_event>.final())>());

static_assert(no_wrong_rows<one_url>());
static_assert(!no_wrong_rows<decltype(from<event_rep>.final().prewhere(col<"URL"> == "/p/1"))>());

static_assert(exposes_key<dm_daily, "day">());
static_assert(exposes_key<dds_event, "counter_id">());
static_assert(!exposes_key<dds_event, "event_type">());
static_assert(!exposes_key<dm_daily, "events">());

static_assert(is_rename_of<dm_daily, "day", "EventDate">());
static_assert(is_rename_of<dm_daily, "day", "event_date", on<dds_event>>());
static_assert(!is_rename_of<dds_event, "event_week", "EventDate">());
static_assert(!is_rename_of<dds_event, "counter_id", "WatchID">());

constexpr auto moving_users = users.partition_by(col<"shop">);
static_assert(versions_share_partition<event_rep>());
static_assert(versions_share_partition<event_dist>());
static_assert(!versions_share_partition<moving_users>());

// A contract is about every read, unless it names one.
using joined = decltype(from<orders>.join(from<users, "u">, col<"user"> == col<"u.id">).where(col<"orders.shop"> == 1));
static_assert(!uses_primary_key<joined>());
static_assert(uses_primary_key<joined, on<orders>>());
static_assert(!uses_primary_key<joined, on<users>>());

// Parsed text gets the same verdicts.
constexpr auto parsed_days = ddl<"CREATE VIEW days AS SELECT event_date AS day FROM dds.event_v", dds_event>;
static_assert(exposes_key<parsed_days, "day">());
static_assert(prunes_partitions<decltype(sql<"SELECT * FROM days WHERE day = {day:Date}", parsed_days>)>());
static_assert(!prunes_partitions<decltype(sql<"SELECT * FROM days WHERE toString(day) LIKE '%1'", parsed_days>)>());

constexpr auto all_orders = ddl<"CREATE TABLE all_orders ENGINE = Merge(currentDatabase(), '^ord.*s?$')", orders>;
static_assert(exposes_key<all_orders, "day">());

// What is unknown holds neither way.
constexpr auto unmeasured = profile{}.version(23, 8);
static_assert(verdicts::prunes_partitions(one_day{}, unmeasured).is_unknown());
static_assert(!static_cast<bool>(verdicts::prunes_partitions(one_day{}, unmeasured)));
static_assert(!static_cast<bool>(!verdicts::prunes_partitions(one_day{}, unmeasured)));
static_assert(verdicts::uses_primary_key(one_user{}, {}, "users").is_unknown());
static_assert(!verdicts::uses_primary_key(from<orders>.where(raw<"{} = 1", UInt8>(col<"shop">))).is_yes());

template <static_query Query>
embedded::read read_by(const Query& query) {
    const statement printed = to_statement(query);
    return warehouse().explain(printed.sql, printed.parameters).at(0);
}

}  // namespace

TEST_CASE("The engine does what the contracts say", "[contracts]") {
    CHECK(read_by(one_day{}).parts.selected == 2);
    CHECK(read_by(one_week{}).parts.selected == 6);
    CHECK(read_by(from<dds_event>.where(col<"event_type"> == "click")).parts.selected == 8);
    CHECK(read_by(from<dds_event>.where(col<"counter_id"> == 1)).primary_key);
    CHECK(read_by(one_user{}).skip_indexes == std::vector<std::string>{"by_user"});
    CHECK(read_by(one_note{}).skip_indexes.empty());
    CHECK(read_by(one_note{}).prewhere);
    CHECK_FALSE(read_by(one_watch{}).prewhere);
    CHECK(read_by(one_watch{}.settings(setting<"optimize_move_to_prewhere_if_final", 1>)).prewhere);
}

TEST_CASE("A contract takes a query whose values are not constant", "[contracts]") {
    auto query = from<orders>.where(col<"shop"> == 1 && col<"user"> == 3 && col<"note"> == std::string{"gift"});
    STATIC_REQUIRE(!prunes_partitions(query));
    STATIC_REQUIRE(uses_primary_key<on<orders>>(query));
    STATIC_REQUIRE(!uses_key_prefix<2>(query));
    STATIC_REQUIRE(uses_skip_index(query));
    STATIC_REQUIRE(verdicts::uses_skip_index(one_user{}, "by_note").has_unknown_name());
    STATIC_REQUIRE(!moves_to_prewhere<with<never_moving>>(query));
    STATIC_REQUIRE(no_wrong_rows(query));
    STATIC_REQUIRE(final_once(from<dm_daily>));
}

TEST_CASE("A verdict at run time is the compiler's", "[contracts]") {
    constexpr verdict compiled = verdicts::prunes_partitions(clicks{});
    const verdict ran = verdicts::prunes_partitions(from<dds_event>.where(col<"event_type"> == std::string{"click"}));
    CHECK(ran.is_no());
    CHECK(ran.reason() == compiled.reason());
    CHECK_THAT(std::string{ran.reason()}, harness::contains("partition key (EventDate) of ods.event_rep"));

    CHECK(verdicts::exposes_key<dm_daily>("day").is_yes());
    CHECK(verdicts::exposes_key<dm_daily>("dya").reason() == "no column `dya` in dm.daily; did you mean `day`?");
    CHECK(verdicts::is_rename_of<dds_event>("event_type", "EventType").is_no());
    CHECK(verdicts::uses_key_prefix(one_counter{}, 0).is_unknown());
}
