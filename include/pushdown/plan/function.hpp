#pragma once

#include <cstdint>

#include "pushdown/plan/type.hpp"

namespace pushdown {

/// How a function's result follows its one argument that is not constant.
enum class monotonicity : std::uint8_t {
    none,
    declared,   ///< The engine shows a condition, and prunes nothing by it.
    piecewise,  ///< Only within a piece, as `toHour` within a day.
    always,
};

enum class determinism : std::uint8_t {
    pure,
    per_query,  ///< One value for the whole query, such as `now()`.
    per_row,    ///< Such as `rand()`.
    stateful,   ///< Depends on the rows around it, such as `rowNumberInAllBlocks()`.
};

namespace detail {

/// The functions that an analysis knows by their meaning. All others are `other`.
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
    pick,  ///< An aggregate that returns one of its inputs: `any`, `min`, `max`.
};

constexpr bool is_comparison(op role) { return role >= op::equals && role <= op::greater_or_equals; }
constexpr bool is_membership(op role) { return role >= op::in && role <= op::global_not_in; }

/// How the result's type follows from the arguments'.
enum class result_rule : std::uint8_t {
    fixed,       ///< `result`, Nullable if an argument is.
    never_null,  ///< `result` exactly.
    zoned,       ///< `result`, in the zone of the last argument if that names one, else of the first.
    first,       ///< The first argument's.
    last,        ///< The last argument's.
    nullable,    ///< The first argument's, made Nullable.
    not_null,    ///< The first argument's, without Nullable.
    arithmetic,  ///< Widened as by `+`, `-`, `*`, `/`, `intDiv`, `%` or negation.
    comparison,  ///< UInt8, if the arguments can be compared.
    common,      ///< The common type of all arguments.
    branches,    ///< The common type of the branches of `if` or `multiIf`.
    coalesced,   ///< The common type, Nullable only if the last argument is.
    element,     ///< An element of the first argument.
    array,       ///< An array of the common type.
    sum,         ///< The widest type of the first argument's family.
    datetime64,  ///< DateTime64 with the precision and zone given.
    truncated,   ///< As `dateTrunc` and `toStartOfInterval`: by the unit.
    magnitude,   ///< As `abs`.
    bitwise,     ///< The wider of two integers, signed if either is.
    joined,      ///< String, as `concat` gives for all but containers.
    later_day,   ///< As `addDays`: the first argument's, if that is a date or a time.
    later_time,  ///< As `addHours`, which makes a time of a date.
    sized,       ///< `result`, with the second argument as its scale or length.
    dictionary,  ///< The first argument's, made LowCardinality.
    quantile,    ///< Float64 for integers and floats; else the first argument's.
    mean,        ///< Float64, but the first argument's for a date or a time.
    spread,      ///< Float64, but Float32 for a Float32.
    parsed,      ///< `result`, Nullable if an argument is, and never LowCardinality.
    precise,     ///< The first argument's, if that is a DateTime64.
    collected,   ///< An array of the first argument's, without NULLs.
    cases,       ///< The common type of the results of `CASE x WHEN ...`.
    unknown,
};

/// What the argument that is not constant must be.
enum class domain : std::uint8_t { any, number, temporal, time, string };

enum class function_kind : std::uint8_t { unknown, scalar, aggregate, window };

}  // namespace detail

/// All that is known of a function. Start from a name, and say what holds:
///
///     inline constexpr auto price_band = function{"priceBand"}.returns<UInt8>().monotone();
struct function {
    detail::text name{};
    detail::op role = detail::op::other;
    detail::function_kind kind = detail::function_kind::scalar;
    detail::result_rule rule = detail::result_rule::unknown;
    detail::domain accepts = detail::domain::any;
    pushdown::determinism determinism = determinism::pure;
    monotonicity to_engine = monotonicity::none;  ///< What the engine's index analysis believes.
    monotonicity in_truth = monotonicity::none;   ///< What a rewrite may rely on.
    bool maps_ranges = false;                     ///< As a key `f(x)`, the engine turns a range on `x` into one on it.
    bool searches_tokens = false;                 ///< By the tokenizer of a text index, if one serves it.
    bool any_case = false;                        ///< The engine reads its name in any letter case.
    detail::type result{};
    detail::text stands_for{};  ///< The function of which this is another name, if it is.
    detail::text total_for{};   ///< The arguments for which it is known never to throw: see `functions/totality.hpp`.

    template <class Type>
    constexpr function returns() const {
        return returns(Type::value);
    }
    constexpr function returns(const detail::type& fixed, detail::result_rule how = detail::result_rule::fixed) const {
        function f = *this;
        f.result = fixed;
        f.rule = how;
        return f;
    }
    constexpr function returns(detail::result_rule how) const { return returns({}, how); }

    /// Monotone, and the engine's index analysis knows it.
    constexpr function monotone(monotonicity how = monotonicity::always) const {
        function f = *this;
        f.to_engine = f.in_truth = how;
        return f;
    }
    /// Monotone, though the engine makes no use of it.
    constexpr function monotone_unnoticed() const {
        function f = *this;
        f.in_truth = monotonicity::always;
        return f;
    }
    /// Monotone, and so plainly that a range on `x` reaches a key `f(x)`.
    constexpr function rounding() const {
        function f = monotone();
        f.maps_ranges = true;
        return f;
    }
    constexpr function varies(pushdown::determinism how) const {
        function f = *this;
        f.determinism = how;
        return f;
    }
    constexpr function never_throws() const { return total(".*"); }
    constexpr function total(const detail::text& signatures) const {
        function f = *this;
        f.total_for = signatures;
        return f;
    }
    constexpr function aggregate(detail::function_kind which = detail::function_kind::aggregate) const {
        function f = *this;
        f.kind = which;
        return f;
    }
    constexpr function of(detail::domain argument) const {
        function f = *this;
        f.accepts = argument;
        return f;
    }
    constexpr function alias_of(const detail::text& original) const {
        function f = in_any_case();
        f.stands_for = original;
        return f;
    }
    constexpr function in_any_case() const {
        function f = *this;
        f.any_case = true;
        return f;
    }
};

namespace detail {

/// The analyses index operands freely, so a call with too few or too many loses its meaning.
constexpr op role_in_call(const function& callee, int operands) {
    const op role = callee.role;
    const bool unary = role == op::not_ || role == op::is_null || role == op::is_not_null || role == op::negate ||
                       role == op::materialize || role >= op::empty;
    bool fits = operands == (unary ? 1 : 2);
    if (role == op::and_ || role == op::or_ || role == op::index_hint || role == op::convert || role == op::if_null)
        fits = operands > 0;
    if (role == op::if_) fits = operands > 1 && operands % 2 == 1;
    return fits || role == op::tuple || role == op::array ? role : op::other;
}

/// Whether two entries are one function to the engine, as `DATE` and `toDate` are.
constexpr bool is_same_function(const function& a, const function& b) {
    return a.kind == function_kind::scalar && b.kind == function_kind::scalar &&
           (a.stands_for.empty() ? a.name : a.stands_for) == (b.stands_for.empty() ? b.name : b.stands_for);
}

/// Stands for every function that is in no table: legal, opaque and never moved.
inline constexpr function unknown_function{.kind = function_kind::unknown};

}  // namespace detail
}  // namespace pushdown
