#pragma once

#include "pushdown/parse/binding/expression_binder.hpp"
#include "pushdown/parse/binding/select.hpp"

namespace pushdown::detail::binding {

/// Binds queries, each in a scope of its own, and so closes the recursion between them and expressions.
class query_binder final : public subquery_binder {
public:
    constexpr explicit query_binder(binding_state& state) : state_{state}, terms_{state, *this} {}

    constexpr term_binder& terms() { return terms_; }

    constexpr node_id bind_source_query(node_id id) override {
        bool correlated = false;
        return bind_query(id, position_of_query::source, correlated);
    }

    constexpr expr_id bind_subquery(const expr& written) override {
        bool correlated = false;
        const int visible = state_.variables.hide();
        const node_id query = bind_query(written.node, position_of_query::expression, correlated);
        state_.variables.first_visible = visible;
        return subquery_term(state_, query, correlated, written.span);
    }

    constexpr expr_id bind_table_as_set(expr_id name) override {
        const list<text> path = path_of(state_, name);
        if (path.size() > 2 || state_.here().find_alias(path[0]) != none ||
            find_in_sources(state_.graph, state_.here().from, path[0]).found())
            return no_expr;
        const node read{.kind = node_kind::read,
                        .database = path.size() > 1 ? path[0] : text{},
                        .name = path.back(),
                        .span = state_.syntax[name].span};
        if (state_.scopes.find_cte(read).first == none && state_.find_relation({read.database, read.name}) == none)
            return no_expr;
        return subquery_term(
            state_,
            add_measured(state_,
                         {.input = bind_read(state_, terms_, *this, read), .span = read.span, .passes_input = true}),
            false, read.span);
    }

private:
    enum class position_of_query : std::uint8_t { source, expression };

    /// `correlated` is set if the query uses a column of one around it.
    constexpr node_id bind_query(node_id id, position_of_query where, bool& correlated) {
        const node& written = state_.syntax.nodes[id];
        if (++nesting_ > limits::nesting)
            state_.problem.report(written.span.begin, "nested more than ", limits::nesting, " deep");
        if (state_.problem.failed) return state_.graph.add(node{});
        const int outer = state_.scopes.current;
        binding_settings settings = outer == none ? state_.context.session : state_.here().settings;
        if (written.clauses().typed || outer == none || state_.here().typed)
            settings.prefers_columns = written.clauses().typed || state_.context.prefers_columns;
        state_.scopes.enter({.outer = outer,
                             .sees_outer_columns = where == position_of_query::expression,
                             .settings = settings,
                             .typed = written.clauses().typed});
        node bound = written.kind == node_kind::select
                         ? bind_select(state_, terms_, *this, written, where == position_of_query::source)
                         : bind_set_operation(written, where);
        bound.as_written_only = bound.as_written_only || state_.as_written_only;
        correlated = correlated || state_.here().correlated;
        state_.scopes.leave(outer);
        --nesting_;
        return add_measured(state_, bound);
    }

    constexpr node bind_set_operation(node combined, position_of_query where) {
        list<expr_id> branches;
        list<named_column> outputs;
        // The first branch's WITH is seen by all.
        const node* first = &combined;
        while (first->kind != node_kind::select)
            first = &state_.syntax.nodes[state_.syntax[state_.syntax.operand(first->arguments, 0)].node];
        declare_with(state_, declarations_of(state_.syntax, *first).with);
        // The SETTINGS that end a statement hold for all of its branches.
        if (const range_of<expr_id> all = state_.syntax.operands(combined.arguments); state_.here().outer == none)
            heed_settings(state_, state_.syntax.nodes[state_.syntax[all[all.size - 1]].node].clauses().settings);
        combined.edit_clauses().settings = bind_settings(state_, terms_, combined.clauses().settings);
        for (const expr_id written : state_.syntax.operands(combined.arguments)) {
            bool correlated = false;
            const node_id branch = bind_query(state_.syntax[written].node, where, correlated);
            const range_of<named_column> own = columns_of(state_.graph, branch);
            combined.open = combined.open || state_.graph.nodes[branch].open;
            if (branches.empty()) outputs.append(own);
            if (own.size != outputs.size() && !combined.open)
                state_.problem.report(state_.graph.nodes[branch].span.begin, "this SELECT has ", own.size,
                                      " columns, and the first of its ", combined.name, " has ", outputs.size());
            for (int i = 0; i < outputs.size(); ++i)
                outputs[i] = {.name = outputs[i].name,
                              .result = i < own.size ? common_type(outputs[i].result, own[i].result) : type{}};
            branches.push(subquery_term(state_, branch, correlated, state_.graph.nodes[branch].span));
        }
        combined.arguments = state_.graph.place(state_.graph.add_list(branches), combined.span);
        combined.columns = state_.graph.add_columns(outputs);
        return combined;
    }

    binding_state& state_;
    expression_binder terms_;
    int nesting_ = 0;
};

}  // namespace pushdown::detail::binding
