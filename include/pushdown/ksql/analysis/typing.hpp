#pragma once

#include "pushdown/ksql/model/operations.hpp"
#include "pushdown/plan/plan.hpp"

namespace pushdown::ksql::detail {

/// Numbers compare with numbers, and anything else with its own type.
constexpr bool comparable(const type& a, const type& b) {
    return (is_numeric(a) && is_numeric(b)) || (a == b && !is_null(a));
}

constexpr bool castable(const type& from, const type& to) {
    if (from == to || is_null(from)) return true;
    if (from.is_array() || to.is_array()) return false;
    return from.is_string() || to.is_string() || (is_numeric(from) && is_numeric(to));
}

constexpr type widened(const type& a, const type& b) {
    if (!is_numeric(a) || !is_numeric(b)) return types::unknown;
    if (a == types::float64 || b == types::float64) return types::float64;
    if (a == decimal_literal || b == decimal_literal) return decimal_literal;
    return a.bytes > b.bytes ? a : b;
}

/// The result type of a call, from those of its operands. Unknown if they do not fit.
class call_typing {
public:
    constexpr call_typing(const plan_view& graph, range_of<expr_id> operands) : graph_{graph}, operands_{operands} {}

    constexpr type of(operation does, const type& cast_target) const {
        if (is_aggregate(does)) return of_aggregate(does);
        if (does <= operation::is_not_null) return given(fits_condition(does), types::boolean);
        switch (does) {
        case operation::plus: return at(0).is_string() && at(1).is_string() ? types::string : widened(at(0), at(1));
        case operation::negate:
        case operation::abs: return given(is_numeric(at(0)), at(0));
        case operation::element: return given(at(1) == types::int32, at(0).element());
        case operation::cast: return given(castable(at(0), cast_target), cast_target);
        case operation::case_: return of_case();
        case operation::as_value: return at(0);
        case operation::len: return given(all_are(types::string), types::int32);
        case operation::substring: return given(at(0).is_string() && all_are(types::int32, 1), types::string);
        case operation::trim:
        case operation::concat: return given(all_are(types::string), types::string);
        case operation::coalesce:
        case operation::if_null: return given(all_are(at(0)), at(0));
        default: return widened(at(0), at(1));
        }
    }

private:
    static constexpr type given(bool fits, const type& result) { return fits ? result : types::unknown; }

    constexpr const type& at(int i) const { return graph_[operands_[i]].result; }

    constexpr bool all_are(const type& wanted, int first = 0) const {
        for (int i = first; i < operands_.size; ++i)
            if (at(i) != wanted && !is_null(at(i))) return false;
        return true;
    }

    constexpr bool fits_condition(operation does) const {
        if (does <= operation::not_) return all_are(types::boolean);
        if (does >= operation::is_null) return true;
        if (does == operation::like) return all_are(types::string);
        const bool orders = does >= operation::less && does <= operation::greater_or_equals;
        if (orders && !is_numeric(at(0)) && !at(0).is_string()) return false;
        for (int i = 1; i < operands_.size; ++i)
            if (!comparable(at(0), at(i)) && (does != operation::in || !is_null(at(i)))) return false;
        return true;
    }

    constexpr type of_case() const {
        type result = types::null;
        for (int i = 0; i < operands_.size; ++i) {
            const bool is_condition = i % 2 == 0 && i + 1 < operands_.size;
            if (!is_condition && is_null(result)) result = at(i);
            if (is_condition ? !is_boolean(at(i)) : at(i) != result && !is_null(at(i))) return types::unknown;
        }
        return given(!is_null(result), result);
    }

    constexpr type of_aggregate(operation does) const {
        switch (does) {
        case operation::count: return types::int64;
        case operation::sum: return given(is_numeric(at(0)), at(0));
        case operation::avg: return given(is_numeric(at(0)), types::float64);
        case operation::min:
        case operation::max: return given(is_numeric(at(0)) || at(0).is_string(), at(0));
        default: return of_pick();
        }
    }

    /// `(value)`, `(value, ignore_nulls)`, `(value, count)` or `(value, count, ignore_nulls)`, the options literal.
    constexpr type of_pick() const {
        const bool counted = operands_.size > 1 && at(1) == types::int32 && graph_[operands_[1]].integer > 0;
        for (int i = 1; i < operands_.size; ++i)
            if (graph_[operands_[i]].kind != expr_kind::literal) return types::unknown;
        const int options = operands_.size - (counted ? 2 : 1);
        if (options > 1 || (options == 1 && !is_boolean(at(operands_.size - 1)))) return types::unknown;
        return counted ? at(0).array() : at(0);
    }

    const plan_view& graph_;
    range_of<expr_id> operands_;
};

}  // namespace pushdown::ksql::detail
