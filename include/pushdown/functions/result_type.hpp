#pragma once

#include "pushdown/functions/types/aggregates.hpp"
#include "pushdown/functions/types/moments.hpp"
#include "pushdown/functions/types/numbers.hpp"

namespace pushdown::detail {

/// False only where the engine is sure to refuse. A constant string is read as a value of the other side's type.
constexpr bool comparable(const expr& a, const expr& b) {
    const auto refused = [](const expr& x, const type& other) {
        if (x.result.is(type_family::date) || x.result.bare() == types::uuid) return other.is_number();
        if (x.result.is_array()) return other.is_number() || other.is_temporal();
        return x.result.is_string() && !x.is_constant() && (other.is_number() || other.is_temporal());
    };
    return !refused(a, b.result) && !refused(b, a.result);
}

constexpr bool within(domain accepted, const type& t) {
    if (!t.is_string() && !t.is_number() && !t.is_temporal()) return true;
    switch (accepted) {
    case domain::any: return true;
    case domain::number: return !t.is_string();
    case domain::temporal: return t.is_temporal();
    case domain::time: return t.is(type_family::datetime);
    case domain::string: return t.is_string();
    }
    return true;
}

/// Works out the type of a scalar call as the engine does, or leaves it unknown.
class scalar_typer {
public:
    constexpr explicit scalar_typer(const typed_call& call) : call_{call}, callee_{call.callee} {}

    constexpr type result() const {
        const result_rule rule = callee_.rule;
        if (rule == result_rule::fixed) return wrapped(callee_.result);
        if (rule == result_rule::comparison) return wrapped(types::uint8.or_null(compares_nulls_in_tuple()));
        if (call_.arguments.empty() && rule > result_rule::datetime64) return {};
        if (rule >= result_rule::array) return rule <= result_rule::mapped ? container_type(call_) : type{};
        const type& first = call_.at(0);
        switch (rule) {
        case result_rule::never_null: return callee_.result;
        case result_rule::parsed: return callee_.result.or_null(wrapped(callee_.result).is_nullable());
        case result_rule::defaulted: return in_dictionary(callee_.result);
        case result_rule::logical: return wrapped(logical());
        case result_rule::zoned: return wrapped(zoned_type(call_).or_null(callee_.result.nullable));
        case result_rule::datetime64: return wrapped(datetime64_type(call_).or_null(callee_.result.nullable));
        case result_rule::first:
            return first.is(type_family::tuple) || (first.is_array() && first.low_cardinality)
                       ? type{}
                       : wrapped(passed_through(callee_, without_dictionary(first).bare()));
        case result_rule::unchanged: return first;
        case result_rule::last: return without_dictionary(call_.last());
        case result_rule::nullable: return first.is(type_family::tuple) ? type{} : in_dictionary(first.or_null());
        case result_rule::not_null: return first.low_cardinality ? type{} : without_dictionary(first).bare();
        case result_rule::dictionary: return dictionary(first);
        case result_rule::arithmetic: return wrapped(arithmetic(first.bare(), call_.last().bare()));
        case result_rule::magnitude: return wrapped(magnitude_type(first));
        case result_rule::bitwise: return wrapped(bitwise_type(first, call_.last()));
        case result_rule::sized: return wrapped(sized());
        case result_rule::joined: return wrapped(joined());
        case result_rule::common: return is_special(call_.last()) ? type{} : in_dictionary(call_.common());
        case result_rule::branches: return common_type(call_.common(1, 2), without_dictionary(call_.last()));
        case result_rule::cases: return common_type(call_.common(2, 2), without_dictionary(call_.last()));
        case result_rule::coalesced:
            return in_dictionary(first.nullable ? call_.common().bare().or_null(call_.last().nullable)
                                                : without_dictionary(first));
        case result_rule::truncated: return wrapped(truncated_type(call_));
        case result_rule::shifted:
            return call_.count() == 2 ? wrapped(shifted_type(first.bare(), callee_.length)) : type{};
        case result_rule::precise:
            return call_.count() == 1 && !precision_of(first).empty() ? wrapped(without_dictionary(first).bare())
                                                                      : type{};
        default: return {};
        }
    }

private:
    static constexpr bool may_be_dictionary(const type& t) {
        return t.family != type_family::decimal && t.family != type_family::enumeration &&
               t.family != type_family::map && t.family != type_family::tuple &&
               (t.family != type_family::datetime || t.bytes == 4);
    }

