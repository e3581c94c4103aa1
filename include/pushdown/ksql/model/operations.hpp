#pragma once

#include <cstdint>

#include "pushdown/ksql/model/spelling.hpp"
#include "pushdown/parse/operator_parser.hpp"

namespace pushdown::ksql::detail {

/// What a bound call does. The order is that of `operations`.
enum class operation : std::uint8_t {
    or_,
    and_,
    not_,
    equals,
    not_equals,
    distinct,
    not_distinct,
    less,
    less_or_equals,
    greater,
    greater_or_equals,
    like,
    in,
    is_null,
    is_not_null,
    plus,
    minus,
    multiply,
    divide,
    modulo,
    negate,
    element,
    cast,
    case_,
    as_value,
    abs,
    len,
    substring,
    trim,
    concat,
    coalesce,
    if_null,
    count,
    sum,
    avg,
    min,
    max,
    earliest,
    latest,
};

struct operation_info {
    text name;   ///< As the parser calls it. Functions are in upper case and operators are not, so they never meet.
    int fewest;  ///< Operands.
    int most;    ///< Or `none`.
    text spelling{};  ///< Of an operator.
    precedence binds = precedence::unary;
};

inline constexpr operation_info operations[] = {
    {"or", 2, none, "OR", precedence::or_},
    {"and", 2, none, "AND", precedence::and_},
    {"not", 1, 1, "NOT", precedence::not_},
    {"equals", 2, 2, "=", precedence::comparison},
    {"notEquals", 2, 2, "<>", precedence::comparison},
    {"isDistinctFrom", 2, 2, "IS DISTINCT FROM", precedence::comparison},
    {"isNotDistinctFrom", 2, 2, "IS NOT DISTINCT FROM", precedence::comparison},
    {"less", 2, 2, "<", precedence::comparison},
    {"lessOrEquals", 2, 2, "<=", precedence::comparison},
    {"greater", 2, 2, ">", precedence::comparison},
    {"greaterOrEquals", 2, 2, ">=", precedence::comparison},
    {"like", 2, 2, "LIKE", precedence::comparison},
    {"in", 2, none, "IN", precedence::comparison},
    {"isNull", 1, 1, "IS NULL", precedence::comparison},
    {"isNotNull", 1, 1, "IS NOT NULL", precedence::comparison},
    {"plus", 2, 2, "+", precedence::sum},
    {"minus", 2, 2, "-", precedence::sum},
    {"multiply", 2, 2, "*", precedence::product},
    {"divide", 2, 2, "/", precedence::product},
    {"modulo", 2, 2, "%", precedence::product},
    {"negate", 1, 1, "-"},
    {"arrayElement", 2, 2, "[]"},
    {"CAST", 1, 1},
    {"CASE", 3, none},
    {"AS_VALUE", 1, 1},
    {"ABS", 1, 1},
    {"LEN", 1, 1},
    {"SUBSTRING", 2, 3},
    {"TRIM", 1, 1},
    {"CONCAT", 1, none},
    {"COALESCE", 1, none},
    {"IFNULL", 2, 2},
    {"COUNT", 0, 1},
    {"SUM", 1, 1},
    {"AVG", 1, 1},
    {"MIN", 1, 1},
    {"MAX", 1, 1},
    {"EARLIEST_BY_OFFSET", 1, 3},
    {"LATEST_BY_OFFSET", 1, 3},
};
inline constexpr int operation_count = static_cast<int>(std::size(operations));
static_assert(operation_count == static_cast<int>(operation::latest) + 1);

constexpr const operation_info& info_of(operation does) { return operations[static_cast<int>(does)]; }

/// A bound call keeps its operation in `index`.
constexpr operation operation_of(const expr& call) { return static_cast<operation>(call.index); }
constexpr bool is_call(const expr& e, operation does) { return e.kind == expr_kind::call && operation_of(e) == does; }

constexpr bool is_aggregate(operation does) { return does >= operation::count; }
constexpr bool is_aggregate(const expr& e) { return e.kind == expr_kind::call && is_aggregate(operation_of(e)); }

/// Whether a row that left a table can be taken out of the aggregate again.
constexpr bool can_retract(operation does) { return does < operation::min; }

}  // namespace pushdown::ksql::detail
