#pragma once

#include "pushdown/analysis/folding.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/support/text_store.hpp"

namespace pushdown::detail {

/// A conjunct of a clause as the engine sees it, and the written conjunct that it came from.
struct simplified_conjunct {
    expr_id term = none;
    int written = 0;
};

/// What the engine's analyzer does to one clause before there is a plan. It sees only the clause's own text: a
/// `toYear(x)` that a view computes is a mere column here, and so is never turned into a range.
class clause_simplifier {
public:
    /// Comparing conjuncts in pairs stops here. Beyond it, only contradictions and derived bounds go unnoticed.
    static constexpr int most_compared = 1000;

    constexpr clause_simplifier(plan& graph, text_store& store, const settings& active, bool trusts_types)
        : graph_{graph}, store_{store}, active_{active}, fold_{graph, trusts_types} {}

    constexpr list<simplified_conjunct> operator()(range_of<expr_id> written) {
        list<simplified_conjunct> result;
        for (int i = 0; i < written.size; ++i) {
            const expr_id simple = fold_(rewritten(written[i], written.size == 1));
            if (graph_.exprs[simple].role != op::and_) {
                if (fold_.known_truth(simple) != answer::yes) result.push({simple, i});
                continue;
            }
            for (const expr_id part : conjuncts_of(graph_, simple)) result.push({part, i});
        }
        if (result.size() < 2 || result.size() > most_compared) return result;
        if (active_.optimize_and_compare_chain) add_transitive_bounds(result);
        if (const int culprit = contradiction(result); culprit != none)
            return {1, {graph_.add_integer(0), result[culprit].written}};
        return result;
    }

private:
    constexpr expr_id rewritten(expr_id id, bool whole_clause = false) {
        const expr& e = graph_.exprs[id];
        if (is_comparison(e.role)) return rewritten_comparison(id);
        if (e.role < op::and_ || e.role > op::not_) return id;
        list<expr_id> parts;
        for (const expr_id operand : graph_.operands(id)) {
            if (e.role == op::not_)
                parts.push(rewritten(operand));
            else
                flatten(graph_, rewritten(operand), e.role, parts);
        }
        if (e.role == op::or_) return disjunction(parts, e.result, whole_clause);
        if (e.role == op::and_ && parts.size() <= most_compared) {
            list<simplified_conjunct> conjuncts;
            for (const expr_id part : parts) conjuncts.push({part});
            if (contradiction(conjuncts) != none) return graph_.add_integer(0);
        }
        return add_like(graph_, e, parts);
    }

    constexpr expr_id rewritten_comparison(expr_id id) {
        const expr& e = graph_.exprs[id];
        const bool equality = e.role == op::equals || e.role == op::not_equals;
        if (equality && graph_.exprs[graph_.operand(id, 0)].role == op::tuple) return by_members(id);
        const comparison c = comparison_in(graph_, id);
        if (!c || graph_.exprs[c.constant].kind != expr_kind::literal) return id;
        const expr& subject = graph_.exprs[c.subject];
        const expr& constant = graph_.exprs[c.constant];
        if (equality && constant.is_string_literal() && constant.name.empty() && subject.result.is_string())
            return add_predicate(graph_, c.role == op::equals ? text{"empty"} : text{"notEmpty"}, {&c.subject, 1});
        if (subject.kind != expr_kind::call || !constant.is_integer_literal()) return id;
        if (equality && is_predicate(subject.role) && (constant.integer == 0 || constant.integer == 1)) {
            const expr_id test = rewritten(c.subject);
            return (constant.integer == 1) == (c.role == op::equals) ? test : add_predicate(graph_, "not", {&test, 1});
        }
        return active_.optimize_time_filter_with_preimage ? period_as_range(id, c) : id;
    }

    static constexpr bool is_predicate(op role) { return role >= op::and_ && role <= op::is_not_null; }

