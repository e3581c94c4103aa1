#pragma once

#include "pushdown/functions/patterns.hpp"
#include "pushdown/functions/value.hpp"
#include "pushdown/plan/plan.hpp"

namespace pushdown::detail {

/// The items on the right of IN.
constexpr range_of<expr_id> members_of(const plan_view& graph, expr_id membership) {
    const expr_id* const set = graph.operands(membership).data + 1;
    return graph[*set].role == op::tuple || graph[*set].role == op::array ? graph.operands(*set)
                                                                          : range_of<expr_id>{set, 1};
}

/// `getSetting('session_timezone') != ''`, by which a rewrite guards a condition. It is taken to be false.
constexpr bool asks_for_session_zone(const plan_view& graph, expr_id id) {
    if (graph.exprs[id].role != op::not_equals) return false;
    const expr_id asked = graph.operand(id, 0);
    const expr& blank = graph[graph.operand(id, 1)];
    return graph[asked].role == op::setting && graph[graph.operand(asked, 0)].name == "session_timezone" &&
           blank.is_string_literal() && blank.name.empty();
}

/// Computes the few functions whose value decides where a filter goes. Everything else is unknown.
class evaluator {
public:
    /// What the columns hold: unknown values, or what an outer join pads them with.
    enum class columns : std::uint8_t { unknown, defaults, nulls };

    /// `padded` names the sources whose columns hold that. All do if it is empty.
    constexpr explicit evaluator(const plan_view& graph, columns contents = columns::unknown,
                                 range_of<node_id> padded = {})
        : graph_{graph}, contents_{contents}, padded_{padded} {}

    constexpr value operator()(expr_id id) const {
        const value result = of(id);
        return result.at_least ? value{} : result;
    }

    /// The same, or else the least that the value can be.
    constexpr value lower_bound(expr_id id) const { return of(id); }

private:
    /// No server's clock is behind 2020.
    static constexpr int earliest_today = day_number({2020});

    constexpr value of(expr_id id) const {
        const expr& e = graph_.exprs[id];
        if (e.kind == expr_kind::literal) return literal(e);
        if (e.kind == expr_kind::column && contents_ != columns::unknown && is_padded(e))
            return default_of(e.result.or_null(contents_ == columns::nulls));
        if (e.kind == expr_kind::member) return subcolumn(argument(id, 0), e.name);
        if (e.kind != expr_kind::call) return {};
        if (e.role == op::subcolumn) return subcolumn(argument(id, 0), graph_[graph_.operand(id, 1)].name);
        if (e.role == op::clock) return clock(e.result);
        if (e.uses(has::query_value) && asks_for_session_zone(graph_, id)) return truth_constant(false);
        return e.operands.count > 0 ? call(id, e) : value{};
    }

    static constexpr value subcolumn(const value& whole, const text& name) {
        if (name == "null" && whole.is_known()) return truth_constant(whole.kind == value_kind::null);
        return name == "size" && whole.kind == value_kind::string ? integer_constant(whole.string.size) : value{};
    }

    constexpr bool is_padded(const expr& column) const {
        for (const node_id source : padded_)
            if (source == column.node) return true;
        return padded_.empty();
    }

    static constexpr value clock(const type& result) {
        if (result.is(type_family::date)) return {.kind = value_kind::day, .integer = earliest_today, .at_least = true};
        return {.kind = value_kind::second, .integer = wide_int{earliest_today} * seconds_per_day, .at_least = true};
    }

    static constexpr value literal(const expr& e) {
        if (e.result.family == type_family::nothing) return null_value;
        if (e.result.is_string()) return string_constant(e.name);
        return e.result.is_integer() ? integer_constant(e.integer) : number_from(e.name);
    }

    constexpr value argument(expr_id id, int i) const { return of(graph_.operand(id, i)); }
    constexpr const type& type_of(expr_id id, int i) const { return graph_[graph_.operand(id, i)].result; }

