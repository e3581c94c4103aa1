#pragma once

#include "pushdown/functions/entries.hpp"

/// Functions whose value does not follow from their arguments.
namespace pushdown::detail::entries {

constexpr function varying(const text& name, determinism how, const type& result = {}) {
    return {.name = name, .rule = never_null, .determinism = how, .any_case = true, .result = result};
}

using enum determinism;

inline constexpr function environment[] = {
    varying("now", per_query).returns(types::datetime, zoned),
    varying("now64", per_query).returns(datetime64),
    varying("today", per_query, types::date),
    varying("yesterday", per_query, types::date),
    varying("current_date", per_query, types::date),
    varying("current_timestamp", per_query, types::datetime),
    varying("currentDatabase", per_query, types::string),
    varying("currentUser", per_query, types::string),
    varying("hostName", per_query, types::string),
    varying("timezone", per_query, types::string),
    varying("getSetting", per_query),

    varying("rand", per_row, types::uint32),
    varying("rand32", per_row, types::uint32),
    varying("rand64", per_row, types::uint64),
    varying("randCanonical", per_row, types::float64),
    varying("randUniform", per_row, types::float64),
    varying("randNormal", per_row, types::float64),
    varying("randomString", per_row),
    varying("generateUUIDv4", per_row, types::uuid),
    varying("generateUUIDv7", per_row, types::uuid),
    varying("nowInBlock", per_row, types::datetime),

    varying("rowNumberInAllBlocks", stateful, types::uint64),
    varying("rowNumberInBlock", stateful, types::uint64),
    varying("blockNumber", stateful, types::uint64),
    varying("blockSize", stateful, types::uint64),
    varying("neighbor", stateful),
    varying("runningDifference", stateful),
    varying("runningAccumulate", stateful),
    varying("runningDifferenceStartingWithFirstValue", stateful),
    varying("runningConcurrency", stateful),
    varying("generateSerialID", stateful, types::uint64),
    varying("generateSnowflakeID", stateful, types::uint64),

    scalar("dictGet", unknown).varies(per_query),
    scalar("dictGetOrDefault", unknown).varies(per_query),
    scalar("dictGetOrNull", unknown).varies(per_query),
    scalar("dictGetString", types::string).varies(per_query),
    scalar("dictHas", types::uint8).varies(per_query),
};

}  // namespace pushdown::detail::entries
