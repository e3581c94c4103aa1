#pragma once

#include <cstdint>

#include "pushdown/plan/function.hpp"
#include "pushdown/plan/type.hpp"
#include "pushdown/support/list.hpp"
#include "pushdown/support/source_span.hpp"

namespace pushdown::detail {

/// Places in a plan. They index its arrays at no cost to a constant evaluation, but no number or other id becomes one.
enum expr_id : int { no_expr = -1 };
enum node_id : int {
    no_node = -1,
    own_row = -2,  ///< What columns point to in a table's own expressions.
};

/// Consecutive entries of one of a plan's arrays.
struct slice {
    int first = 0;
    int count = 0;
};

enum class expr_kind : std::uint8_t {
    literal,  ///< `name` is a string's content or a float's spelling; `integer` is an integer's value.
    ///< The name of a dictionary has a read of it as `node`.
    parameter,  ///< `{name:type}`. If it stands for a C++ value, `index` is that value's place in the statement.
    column,     ///< Column `index` of the source `node`. A virtual column, or one of an open source, has no index.
    call,       ///< The first `index` operands are an aggregate's parameters. `integer` is 1 under OVER.
    member,     ///< The subcolumn `name` of the operand.
    lambda,     ///< The variables, then the body.
    variable,
    subquery,  ///< `node` is the query.
    list,
    window,         ///< The call, the PARTITION BY list and the ORDER BY list; `name` is the frame.
    modifier,       ///< An operand, the keywords `name`, and perhaps another operand: `x DESC`.
    binding,        ///< `name = operand`: a setting, or an argument of a parameterised view.
    table_filters,  ///< A value of `additional_table_filters`: bindings of a table's name to a condition on its row.
    raw,  ///< SQL that is not looked into. Operands at even places are its pieces, as strings; the rest go between.

    // Only before names are bound.
    identifier,  ///< `name`, after the qualifier that the operand holds, if there is one.
    alias,       ///< `operand AS name`.
    star,        ///< The operands are a qualifier and modifiers, whose `name` is EXCEPT, REPLACE or APPLY.
};

/// What stands anywhere in an expression. A parent has the traits of its operands.
namespace has {
inline constexpr unsigned column = 1U << 0U;
inline constexpr unsigned parameter = 1U << 1U;
inline constexpr unsigned subquery = 1U << 2U;
inline constexpr unsigned correlation = 1U << 3U;  ///< A subquery that uses a column of the query around it.
inline constexpr unsigned aggregate = 1U << 4U;
inline constexpr unsigned window = 1U << 5U;
inline constexpr unsigned array_join = 1U << 6U;
inline constexpr unsigned unknown_function = 1U << 7U;
inline constexpr unsigned query_value = 1U << 8U;  ///< `now()` and the like.
inline constexpr unsigned randomness = 1U << 9U;
inline constexpr unsigned state = 1U << 10U;
inline constexpr unsigned granule_dependence = 1U << 11U;  ///< `indexHint`, which passes whole granules.
inline constexpr unsigned global_set = 1U << 12U;
inline constexpr unsigned virtual_column = 1U << 13U;
inline constexpr unsigned variable = 1U << 14U;
inline constexpr unsigned alias = 1U << 15U;
inline constexpr unsigned view_origin = 1U << 16U;  ///< A filter of a view that has been inlined.
inline constexpr unsigned raw_sql = 1U << 17U;
inline constexpr unsigned optional = 1U << 18U;      ///< Only before names are bound: a `std::optional` value.
inline constexpr unsigned token_search = 1U << 19U;  ///< May mean something else where a text index serves it.
inline constexpr unsigned set_table = 1U << 20U;     ///< `IN` a table of the engine Set. Only the model marks it.

/// Any of these makes an expression's value differ from row to row.
inline constexpr unsigned row_value =
    column | correlation | aggregate | window | array_join | randomness | state | variable;
}  // namespace has

/// One term of an expression. Terms name their operands by index and never change, so they are shared freely.
struct expr {
    expr_kind kind = expr_kind::literal;
    op role = op::other;
    unsigned traits = 0;
    slice operands{};
    node_id node = no_node;
    int index = none;
    text name{};
    type result{};
    const function* callee = &unknown_function;
    wide_int integer = 0;
    int size = 1;  ///< Terms when written out, up to the limit.
    int height = 1;
    source_span span{};  ///< Where it was written: an alias or a function has that of its definition.

    constexpr bool uses(unsigned any_trait) const { return (traits & any_trait) != 0; }
    constexpr bool is_constant() const { return (traits & has::row_value) == 0; }
    constexpr bool is_string_literal() const { return kind == expr_kind::literal && result.is(type_family::string); }
    constexpr bool is_integer_literal() const { return kind == expr_kind::literal && result.is_integer(); }
};

constexpr bool is_undescribed_call(const expr& e) { return e.kind == expr_kind::call && !e.callee->is_described; }
constexpr bool is_called_by_alias(const expr& e) { return !e.callee->name.empty() && e.callee->name != e.name; }

}  // namespace pushdown::detail