    constexpr value call(expr_id id, const expr& e) const {
        if (e.role == op::and_ || e.role == op::or_) return connective(id, e.role == op::or_);
        if ((e.role == op::empty || e.role == op::not_empty) && graph_[graph_.operand(id, 0)].role == op::array)
            return truth_constant((graph_[graph_.operand(id, 0)].operands.count == 0) == (e.role == op::empty));
        const value first = argument(id, 0);
        if (!first.is_known()) return {};
        if (e.role >= op::is_null && e.role <= op::is_not_null)
            return truth_constant((first.kind == value_kind::null) == (e.role == op::is_null));
        if (e.role == op::if_null || e.role == op::if_) return choice(id, e, first);
        if (first.kind == value_kind::null) return passes_null(e) ? first : value{};
        if (is_comparison(e.role)) return compare(id, e.role, first);
        if (is_membership(e.role)) return membership(id, e.role, first);
        if (e.role == op::not_)
            return first.keeps() != answer::unknown ? truth_constant(first.keeps() == answer::no) : value{};
        if (e.role == op::materialize || e.role == op::to_nullable) return first;
        if (e.role == op::cast || e.role == op::convert) return converted(first, e.result);
        if (first.kind == value_kind::string) return of_string(id, e, first.string);
        if (e.operands.count != 2) return e.operands.count == 1 ? of_date(e, first) : value{};
        const expr_id second = graph_.operand(id, 1);
        return graph_[second].role == op::interval
                   ? shifted(e, first, graph_[second].callee->length, argument(second, 0))
                   : arithmetic(e, first, of(second));
    }

    constexpr value choice(expr_id id, const expr& e, const value& first) const {
        if (e.role == op::if_null)
            return first.kind != value_kind::null ? first : e.operands.count == 2 ? argument(id, 1) : value{};
        return e.operands.count != 3 || first.keeps() == answer::unknown
                   ? value{}
                   : argument(id, first.keeps() == answer::yes ? 1 : 2);
    }

    static constexpr bool passes_null(const expr& e) {
        const result_rule rule = e.callee->rule;
        return rule == result_rule::fixed || rule == result_rule::comparison || rule == result_rule::arithmetic ||
               rule == result_rule::logical || rule == result_rule::first || rule == result_rule::unchanged;
    }

    constexpr value connective(expr_id id, bool is_or) const {
        value result = truth_constant(!is_or);
        for (const expr_id operand : graph_.operands(id)) {
            const value part = (*this)(operand);
            if (part.is_number() && part.keeps() == answer_of(is_or)) return truth_constant(is_or);
            if (!part.is_number() && result.is_known()) result = part.kind == value_kind::null ? part : value{};
        }
        return result;
    }

    constexpr value compare(expr_id id, op role, const value& first) const {
        const value second = argument(id, 1);
        if (second.kind == value_kind::null) return second;
        const auto order = order_of(beside(first, type_of(id, 1)), beside(second, type_of(id, 0)));
        return order ? truth_constant(satisfies(role, *order)) : value{};
    }

    constexpr value membership(expr_id id, op role, const value& first) const {
        const bool negated = role == op::not_in || role == op::global_not_in;
        value result = truth_constant(negated);
        for (const expr_id member : members_of(graph_, id)) {
            const value item = beside((*this)(member), type_of(id, 0));
            const auto order = order_of(first, item);
            if (order == 0) return truth_constant(!negated);
            if (!order && item.kind != value_kind::null) result = {};
        }
        return result;
    }

    static constexpr value converted(const value& from, const type& target) {
        const value read = beside(from, target);
        if (read.at_least)
            return target.is(type_family::date) && read.kind == value_kind::second
                       ? value{.kind = value_kind::day, .integer = read.integer / seconds_per_day - 1, .at_least = true}
                       : value{};
        if (target.is_integer() && read.kind == value_kind::integer)
            return target.bytes > 8 || (read.integer >= lowest_of(target) && read.integer <= highest_of(target))
                       ? read
                       : value{};
        if (target.is(type_family::floating) && read.is_number() && (target.bytes == 8 || read.as_real() == 0))
            return read;
        if (target.is(type_family::date) && read.kind == value_kind::second && read.integer == 0 && !read.wall_clock)
            return {value_kind::day};
        const bool unchanged = (target.is(type_family::date) && read.kind == value_kind::day) ||
                               (target.is(type_family::datetime) && read.kind == value_kind::second) ||
                               (target.is(type_family::string) && read.kind == value_kind::string);
        return unchanged ? read : value{};
    }

