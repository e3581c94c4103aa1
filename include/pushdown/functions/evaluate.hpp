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

/// Computes the few functions whose value decides where a filter goes. Everything else is unknown.
class evaluator {
public:
    /// What the columns hold: unknown values, or what an outer join pads them with.
    enum class columns : std::uint8_t { unknown, defaults, nulls };

    constexpr explicit evaluator(const plan_view& graph, columns contents = columns::unknown)
        : graph_{graph}, contents_{contents} {}

    constexpr value operator()(expr_id id) const {
        const expr& e = graph_.exprs[id];
        if (e.kind == expr_kind::literal) return literal(e);
        if (e.kind == expr_kind::column && contents_ != columns::unknown)
            return default_of(e.result.or_null(contents_ == columns::nulls));
        return e.kind == expr_kind::call && e.operands.count > 0 ? call(id, e) : value{};
    }

private:
    static constexpr value literal(const expr& e) {
        if (e.result.family == type_family::nothing) return null_value;
        if (e.result.is_string()) return string_constant(e.name);
        return e.result.is_integer() ? integer_constant(e.integer) : number_from(e.name);
    }

    constexpr value argument(expr_id id, int i) const { return (*this)(graph_.operand(id, i)); }
    constexpr const type& type_of(expr_id id, int i) const { return graph_[graph_.operand(id, i)].result; }

    constexpr value call(expr_id id, const expr& e) const {
        if (e.role == op::and_ || e.role == op::or_) return connective(id, e.role == op::or_);
        const value first = argument(id, 0);
        if (!first.is_known()) return {};
        switch (e.role) {
        case op::is_null:
        case op::is_not_null: return truth_constant((first.kind == value_kind::null) == (e.role == op::is_null));
        case op::if_null:
            return first.kind != value_kind::null ? first : e.operands.count == 2 ? argument(id, 1) : value{};
        case op::if_:
            return e.operands.count != 3 || first.keeps() == answer::unknown
                       ? value{}
                       : argument(id, first.keeps() == answer::yes ? 1 : 2);
        default: break;
        }
        if (first.kind == value_kind::null) return passes_null(e) ? first : value{};
        if (is_comparison(e.role)) return compare(id, e.role, first);
        if (is_membership(e.role)) return membership(id, e.role, first);
        if (e.role == op::not_) return first.is_number() ? truth_constant(first.keeps() == answer::no) : value{};
        if (e.role == op::materialize) return first;
        if (e.role == op::cast || e.role == op::convert) return converted(first, e.result);
        if (first.kind == value_kind::string) return of_string(id, e, first.string);
        return e.operands.count == 2 ? arithmetic(e, first, argument(id, 1)) : of_date(e.name, first);
    }

    static constexpr bool passes_null(const expr& e) {
        const result_rule rule = e.callee->rule;
        return rule == result_rule::fixed || rule == result_rule::comparison || rule == result_rule::arithmetic ||
               rule == result_rule::first;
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
        if (e.name == "length") return integer_constant(subject.size);
        if (e.name == "lower" || e.name == "upper") return subject.empty() ? string_constant({}) : value{};
        const value other = e.operands.count == 2 ? argument(id, 1) : value{};
        if (other.kind != value_kind::string) return {};
        if (e.role == op::starts_with) return truth_constant(subject.starts_with(other.string));
        if (e.role < op::like || e.role > op::not_ilike) return {};
        const like_shape shape = shape_of_like(other.string);
        const bool negated = e.role == op::not_like || e.role == op::not_ilike;
        if (subject.empty())
            return truth_constant((shape.prefix == 0 && (shape.exact || shape.only_prefix)) != negated);
        if (e.role > op::not_like || other.string.contains('\\') || !(shape.exact || shape.only_prefix)) return {};
        return truth_constant(
            (shape.exact ? subject == other.string : subject.starts_with(other.string.first(shape.prefix))) != negated);
    }

    static constexpr value arithmetic(const expr& e, const value& a, const value& b) {
        constexpr wide_int small = wide_int{1} << 31;
        if (b.kind != value_kind::integer || (a.kind != value_kind::integer && !a.is_temporal())) return {};
        if (a.integer >= small || -a.integer >= small || b.integer >= small || -b.integer >= small) return {};
        value result = a;
        if (e.role == op::plus)
            result.integer += b.integer;
        else if (e.role == op::minus)
            result.integer -= b.integer;
        else if (a.is_temporal())
            return {};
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

    static constexpr value of_date(const text& name, const value& moment) {
        if (moment.kind != value_kind::day) return {};
        const civil_date date = date_of(static_cast<int>(moment.integer));
        if (name == "toYear") return integer_constant(date.year);
        if (name == "toMonth") return integer_constant(date.month);
        if (name == "toYYYYMM") return integer_constant(date.year * 100 + date.month);
        if (name == "toYYYYMMDD") return integer_constant(date.year * 10'000 + date.month * 100 + date.day);
        return name == "toStartOfMonth" ? value{value_kind::day, moment.integer - date.day + 1} : value{};
    }

    const plan_view& graph_;
    columns contents_;
};

}  // namespace pushdown::detail
