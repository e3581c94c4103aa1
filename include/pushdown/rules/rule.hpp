#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "pushdown/analysis/survey.hpp"
#include "pushdown/functions/result_type.hpp"
#include "pushdown/plan/trace_entry.hpp"

namespace pushdown {

namespace detail {

/// One conjunct where it now stands, and what the rules have made of it.
struct site {
    plan& graph;
    text_store& store;
    const profile_data& assumed;
    const settings& active;
    node_id select;
    clause stands_in;
    expr_id condition;

    enum class outcome : std::uint8_t { untouched, pinned, gone };
    outcome result = outcome::untouched;
    list<expr_id> added{};  ///< New conjuncts for the same clause.

    struct move {
        node_id target = no_node;
        expr_id node::* member = nullptr;
        expr_id term = no_expr;
    };
    list<move> moves{};

    constexpr const node& query() const { return graph.nodes[select]; }

    /// Adds a conjunct to a clause of this or a lower SELECT, and takes this one away.
    constexpr void move_to(node_id target, expr_id node::* member, expr_id term) {
        moves.push({target, member, term});
        result = outcome::gone;
    }
};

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
        if (from == detail::no_node || at_.stands_in != detail::clause::where || !at_.graph.nodes[from].resolved)
            return false;
        detail::string_buffer whole;
        return (whole << at_.graph.nodes[from].source->id).view() == table;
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
        const detail::type result = detail::call_typer{at_.graph, callee, operands, at_.store}.result();
        return made(add_like(at_.graph,
                             {.kind = detail::expr_kind::call,
                              .role = detail::role_in_call(callee, operands.size),
                              .name = name,
                              .result = result,
                              .callee = &callee},
                             operands));
    }

    /// Puts a condition beside this one. It must hold for every row that this one holds for.
    constexpr void add(const term& implied) { at_.added.push(implied.id_); }

    /// Puts a condition in this one's place. It must hold for exactly the same rows.
    constexpr void replace(const term& equivalent) {
        add(equivalent);
        at_.result = detail::site::outcome::gone;
    }

    /// Keeps the condition where it stands.
    constexpr void pin() { at_.result = detail::site::outcome::pinned; }

private:
    friend struct detail::rule_access;
    constexpr explicit filter(detail::site& at) : at_{at} {}
    constexpr term made(detail::expr_id id) const { return {at_.graph, id}; }
    constexpr detail::text kept(std::string_view chars) {
        detail::string_buffer copy;
        return at_.store.keep(copy << chars);
    }

    detail::site& at_;
};

/// A rewrite of one's own, for a `profile`. It is tried on each conjunct before the library's rules are.
struct rule {
    std::string_view name;
    void (*apply)(filter&);
};

namespace detail {

struct rule_access {
    static constexpr void apply(const rule& own, site& at) {
        filter facade{at};
        own.apply(facade);
    }
};

/// One of the library's rules.
struct built_in_rule {
    rule_id id;
    void (*apply)(site&);
};

}  // namespace detail
}  // namespace pushdown
