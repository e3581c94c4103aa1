#pragma once

#include <concepts>

#include "pushdown/functions/calls.hpp"

/// Bounds are whole numbers: values, days or seconds since 1970, or months since the year 0. They are computed in
/// arithmetic that cannot overflow: here if they are literals, and by the server if they are parameters.
namespace pushdown::detail {

constexpr expr_id add_call_of(plan& graph, const text& name, const type& result,
                              std::same_as<expr_id> auto... arguments) {
    const expr_id all[] = {arguments...};
    return add_call(graph, name, result, {all, sizeof...(arguments)});
}

inline constexpr wide_int endless = wide_int{1} << 100;

/// `offset`, plus the value of `term` if there is one.
struct bound {
    wide_int offset = 0;
    expr_id term = no_expr;   ///< A constant that only the server knows.
    wide_int term_least = 0;  ///< What it can be.
    wide_int term_most = 0;

    constexpr bool is_known() const { return term == no_expr; }
    constexpr bool is_endless() const { return offset > endless / 2 || offset < -endless / 2; }
    constexpr wide_int least() const { return offset + term_least; }
    constexpr wide_int most() const { return offset + term_most; }

    friend constexpr bound operator+(bound b, wide_int more) {
        b.offset += more;
        return b;
    }
    friend constexpr bound operator-(const bound& b, wide_int less) { return b + -less; }
};

/// Both ends belong to it.
struct interval {
    bound low{-endless};
    bound high{endless};
};

constexpr interval from(const bound& low) { return {.low = low}; }
constexpr interval up_to(const bound& high) { return {.high = high}; }
constexpr interval widened(const interval& values, wide_int slack) { return {values.low - slack, values.high + slack}; }

constexpr wide_int floor_quotient(wide_int a, wide_int n) { return a / n - (a % n < 0 ? 1 : 0); }

class bound_arithmetic {
public:
    constexpr explicit bound_arithmetic(plan& into) : graph{into} {}

    constexpr bound sum(const bound& a, const bound& b) {
        if (a.is_endless() || b.is_endless()) return a.is_endless() ? a : b;
        if (a.is_known() || b.is_known()) return a.is_known() ? b + a.offset : a + b.offset;
        return computed("plus", a.term_least + b.term_least, a.term_most + b.term_most, a.term, number_of(b)) +
               (a.offset + b.offset);
    }

    constexpr bound negated(const bound& b) {
        return (b.is_known() ? bound{} : computed("negate", -b.term_most, -b.term_least, b.term)) - b.offset;
    }

    constexpr bound difference(const bound& a, const bound& b) { return sum(a, negated(b)); }

    /// `n` is positive and below 2^32, as in the next two.
    constexpr bound times(const bound& b, wide_int n) {
        if (b.is_endless() || n == 1) return b;
        if (magnitude(b.least(), b.most()) >> 66 != 0) overflowed = true;
        if (b.is_known() || overflowed) return {overflowed ? 0 : b.offset * n};
        return computed("multiply", b.term_least * n, b.term_most * n, b.term, literal(n)) + b.offset * n;
    }

    /// Rounded down. The server's `intDiv` rounds towards zero, so it only gets what is not negative.
    constexpr bound quotient(const bound& b, wide_int n) {
        if (b.is_endless() || n == 1) return b;
        if (b.is_known()) return {floor_quotient(b.offset, n)};
        const wide_int lift = b.least() < 0 ? -floor_quotient(b.least(), n) : 0;
        const bound lifted = b + lift * n;
        return computed("intDiv", lifted.least() / n, lifted.most() / n, value(lifted), literal(n)) - lift;
    }

    /// Of what is not negative.
    constexpr bound remainder(const bound& b, wide_int n) {
        if (b.is_known()) return {b.offset % n};
        return {0, add_call_of(graph, "modulo", {}, value(b), literal(n)), 0, n - 1};
    }

    constexpr bound clamped(bound b, wide_int least, wide_int most) {
        if (b.most() <= least) return {least};
        if (b.least() >= most) return {most};
        if (b.least() < least) b = computed("greatest", least, b.most(), value(b), literal(least));
        if (b.most() > most) b = computed("least", b.least(), most, value(b), literal(most));
        return b;
    }

    /// The bound as an integer expression.
    constexpr expr_id value(const bound& b) {
        if (b.is_known()) return literal(b.offset);
        if (b.offset == 0) return number_of(b);
        return computed(b.offset < 0 ? text{"minus"} : text{"plus"}, b.least(), b.most(), b.term,
                        literal(b.offset < 0 ? -b.offset : b.offset))
            .term;
    }

    plan& graph;
    bool overflowed = false;  ///< Some number was too large to write, so no result may be used.

private:
    static constexpr wide_int magnitude(wide_int least, wide_int most) { return -least > most ? -least : most; }

    /// A large literal would be a UInt64, which has no type in common with an Int64.
    constexpr expr_id literal(wide_int number) {
        if (number > highest_of(types::uint64) || number < lowest_of(types::int64)) overflowed = true;
        const expr_id written = graph.add_integer(number);
        return number >> 32 > 0 ? add_call_of(graph, "toInt128", types::int128, written) : written;
    }

    /// The term as an Int64 or, if it or `reach` needs that, an Int128.
    constexpr expr_id widen(expr_id term, wide_int reach) {
        const type& own = graph[term].result;
        const bool is_large = reach >> 62 != 0 || own.bare() == types::uint64;
        if (own == types::int128 || (own == types::int64 && !is_large)) return term;
        return is_large ? add_call_of(graph, "toInt128", types::int128, term)
                        : add_call_of(graph, "toInt64", types::int64, term);
    }

    constexpr expr_id number_of(const bound& b) { return widen(b.term, magnitude(b.term_least, b.term_most)); }

    constexpr bound computed(const text& name, wide_int least, wide_int most, expr_id first, expr_id second = no_expr) {
        const expr_id operands[] = {widen(first, magnitude(least, most)), second};
        const auto is_large = [this](expr_id id) { return id != no_expr && graph[id].result == types::int128; };
        const type& result =
            is_large(operands[0]) || (is_large(second) && name != "intDiv") ? types::int128 : types::int64;
        return {0, add_call(graph, name, result, {operands, second == no_expr ? 1 : 2}), least, most};
    }
};

}  // namespace pushdown::detail