    /// `(a, b) = (1, 2)` is `a = 1 AND b = 2`.
    constexpr expr_id by_members(expr_id id) {
        const range_of<expr_id> left = graph_.operands(graph_.operand(id, 0));
        const range_of<expr_id> right = graph_.operands(graph_.operand(id, 1));
        if (graph_[graph_.operand(id, 1)].role != op::tuple || left.size != right.size || left.empty()) return id;
        list<expr_id> parts;
        for (int i = 0; i < left.size; ++i) parts.push(rewritten(add_predicate(graph_, "equals", left[i], right[i])));
        const expr_id all = add_connective(graph_, op::and_, parts);
        return graph_[id].role == op::equals ? all : add_predicate(graph_, "not", {&all, 1});
    }

    /// `toYear(x) = 2026` and `toYYYYMM(x) = 202606` are ranges on a bare column.
    constexpr expr_id period_as_range(expr_id id, const comparison& c) {
        const expr& subject = graph_[c.subject];
        const bool yearly = subject.name == "toYear" || subject.name == "YEAR";
        if ((!yearly && subject.name != "toYYYYMM") || subject.operands.count != 1) return id;
        const expr_id column = graph_.operand(c.subject, 0);
        const type& moment = graph_[column].result;
        const wide_int period = graph_[c.constant].integer;
        const wide_int year = yearly ? period : period / 100;
        const int month = yearly ? 1 : static_cast<int>(period % 100);
        if (graph_[column].kind != expr_kind::column || !moment.is_temporal() || moment.nullable ||
            moment.low_cardinality)
            return id;
        if (year < 1900 || year >= 2299 || month < 1 || month > 12) return id;

        const civil_date start{static_cast<int>(year), month};
        const civil_date end = yearly || month == 12 ? civil_date{start.year + 1} : civil_date{start.year, month + 1};
        const auto bound = [&](const text& name, const civil_date& date) {
            string_buffer spelled;
            write_date(spelled, date);
            return add_predicate(graph_, name, column, graph_.add_string(store_.keep(spelled)));
        };
        switch (c.role) {
        case op::equals: return add_predicate(graph_, "and", bound("greaterOrEquals", start), bound("less", end));
        case op::not_equals: return add_predicate(graph_, "or", bound("less", start), bound("greaterOrEquals", end));
        case op::less: return bound("less", start);
        case op::less_or_equals: return bound("less", end);
        case op::greater: return bound("greaterOrEquals", end);
        default: return bound("greaterOrEquals", start);
        }
    }

    constexpr expr_id disjunction(const list<expr_id>& branches, const type& written_type, bool whole_clause) {
        if (const expr_id set = as_membership(branches); set != none) return set;
        list<expr_id> common;
        if (active_.optimize_extract_common_expressions) common = common_factors(branches);
        if (common.empty()) return add_connective(graph_, op::or_, branches);

        list<expr_id> rests;
        bool absorbed = false;
        for (const expr_id branch : branches) {
            list<expr_id> rest;
            for (const expr_id part : conjuncts_of(graph_, branch))
                if (!contains_same(graph_, common, part)) rest.push(part);
            absorbed = absorbed || rest.empty();
            rests.push(add_connective(graph_, op::and_, rest));
        }
        if (!absorbed) common.push(add_connective(graph_, op::or_, rests));
        const expr_id factored = add_connective(graph_, op::and_, common);
        // The engine casts the clause back to its old type, and its own indexes cannot see through that cast.
        return whole_clause && written_type.nullable && !graph_[factored].result.nullable
                   ? add_cast(graph_, factored, written_type)
                   : factored;
    }

    constexpr list<expr_id> common_factors(const list<expr_id>& branches) const {
        list<expr_id> common = conjuncts_of(graph_, branches[0]);
        if (common.size() > most_compared) return {};
        for (int b = 1; b < branches.size() && !common.empty(); ++b) {
            const list<expr_id> parts = conjuncts_of(graph_, branches[b]);
            for (int i = common.size() - 1; i >= 0; --i)
                if (!contains_same(graph_, parts, common[i])) common.erase(i);
        }
        return common;
    }

