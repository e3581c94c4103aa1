#pragma once

#include <cstdint>

#include "pushdown/plan/relation.hpp"

namespace pushdown::detail {

enum class claim_kind : std::uint8_t {
    prunes_partitions,
    uses_primary_key,
    uses_key_prefix,
    uses_skip_index,
    moves_to_prewhere,
    final_once,
    no_wrong_rows,
    prunes,  ///< By partitions or by the primary key: what `exposes_key` asks of each filter.
};

/// What a contract says of a query.
struct claim {
    claim_kind kind = claim_kind::prunes_partitions;
    int prefix = 1;
    text index{};            ///< Any, if empty.
    qualified_name table{};  ///< Every read, if empty.
};

}  // namespace pushdown::detail
