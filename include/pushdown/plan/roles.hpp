#pragma once

#include <cstdint>

namespace pushdown::detail {

/// What a function means, for those that an analysis or a rule knows by their meaning. All others are `other`.
/// Code asks for a role and never for a name, so that an alias does as well.
enum class op : std::uint8_t {
    other,
    and_,
    or_,
    not_,
    equals,
    not_equals,
    less,
    less_or_equals,
    greater,
    greater_or_equals,
    not_distinct,
    in,
    not_in,
    global_in,
    global_not_in,
    like,
    not_like,
    ilike,
    not_ilike,
    is_null,
    is_not_null,
    plus,
    minus,
    multiply,
    divide,
    int_div,
    modulo,
    negate,
    tuple,
    array,
    element,
    cast,
    convert,  ///< `toUInt8`, `toDate`, `toString`: a cast to the function's result type.
    materialize,
    if_,
    if_null,
    has,
    starts_with,
    match,
    empty,
    not_empty,
    index_hint,
    array_join,
    exists,

    // From here on, an ordered index sees a call as it does one without a role.
    xor_,
    case_,     ///< `CASE x WHEN ...`.
    extreme,   ///< `least` and `greatest`.
    identity,  ///< Which no index sees through.
    to_nullable,
    to_low_cardinality,
    to_bool,
    parse_or_default,  ///< `toUInt8OrZero`, `toDateOrNull`.
    type_name,
    shows_names,  ///< Its value holds the names of its arguments.
    setting,
    clock,
    current_database,

    length,
    lower,
    upper,
    concat,
    substring,
    left,
    position,
    position_in_any_case,
    position_in_any_unicode_case,
    replace_matches,
    ends_with,
    has_token,
    has_token_in_any_case,
    has_tokens,  ///< Searches for several, which only a text index serves.
    has_phrase,
    has_any_substring,

    tuple_element,
    subcolumn,
    index_of,
    has_any,
    has_all,
    array_exists,
    map_keys,
    map_values,
    has_key,
    has_key_like,
    has_value,
    has_value_like,
    space_filling_curve,  ///< Of two coordinates.

    // The first five have a `length`.
    interval,
    start_of,       ///< Rounds a moment down to a period.
    period_number,  ///< Counts periods from a fixed one.
    add_periods,
    subtract_periods,
    start_of_week,  ///< Whose second argument is a mode.
    start_of_unit,  ///< `dateTrunc`.
    start_of_interval,
    date_difference,
    age,
    year,
    year_month,
    year_month_day,
    quarter,
    month,
    day_of_week,
    to_time_zone,
    format_moment,

    count,
    sum,
    pick,        ///< An aggregate that returns one of its inputs: `any`, `min`, `max`.
    pick_by,     ///< `argMin` and `argMax`.
    looks_back,  ///< A window function whose value depends on no row after its frame.
};

constexpr bool is_comparison(op role) { return role >= op::equals && role <= op::greater_or_equals; }
constexpr bool is_membership(op role) { return role >= op::in && role <= op::global_not_in; }

/// Whether an ordered index may know the function as a test or a wrapper, and not just by its monotonicity.
constexpr bool may_concern_keys(op role) { return role != op::other && role <= op::exists; }

/// The analyses index operands freely, so a call with too few or too many loses its role.
constexpr bool takes(op role, int operands) {
    switch (role) {
    case op::tuple:
    case op::array:
    case op::concat:
    case op::shows_names:
    case op::clock:
    case op::current_database:
    case op::count:
    case op::looks_back: return true;
    case op::and_:
    case op::or_:
    case op::xor_:
    case op::index_hint:
    case op::convert:
    case op::if_null:
    case op::extreme:
    case op::start_of:
    case op::start_of_week:
    case op::period_number:
    case op::year:
    case op::year_month:
    case op::year_month_day:
    case op::quarter:
    case op::month:
    case op::day_of_week: return operands > 0;
    case op::substring:
    case op::position:
    case op::position_in_any_case:
    case op::position_in_any_unicode_case:
    case op::has_tokens:
    case op::has_phrase:
    case op::array_exists:
    case op::start_of_unit:
    case op::start_of_interval:
    case op::format_moment: return operands > 1;
    case op::not_:
    case op::is_null:
    case op::is_not_null:
    case op::negate:
    case op::materialize:
    case op::empty:
    case op::not_empty:
    case op::array_join:
    case op::exists:
    case op::identity:
    case op::to_nullable:
    case op::to_low_cardinality:
    case op::to_bool:
    case op::parse_or_default:
    case op::type_name:
    case op::setting:
    case op::length:
    case op::lower:
    case op::upper:
    case op::map_keys:
    case op::map_values:
    case op::interval:
    case op::sum:
    case op::pick: return operands == 1;
    case op::replace_matches:
    case op::date_difference:
    case op::age: return operands == 3;
    case op::if_: return operands > 1 && operands % 2 == 1;
    case op::case_: return operands > 1 && operands % 2 == 0;
    default: return operands == 2;
    }
}

}  // namespace pushdown::detail