    /// Three or more `x = c` are `x IN (...)`.
    constexpr expr_id as_membership(const list<expr_id>& branches) {
        const comparison first = comparison_in(graph_, branches[0]);
        if (branches.size() < 3 || !first || graph_[first.subject].result.nullable) return none;
        list<expr_id> constants;
        for (const expr_id branch : branches) {
            const comparison c = comparison_in(graph_, branch);
            if (c.role != op::equals || !same(graph_, c.subject, first.subject)) return none;
            constants.push(c.constant);
        }
        return add_predicate(graph_, "in", first.subject, add_call(graph_, "tuple", {}, constants));
    }

    /// From `a > b AND b > 5` follows `a > 5`.
    constexpr void add_transitive_bounds(list<simplified_conjunct>& conjuncts) {
        list<expr_id> links;
        for (const simplified_conjunct& c : conjuncts) {
            const op role = graph_.exprs[c.term].role;
            if (is_comparison(role) && role != op::not_equals && !comparison_in(graph_, c.term) &&
                !graph_[c.term].is_constant())
                links.push(c.term);
        }
        for (int i = 0; i < conjuncts.size() && conjuncts.size() < most_compared && !links.empty(); ++i) {
            const comparison known = comparison_in(graph_, conjuncts[i].term);
            if (!known || known.role == op::not_equals || known.role == op::not_distinct) continue;
            for (const expr_id link : links)
                for (const int side : {0, 1})
                    if (same(graph_, graph_.operand(link, side), known.subject))
                        add_bound(conjuncts, i, graph_.operand(link, 1 - side),
                                  side == 1 ? graph_[link].role : mirrored(graph_[link].role));
        }
    }

    /// `other relation subject`, and the bound on that subject in conjunct `from`, give a bound on `other`.
    constexpr void add_bound(list<simplified_conjunct>& conjuncts, int from, expr_id other, op relation) {
        const comparison known = comparison_in(graph_, conjuncts[from].term);
        const auto is_upper = [](op role) { return role == op::less || role == op::less_or_equals; };
        if (relation != op::equals && known.role != op::equals && is_upper(relation) != is_upper(known.role)) return;
        const op role =
            relation == op::less || relation == op::greater || known.role == op::equals ? relation : known.role;
        const expr_id derived = add_predicate(graph_, name_of(role), other, known.constant);
        for (const simplified_conjunct& c : conjuncts)
            if (same(graph_, c.term, derived)) return;
        conjuncts.push({derived, conjuncts[from].written});
    }

    /// The conjunct that no row can meet together with the others, or `none`.
    constexpr int contradiction(const list<simplified_conjunct>& conjuncts) const {
        for (int i = 0; i < conjuncts.size(); ++i) {
            const comparison c = comparison_in(graph_, conjuncts[i].term);
            if (!c || c.role == op::not_distinct || graph_.exprs[c.constant].uses(has::parameter) ||
                graph_[c.subject].result.nullable)
                continue;
            const value bound = constant_of(graph_, c);
            if (!bound.is_known()) continue;
            if (outside_type(graph_[c.subject].result, c.role, bound)) return i;
            for (int j = 0; j < i; ++j) {
                const comparison earlier = comparison_in(graph_, conjuncts[j].term);
                if (earlier && earlier.role != op::not_distinct && same(graph_, earlier.subject, c.subject) &&
                    exclude_each_other(earlier, c.role, bound))
                    return i;
            }
        }
        return none;
    }

    constexpr bool exclude_each_other(const comparison& a, op role, const value& bound) const {
        const value first = constant_of(graph_, a);
        if (a.role == op::not_equals || role == op::not_equals)
            return inverse(a.role) == role && order_of(first, bound) == 0;
        value_range range;
        range.restrict(a.role, first);
        range.restrict(role, bound);
        return range.is_empty();
    }

    plan& graph_;
    text_store& store_;
    const settings& active_;
    constant_folder fold_;
};

}  // namespace pushdown::detail
