#pragma once

#include "pushdown/pushdown.hpp"

/// A warehouse in three layers, and a shop beside it.
namespace schema {

using namespace pushdown;

inline constexpr auto event_rep =
    table<"ods.event_rep">(column<"CounterID", UInt32>, column<"EventDate", Date>, column<"ClientID", UInt64>,
                           column<"WatchID", UInt64>, column<"EventType", String>, column<"URL", String>,
                           column<"_load_ts", DateTime>)
        .engine(replacing_merge_tree(col<"_load_ts">))
        .partition_by(col<"EventDate">)
        .order_by(col<"CounterID">, col<"EventDate">, intHash32(col<"ClientID">), col<"WatchID">);
inline constexpr auto event_dist = distributed<"ods.event_dist", "local", event_rep>(intHash32(col<"ClientID">));
inline constexpr auto ods_event = view<"ods.event_v">(from<event_dist>.final());
inline constexpr auto dds_event = view<"dds.event_v">(from<ods_event>.select(
    as<"counter_id">(col<"CounterID">), as<"watch_id">(col<"WatchID">), as<"event_date">(col<"EventDate">),
    as<"event_type">(lower(col<"EventType">)), as<"event_week">(toStartOfWeek(col<"EventDate">))));
inline constexpr auto dm_daily = view<"dm.daily">(
    from<dds_event>.select(as<"day">(col<"event_date">), col<"event_type">, as<"events">(count())).group_by(col<"day">, col<"event_type">));

inline constexpr auto orders =
    table<"orders">(column<"shop", UInt32>, column<"id", UInt64>, column<"day", Date>, column<"user", UInt64>,
                    column<"cents", Int64>, column<"note", String>, column<"tags", Array<String>>)
        .partition_by(toYYYYMM(col<"day">))
        .order_by(col<"shop">, col<"id">)
        .indexes(skip_index<"by_user", "bloom_filter GRANULARITY 1">(col<"user">));
inline constexpr auto users = table<"users">(column<"id", UInt64>, column<"name", String>, column<"shop", UInt32>)
                                  .engine(replacing_merge_tree())
                                  .order_by(col<"id">);

}  // namespace schema
