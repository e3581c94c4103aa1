#pragma once

#include <optional>

#include "pushdown/functions/evaluate.hpp"
#include "pushdown/functions/preimage/moments.hpp"

/// The way from a condition to a set of numbers, and back.
namespace pushdown::detail {

constexpr bool has_whole_values(const type& t) { return (t.is_integer() && t.bytes <= 8) || t.is_temporal(); }

/// The values of a type. Those of a wide moment are the ones on which all functions behave.
constexpr interval values_of(const type& t) {
    if (!is_wide_moment(t)) return {{lowest_of(t)}, {highest_of(t)}};
    const wide_int unit = t.is(type_family::date) ? 1 : seconds_per_day;
    return {{7 * unit}, {(last_whole_day - 35) * unit - 1}};
}

/// A constant among the values of a type: one number, or a few if it is of a finer or a coarser kind.
constexpr std::optional<interval> constant_among(calendar_arithmetic& math, expr_id id, const type& among) {
    const expr& e = math.graph[id];
    const type& own = e.is_string_literal() ? among : e.result;
    if (!e.is_constant() || e.result.nullable || !has_whole_values(own) || own.is_integer() != among.is_integer())
        return std::nullopt;
    const value known = beside(evaluator{math.graph}(id), own);
    const bool is_whole = own.is_integer() ? known.kind == value_kind::integer : known.is_temporal();
    if (e.is_string_literal() && (!is_whole || (own.is(type_family::date) && e.name.size > 10))) return std::nullopt;

    const wide_int reach = wide_int{1} << (own.is(type_family::date) ? 24 : 40);
    bound number = is_wide_moment(own) ? bound{0, id, -reach, reach} : bound{0, id, lowest_of(own), highest_of(own)};
    if (is_whole && !known.wall_clock) {
        number = {known.integer};
    } else if (is_whole && known.integer > 2 * seconds_per_day) {
        number = {0, e.is_string_literal() ? math.zoned("toDateTime", types::datetime, id, own.time_zone()) : id,
                  known.integer - 2 * seconds_per_day, known.integer + 2 * seconds_per_day};
    } else if (e.is_string_literal()) {
        return std::nullopt;
    }

    const interval exact{number, number};
    if (own.is(type_family::date) && among.is(type_family::datetime))
        return number.least() < 1 || number.most() > last_whole_day
                   ? std::nullopt
                   : std::optional{widened({math.times(number, seconds_per_day), math.times(number, seconds_per_day)},
                                           15 * 3600)};
    if (own.is(type_family::datetime) && among.is(type_family::date)) return std::nullopt;
    return widened(exact, own.is(type_family::datetime) && own.bytes == 8 && !is_whole ? 1 : 0);
}

/// The values that a subject can have in the rows that pass a condition. It may hold more, and never fewer.
class value_set {
public:
    static constexpr int most_intervals = 200;

    /// A wide moment keeps its far ends, unless it is known to be tame.
    constexpr explicit value_set(const type& subject, bool tame = false) : is_tame{tame}, subject_{subject} {
        if (!is_wide_moment(subject) || tame) return;
        parts.push(up_to(values_of(subject).low - 1));
        parts.push(from(values_of(subject).high + 1));
    }

    constexpr void add(interval more) {
        const interval all = values_of(subject_);
        if (more.low.least() > all.high.offset || more.high.most() < all.low.offset ||
            more.low.least() > more.high.most())
            return;
        if (more.low.most() <= all.low.offset) more.low = {-endless};
        if (more.high.least() >= all.high.offset) more.high = {endless};
        for (int i = parts.size() - 1; i >= 0; --i) {
            if (!joins(parts[i], more)) continue;
            if (parts[i].low.most() <= more.low.least()) more.low = parts[i].low;
            if (parts[i].high.least() >= more.high.most()) more.high = parts[i].high;
            parts.erase(i);
        }
        parts.push(more);
    }

    /// Whether a condition made of it would say nothing, or too much to be worth it.
    constexpr bool is_useless() const {
        for (const interval& part : parts)
            if (part.low.is_endless() && part.high.is_endless()) return true;
        return parts.empty() || parts.size() > most_intervals;
    }

