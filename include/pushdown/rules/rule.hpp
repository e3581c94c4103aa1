#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "pushdown/analysis/prediction.hpp"
#include "pushdown/functions/result_type.hpp"
#include "pushdown/plan/trace_entry.hpp"
#include "pushdown/rules/candidate.hpp"

namespace pushdown {

namespace detail {

/// One conjunct where it now stands.
struct placed_conjunct {
    plan& graph;
    text_store& store;
    const profile_data& assumed;
    const settings& active;
    node_id select;
    clause stands_in;
    expr_id condition;
    qualified_name view{};            ///< The view that its FROM reads, if that has been opened.
    bool is_beside_throwing = false;  ///< Some filter of the query may throw.

    constexpr const node& query() const { return graph.nodes[select]; }
};

/// The one candidate that takes a conjunct to a clause of this or a lower SELECT, or none if `term` is `no_expr`.
constexpr candidates move_to(node_id target, expr_id select_clauses::* clause, expr_id term) {
    candidates one;
    if (term != no_expr) one.push({action::move, {term}, target, clause});
    return one;
}

struct rule_access;

}  // namespace detail

/// A part of a condition, as a rule sees it. Good only while that rule runs.
class term {
public:
    constexpr bool is_column() const { return self().kind == detail::expr_kind::column; }
    constexpr bool is_constant() const { return self().is_constant(); }
    /// Operators are calls too, by the engine's names: `equals`, `less`, `in`, `and`, `plus`.
    constexpr bool is_call(std::string_view function_name) const {
        return self().kind == detail::expr_kind::call && name() == function_name;
    }

    /// A column's or a function's name.
    constexpr std::string_view name() const { return self().name.view(); }
    constexpr int size() const { return self().operands.count; }
    constexpr term operator[](int i) const {
        if (i < 0 || i >= size()) throw std::out_of_range{"the term has no such operand"};
        return {*graph_, graph_->operand(id_, i)};
    }

    constexpr std::optional<std::string_view> string() const {
        return self().is_string_literal() ? std::optional{name()} : std::nullopt;
    }
    constexpr std::optional<std::int64_t> integer() const {
        if (!self().is_integer_literal() || self().integer > INT64_MAX) return std::nullopt;
        return static_cast<std::int64_t>(self().integer);
    }

private:
    friend class filter;
    constexpr term(const detail::plan& graph, detail::expr_id id) : graph_{&graph}, id_{id} {}
    constexpr const detail::expr& self() const { return (*graph_)[id_]; }

    const detail::plan* graph_;
    detail::expr_id id_;
};

/// One conjunct of a WHERE or HAVING, at one of the places that it passes on its way down.
class filter {
public:
    constexpr term condition() const { return made(at_.condition); }

    /// Whether it stands in the WHERE directly over this table: `"ods.event_rep"`.
    constexpr bool is_over(std::string_view table) const {
        const detail::node_id from = at_.query().input;
        if (from == detail::no_node || at_.stands_in != detail::clause::where) return false;
        const detail::node& source = at_.graph.nodes[from];
        if (!source.table().resolved && at_.view.name.empty()) return false;
        detail::string_buffer whole;
        return (whole << (source.table().resolved ? source.table().source->id : at_.view)).view() == table;
    }

    /// A column of the SELECT's one source.
    constexpr std::optional<term> column(std::string_view name) {
        const detail::node_id from = at_.query().input;
        if (from == detail::no_node) return std::nullopt;
        const auto columns = columns_of(at_.graph, from);
        const int index = find_column(columns, detail::text{name});
        return index == detail::none ? std::nullopt
                                     : std::optional{made(at_.graph.add_column_use(from, index, columns[index]))};
    }

    constexpr term literal(std::int64_t number) { return made(at_.graph.add_integer(number)); }
    constexpr term literal(std::string_view string) { return made(at_.graph.add_string(kept(string))); }

    constexpr term call(std::string_view function_name, const std::same_as<term> auto&... arguments) {
        const detail::text name = kept(function_name);
        const function& own = at_.assumed.find(name);
        const function& callee = own.kind != detail::function_kind::unknown ? own : detail::find_function(name);
        const detail::expr_id ids[] = {arguments.id_..., detail::no_expr};
        const detail::range_of<detail::expr_id> operands{ids, sizeof...(arguments)};
        const detail::type result = detail::result_type({at_.graph, callee, operands, at_.store}, name);
        return made(add_like(at_.graph,
                             {.kind = detail::expr_kind::call,
                              .role = detail::role_in_call(callee, operands.size),
                              .name = name,
                              .result = result,
                              .callee = &callee},
                             operands));
    }

    /// Puts a condition beside this one. It must hold for every row that this one holds for.
    constexpr void add(const term& implied) { propose(detail::action::imply, implied); }

    /// Puts a condition in this one's place. It must hold for exactly the same rows.
    constexpr void replace(const term& equivalent) { propose(detail::action::replace, equivalent); }

    /// Keeps the condition where it stands.
    constexpr void pin() { propose(detail::action::pin, condition()); }

private:
    friend struct detail::rule_access;
    constexpr explicit filter(detail::placed_conjunct& at) : at_{at} {}
    constexpr void propose(detail::action does, const term& condition) {
        proposed_.push({does, {with_origin_of(at_.graph, at_.condition, condition.id_)}});
    }
    constexpr term made(detail::expr_id id) const { return {at_.graph, id}; }
    constexpr detail::text kept(std::string_view chars) {
        detail::string_buffer copy;
        return at_.store.keep(copy << chars);
    }

    detail::placed_conjunct& at_;
    detail::candidates proposed_;
};

/// A rewrite of one's own, for a `profile`. It is tried on each conjunct before the library's rules are.
struct rule {
    std::string_view name;
    void (*apply)(filter&);
};

namespace detail {

struct rule_access {
    static constexpr candidates propose(const rule& own, placed_conjunct& at) {
        filter facade{at};
        own.apply(facade);
        return std::move(facade.proposed_);
    }
};

static_assert(rule_count + few<rule>::capacity <= 8 * sizeof(rule_set));

constexpr bool has_own_rule(rule_set rules) { return rules >> rule_count != 0; }

constexpr text name_of(rule_id id, const profile_data& assumed) {
    return id.index < rule_count ? library_rules[id.index].name
                                 : text{assumed.rules.items[id.index - rule_count]->name};
}

/// As `try_rules`, for those of the profile.
constexpr bool try_own_rules(placed_conjunct& at, const auto& choose) {
    for (int i = 0; i < at.assumed.rules.count; ++i) {
        const rule_id id{rule_count + i};
        candidates proposed = rule_access::propose(*at.assumed.rules.items[i], at);
        for (candidate& one : proposed) one.condition.rules |= bit_of(id);
        if (!proposed.empty() && choose(id, proposed)) return true;
    }
    return false;
}

}  // namespace detail
}  // namespace pushdown
