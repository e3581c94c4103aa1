#pragma once

#include <cstdint>

#include "pushdown/plan/roles.hpp"
#include "pushdown/plan/time_units.hpp"
#include "pushdown/plan/type.hpp"

namespace pushdown {

/// How a function's result follows its one argument that is not constant.
enum class monotonicity : std::uint8_t {
    none,
    unknown,
    followed,   ///< The engine was seen to show a condition. What it prunes by it is not known.
    declared,   ///< The engine shows a condition, and prunes nothing by it.
    piecewise,  ///< Only within a piece, as `toHour` within a day.
    always,
};

enum class determinism : std::uint8_t {
    pure,
    per_query,  ///< One value for the whole query, such as `now()`.
    per_row,    ///< Such as `rand()`.
    stateful,   ///< Depends on the rows around it, such as `rowNumberInAllBlocks()`.
    unknown,    ///< Nothing may be assumed of a call, and it is never moved.
};

namespace detail {

constexpr bool is_in_doubt(monotonicity how) { return how == monotonicity::unknown || how == monotonicity::followed; }

/// How the result's type follows from the arguments'.
enum class result_rule : std::uint8_t {
    fixed,       ///< `result`, Nullable if an argument is, and LowCardinality if the one that varies is.
    never_null,  ///< `result` exactly.
    parsed,      ///< As `fixed`, but never LowCardinality.
    defaulted,   ///< As `fixed`, but never Nullable.
    logical,     ///< UInt8, or Bool if an argument is.
    comparison,  ///< UInt8, if the arguments can be compared.
    zoned,       ///< `result`, in the zone of the second argument if that names one, else of the first.
    datetime64,  ///< DateTime64 with the precision and zone given.
    first,       ///< The first argument's.
    unchanged,   ///< The first argument's, with all its LowCardinality.
    last,        ///< The last argument's.
    nullable,    ///< The first argument's, made Nullable.
    not_null,    ///< The first argument's, without Nullable.
    dictionary,  ///< The first argument's, made LowCardinality.
    arithmetic,  ///< Widened as by `+`, `-`, `*`, `/`, `intDiv`, `%` or negation.
    magnitude,   ///< As `abs`.
    bitwise,     ///< The wider of two integers, signed if either is.
    sized,       ///< `result`, with the second argument as its scale or length.
    joined,      ///< String, as `concat` gives for all but containers.
    common,      ///< The common type of all arguments.
    branches,    ///< The common type of the branches of `if` or `multiIf`.
    cases,       ///< The common type of the results of `CASE x WHEN ...`.
    coalesced,   ///< The common type, Nullable only if the last argument is.
    truncated,   ///< As `dateTrunc` and `toStartOfInterval`: by the unit.
    shifted,     ///< As `addDays` and `addHours`, which makes a time of a date.
    precise,     ///< The first argument's, if that is a DateTime64.

    // Of containers: see `functions/types/containers.hpp`.
    array,    ///< An array of the common type.
    tuple,    ///< A tuple of the arguments' types.
    map,      ///< A map of the common types of the keys and of the values.
    element,  ///< An element of the first argument, or a value if that is a map.
    found,    ///< An element of the last argument.
    field,    ///< The element of a tuple that the second argument names.
    keys,
    values,
    mapped,  ///< An array of what the lambda gives.

    // Of aggregates: see `functions/types/aggregates.hpp`. With an array as `result`, an array of that.
    sum,        ///< The widest type of the first argument's family.
    mean,       ///< Float64, but the first argument's for a date or a time.
    spread,     ///< Float64, but Float32 if all arguments are.
    quantile,   ///< Float64 for integers and floats; else the first argument's.
    digest,     ///< The same with Float32.
    collected,  ///< An array of the first argument's, without NULLs.
    combined,   ///< By the aggregate and the combinators in its name.
    unknown,
};

/// What the argument that is not constant must be.
enum class domain : std::uint8_t { any, number, temporal, time, string };

enum class function_kind : std::uint8_t { unknown, scalar, aggregate, window };

/// Which row `min`, `max`, `argMin` and `argMax` pick.
enum class extreme : std::uint8_t { neither, least, greatest };

template <class... Types>
inline constexpr type type_list[] = {Types::value..., {}};

}  // namespace detail

/// All that is known of a function. Start from a name, and say what holds:
///
///     inline constexpr auto price_band = function{"priceBand"}.takes<Int64>().returns<UInt8>().monotone();
struct function {
    detail::text name{};  ///< The engine's own, and no alias. Empty where several functions share the entry.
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
    bool is_described = true;  ///< By hand. If it is only measured, it may be a search that an index serves.
    detail::extreme picks = detail::extreme::neither;
    std::int16_t argument_count = -1;  ///< Of `argument_types`, if they are declared.
    const detail::type* argument_types = nullptr;
    std::uint32_t follows_otherwise =
        0;                             ///< The measured versions of which `to_engine` is not true, as a `version_set`.
    std::uint32_t maps_otherwise = 0;  ///< The same for `maps_ranges`.
    detail::period length{};           ///< The period that it rounds to, counts or adds.
    detail::type result{};
    detail::text total_for{};  ///< The arguments for which it is known never to throw: see `functions/totality.hpp`.

    /// Its calls in C++ are held to these.
    template <class... Types>
    constexpr function takes() const {
        function f = *this;
        f.argument_count = sizeof...(Types);
        f.argument_types = detail::type_list<Types...>;
        return f;
    }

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
};

namespace detail {

/// An entry of `versions/functions.hpp`.
/// A probe tells that the engine takes a function for always monotone by the ranges that it maps.
constexpr function measured(function_kind kind, determinism varies, result_rule rule, const type& result,
                            monotonicity to_engine, std::uint32_t follows_otherwise, std::uint32_t maps_otherwise,
                            const text& name = {}) {
    return {.name = name,
            .kind = kind,
            .rule = rule,
            .determinism = varies,
            .to_engine = to_engine,
            .maps_ranges = to_engine == monotonicity::always,
            .is_described = false,
            .follows_otherwise = follows_otherwise,
            .maps_otherwise = maps_otherwise,
            .result = result};
}

constexpr op role_in_call(const function& callee, int operands) {
    return callee.role == op::other || takes(callee.role, operands) ? callee.role : op::other;
}

/// Whether two calls with different names are of one function, as those of `lcase` and `lower` are.
constexpr bool is_same_function(const function& a, const function& b) { return !a.name.empty() && a.name == b.name; }

/// Stands for every function that is in no table: legal, opaque and never moved.
inline constexpr function unknown_function{
    .kind = function_kind::unknown, .determinism = determinism::unknown, .is_described = false};

}  // namespace detail
}  // namespace pushdown