    constexpr expr_id as_condition(calendar_arithmetic& math, expr_id subject) const {
        list<expr_id> branches;
        for (const interval& part : parts) branches.insert(0, condition_for(math, subject, part));
        return add_connective(math.graph, op::or_, branches);
    }

    list<interval> parts;
    bool is_tame;  ///< All lie within `values_of` their type.

private:
    /// Whether the two surely touch, and it is known which reaches further on each side.
    static constexpr bool joins(const interval& a, const interval& b) {
        const auto ordered = [](const bound& x, const bound& y) {
            return x.most() <= y.least() || y.most() <= x.least();
        };
        return a.low.most() <= b.high.least() + 1 && b.low.most() <= a.high.least() + 1 && ordered(a.low, b.low) &&
               ordered(a.high, b.high);
    }

    constexpr expr_id constant_for(calendar_arithmetic& math, const bound& b) const {
        // As a string, only what the evaluator reads back.
        const bool is_plain =
            b.is_known() &&
            b.offset < day_number({2106}) * (subject_.is(type_family::date) ? 1 : wide_int{seconds_per_day});
        if (subject_.is(type_family::date)) return is_plain ? math.spelled(b.offset, false) : math.as_date(b);
        if (subject_.is(type_family::datetime))
            return is_plain && subject_.time_zone() == "UTC" ? math.spelled(b.offset, true) : math.as_datetime(b);
        if (b.is_known()) return math.graph.add_integer(b.offset);
        if (b.offset == 0 && math.graph[b.term].result.bare() == subject_.bare()) return b.term;
        return add_cast(math.graph, math.value(math.clamped(b, lowest_of(subject_), highest_of(subject_))),
                        subject_.bare());
    }

    constexpr expr_id condition_for(calendar_arithmetic& math, expr_id subject, const interval& part) const {
        const auto compared = [&](const text& name, const bound& b) {
            return add_predicate(math.graph, name, subject, constant_for(math, b));
        };
        const bool has_fractions = subject_.is(type_family::datetime) && subject_.bytes == 8;
        if (part.low.term == part.high.term && part.low.offset == part.high.offset && !has_fractions)
            return compared("equals", part.low);
        list<expr_id> ends;
        if (!part.low.is_endless()) ends.push(compared("greaterOrEquals", part.low));
        const bool half_open = has_fractions || (subject_.is(type_family::datetime) && part.high.most() < last_second);
        if (!part.high.is_endless())
            ends.push(half_open ? compared("less", part.high + 1) : compared("lessOrEquals", part.high));
        return add_connective(math.graph, op::and_, ends);
    }

    type subject_;
};

/// One step inwards: from the values of a call to those of its argument that is not constant.
struct inversion {
    calendar_arithmetic& math;
    expr_id call;
    const value_set& results;

    expr_id inner = no_expr;  ///< Stays so if the function has no preimage here.
    list<interval> values{};
    bool never_wraps = false;  ///< The function is right for every wide moment.

    /// Whether no far date can give one of the results.
    constexpr bool is_tame() const {
        const interval usual = values_of(math.graph[inner].result);
        for (const interval& part : values)
            if (part.low.least() <= usual.low.offset || part.high.most() >= usual.high.offset) return false;
        return never_wraps;
    }

    constexpr const expr& head() const { return math.graph[call]; }
    constexpr expr_id operand(int i) const { return i < head().operands.count ? math.graph.operand(call, i) : no_expr; }
    constexpr const expr& argument(int i) const { return math.graph[operand(i)]; }

    /// `preimage` maps an interval of results to the arguments that can give one of them.
    constexpr void found(expr_id variable, const auto& preimage) {
        inner = variable;
        for (const interval& part : results.parts) values.push(preimage(part));
    }

    /// Adds the arguments for which the function leaves the range of its result: it may give anything for them.
    constexpr void include_overflow(const auto& preimage, wide_int margin = 0) {
        if (is_wide_moment(head().result)) return;  // the far ends are among the results already
        const interval range = widened(values_of(head().result), -margin);
        values.push(preimage(up_to(range.low - 1)));
        values.push(preimage(from(range.high + 1)));
    }
};

}  // namespace pushdown::detail