    constexpr value of_string(expr_id id, const expr& e, const text& subject) const {
        if (e.role == op::empty || e.role == op::not_empty)
            return truth_constant(subject.empty() == (e.role == op::empty));
        if (e.role == op::length) return integer_constant(subject.size);
        if (e.role == op::parse_or_default && subject.empty() && e.result.is_number())
            return e.callee->result.nullable ? null_value : default_of(e.result.bare());
        if (e.role == op::lower || e.role == op::upper) return subject.empty() ? string_constant({}) : value{};
        const value other = e.operands.count == 2 ? argument(id, 1) : value{};
        if (other.kind != value_kind::string) return {};
        if (e.role == op::starts_with) return truth_constant(subject.starts_with(other.string));
        const bool searches = (e.role == op::has_token && !e.callee->result.nullable) || e.role == op::ends_with ||
                              e.role == op::position;
        if (searches && other.string.size > subject.size) return truth_constant(false);
        if (e.role < op::like || e.role > op::not_ilike) return {};
        bool plain = !other.string.contains('\\') && e.role <= op::not_like && subject.size <= 1000;
        for (const char c : subject) plain = plain && (c & 0x80) == 0;
        if (!plain && !subject.empty()) return {};
        return truth_constant(is_like(subject, other.string) != (e.role == op::not_like || e.role == op::not_ilike));
    }

    /// Months differ in length, and days in zones that change their clocks. So most shifts give only a lower bound.
    static constexpr value shifted(const expr& e, value moment, const period& unit, const value& count) {
        constexpr int day = seconds_per_day;
        const bool in_days = moment.kind == value_kind::day;
        if (!moment.is_temporal() || count.kind != value_kind::integer || count.at_least ||
            (e.role != op::plus && e.role != op::minus) || !(in_days ? unit.is_whole_days() : unit.is_whole_seconds()))
            return {};
        const wide_int steps = e.role == op::plus ? count.integer : -count.integer;
        const int days_of_months = unit.months == 12 ? (steps < 0 ? 366 : 365) : unit.months * (steps < 0 ? 31 : 28);
        const bool exact = unit.months == 0 && (in_days || (unit.days == 0 && !moment.wall_clock));
        const wide_int seconds = steps * (unit.seconds + (unit.days + days_of_months) * day) - (exact ? 0 : 3 * day);
        moment.integer += in_days ? seconds / day : seconds;
        moment.at_least = moment.at_least || !exact;
        // Far from both ends of the type, where it would wrap around.
        const wide_int days = in_days ? moment.integer : moment.integer / day;
        return days > 0 && days < 2 * earliest_today ? moment : value{};
    }

    static constexpr value real_arithmetic(op role, double a, double b) {
        if (role == op::divide && b != 0) return {.kind = value_kind::real, .real = a / b};
        return role == op::multiply && (a == 0 || b == 0) ? value{value_kind::real} : value{};
    }

    static constexpr value arithmetic(const expr& e, const value& a, const value& b) {
        constexpr wide_int small = wide_int{1} << 31;
        if (b.at_least || (a.at_least && e.role != op::plus && e.role != op::minus)) return {};
        if (a.is_number() && b.is_number() && e.result.bare() == types::float64)
            return real_arithmetic(e.role, a.as_real(), b.as_real());
        if (b.kind != value_kind::integer || (a.kind != value_kind::integer && !a.is_temporal())) return {};
        if (a.integer >= small || -a.integer >= small || b.integer >= small || -b.integer >= small) return {};
        if (a.is_temporal() && e.role != op::plus && e.role != op::minus) return {};
        value result = a;
        if (e.role == op::plus)
            result.integer += b.integer;
        else if (e.role == op::minus)
            result.integer -= b.integer;
        else if (e.role == op::multiply)
            result.integer *= b.integer;
        else if (e.role == op::int_div && b.integer != 0)
            result.integer /= b.integer;
        else if (e.role == op::modulo && b.integer != 0)
            result.integer %= b.integer;
        else
            return {};
        return result.is_temporal() && (result.integer < 0 || result.integer > highest_of(e.result)) ? value{} : result;
    }

    static constexpr value of_date(const expr& e, const value& moment) {
        if (moment.kind != value_kind::day) return {};
        const civil_date date = date_of(static_cast<int>(moment.integer));
        const int months = e.callee->length.months;
        value result;
        if (e.role == op::year) result = integer_constant(date.year);
        if (e.role == op::month && !moment.at_least) result = integer_constant(date.month);
        if (e.role == op::year_month) result = integer_constant(date.year * 100 + date.month);
        if (e.role == op::year_month_day) result = integer_constant(date.year * 10'000 + date.month * 100 + date.day);
        if (e.role == op::start_of && months > 0)
            result = {value_kind::day, day_number({date.year, date.month - (date.month - 1) % months})};
        result.at_least = moment.at_least;
        return result;
    }

    const plan_view& graph_;
    columns contents_;
    range_of<node_id> padded_;
};

}  // namespace pushdown::detail
