#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "pushdown/support/error.hpp"

namespace pushdown::ksql {

/// Why a statement was refused. Apart from `unsupported`, ksqlDB refuses it too.
enum class refusal : std::uint8_t {
    syntax,
    unsupported,  ///< Outside the modelled subset, or beyond a limit: nothing is claimed about ksqlDB.
    unknown_name,
    ambiguous_name,
    duplicate_name,
    reserved_name,
    property,    ///< A WITH clause is incomplete or contradicts itself.
    format,      ///< A format cannot hold the columns, or cannot be grouped or joined.
    types,       ///< An expression's types do not fit.
    wrong_kind,  ///< A stream where a table is needed, or the reverse.
    key_missing,
    key_repeated,
    no_value_columns,
    partitioning,
    grouping,
    join_condition,
    join_type,  ///< These sources cannot be joined in this way, or in this order.
    join_window,
    join_partitions,
};

/// A statement was refused. `what()` has its place, the cause and, where there is one, the fix.
class refused : public error {
public:
    refused(refusal reason, std::string sentence, location place)
        : error{std::move(sentence), std::move(place)}, reason_{reason} {}

    refusal reason() const noexcept { return reason_; }

private:
    refusal reason_;
};

}  // namespace pushdown::ksql
