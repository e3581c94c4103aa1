#pragma once

#include "pushdown/functions/entries/described.hpp"

/// Functions whose value does not follow from their arguments. No probe calls these.
namespace pushdown::detail::entries {

using determinism::per_query, determinism::per_row, determinism::stateful;

constexpr function varying(const text& name, determinism how, const type& result = {}, op role = op::other) {
    return described(name, role).varies(how).returns(result, never_null);
}

inline constexpr function environment[] = {
    described("now", op::clock).varies(per_query).returns(types::datetime, zoned),
    described("now64", op::clock).varies(per_query).returns(datetime64),
    varying("today", per_query, types::date, op::clock),
    varying("yesterday", per_query, types::date, op::clock),
    varying("currentDatabase", per_query, types::string, op::current_database),
    varying("currentUser", per_query, types::string),
    varying("hostName", per_query, types::string),
    varying("timezone", per_query, types::string),
    varying("getSetting", per_query, {}, op::setting),

    varying("rand", per_row, types::uint32),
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

    described("dictGet").varies(per_query),
    described("dictGetOrDefault").varies(per_query),
    described("dictGetOrNull").varies(per_query),
    described("dictGetString").varies(per_query).returns(types::string),
    described("dictHas").varies(per_query).returns(types::uint8),

    described("formatRow", op::shows_names),
    described("formatRowNoNewline", op::shows_names),
    described("dumpColumnStructure", op::shows_names),
};

}  // namespace pushdown::detail::entries