    /// Most functions pass NULL through, and keep the dictionary of their one LowCardinality argument.
    /// An argument of unknown type is taken for a plain one only by a function that is described: their types are
    /// what the analyses go by.
    constexpr type wrapped(type result) const {
        if (!result.is_known()) return result;
        const op role = callee_.role;
        const bool is_connective = role == op::and_ || role == op::or_;
        const int counted = is_membership(role) && !call_.arguments.empty() ? 1 : call_.arguments.size;
        int varying = 0;
        for (int i = 0; i < counted; ++i) {
            const expr& e = call_.argument(i);
            const type& given = e.result;
            if (!callee_.is_described && (given.family == type_family::unknown || given.array_depth > 1)) return {};
            if (given.family == type_family::other && given.may_hold_any_type()) return {};
            if (given.array_depth == 0 && result.array_depth == 0) {
                if (given.family == type_family::nothing && !is_connective) return types::null;
                result.nullable = result.nullable || given.nullable;
                result.low_cardinality = result.low_cardinality || given.low_cardinality;
            }
            if ((e.traits & has::row_value) != 0) ++varying;
        }
        if (result.array_depth > 0) return result;
        if (result.low_cardinality && (varying > 1 || is_connective || !may_be_dictionary(result)))
            result.low_cardinality = false;
        return result.nullable && (result.family == type_family::map || result.family == type_family::tuple) ? type{}
                                                                                                             : result;
    }

    /// For a function that treats NULL in its own way.
    constexpr type in_dictionary(type result) const {
        if (!result.is_array()) result.low_cardinality = wrapped(result.bare()).low_cardinality;
        return result;
    }

    /// Tuples are compared member by member.
    constexpr bool compares_nulls_in_tuple() const {
        for (int i = 0; i < call_.arguments.size; ++i)
            if (const type& t = call_.argument(i).result; t.family == type_family::tuple && !t.is_array())
                if (t.base.contains("Nullable(")) return true;
        return false;
    }

    constexpr type logical() const {
        for (int i = 0; i < call_.arguments.size; ++i)
            if (call_.at(i).base == types::boolean.base) return types::boolean;
        return types::uint8;
    }

    constexpr type arithmetic(const type& a, const type& b) const {
        return a.is_temporal() || b.is_temporal() ? moment_arithmetic(callee_.role, a, b)
                                                  : number_arithmetic(callee_.role, a, b, call_.store);
    }

    constexpr type joined() const {
        for (int i = 0; i < call_.count(); ++i)
            if (const type& t = call_.at(i); t.is(type_family::string) || t.is_number() || t.is_temporal())
                return types::string;
        return {};
    }

    /// The entry's own type is spelled up to the number: `Decimal(18, ` or `FixedString(`.
    constexpr type sized() const {
        if (call_.count() != 2 || !call_.argument(1).is_integer_literal()) return {};
        type result = callee_.result;
        result.base = call_.store.keep(string_buffer{} << result.base << call_.argument(1).integer << ')');
        return result;
    }

    static constexpr type dictionary(type value) {
        value.low_cardinality = true;
        return value.is_string() || value.is_integer() || value.is(type_family::date) ? value : type{};
    }

    const typed_call& call_;
    const function& callee_;
};

/// The type of a call, or an unknown one. `name` is as it was written, with an aggregate's combinators.
constexpr type result_type(const typed_call& call, const text& name) {
    const function& callee = call.callee;
    if (callee.kind == function_kind::scalar) return scalar_typer{call}.result();
    if (callee.kind == function_kind::aggregate) return aggregate_typer{call}.result(callee, name);
    if (callee.rule == result_rule::first) return without_dictionary(call.at(0));
    return call.arguments.empty() || callee.rule == result_rule::never_null ? callee.result : type{};
}

}  // namespace pushdown::detail
