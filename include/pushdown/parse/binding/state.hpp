#pragma once

#include "pushdown/parse/binding/scope.hpp"
#include "pushdown/parse/binding_context.hpp"
#include "pushdown/plan/traversal.hpp"

/// The binder turns a written plan into a bound one. Its parts share a `binding_state`, and the recursion between them
/// goes through two small interfaces. Each function names those of the three that it needs.
namespace pushdown::detail::binding {

/// Where the binder stands in the text, and what it has made so far.
struct binding_state {
    plan_view syntax;  ///< That of a stored function, while one is expanded.
    plan& graph;
    const binding_context& context;
    failure& problem;  ///< The context's.

    scope_stack scopes{};
    variable_stack variables{};
    bool in_view = false;  ///< Or in a table: in a text that the engine stores in a form of its own.
    bool in_stored_function = false;
    int outermost_call = none;              ///< The moment at which that function is expanded.
    range_of<named_column> own_columns{};   ///< While a table's own expressions are bound.
    bool sees_own_virtual_columns = false;  ///< A projection does.

    bool as_written_only = false;  ///< Names were used in a way that the printer cannot give back.
    bool has_subqueries = false;
    bool has_parameters = false;
    int expansions = 0;
    int unusable = none;  ///< The directory's entry for whose sake binding failed, if it was for one.

    constexpr scope& here() { return scopes[scopes.current]; }
    constexpr const scope& here() const { return scopes[scopes.current]; }

    /// After a failure, binding goes on with NULL in place of what failed.
    constexpr expr_id fail(int position, const auto&... parts) {
        problem.report(position, parts...);
        return graph.add(expr{.result = types::null});
    }

    /// Macros and WITH expressions are bound anew at each use, which must not run away.
    constexpr bool may_expand(int position) {
        constexpr int most = 20'000;
        if (++expansions > most)
            problem.report(position, "functions and WITH expressions expand more than ", most, " times");
        return !problem.failed;
    }

    constexpr int find_relation(const qualified_name& id) const {
        return context.names.find(id, context.home_database, context.current_database);
    }
};

/// Binds expressions, for the parts that meet one inside their own construct.
class term_binder {
public:
    constexpr virtual expr_id bind(expr_id id) = 0;
    /// Binds what is written before `AS name`, once for all its uses.
    constexpr virtual expr_id bind_aliased(const text& name, expr_id value) = 0;
    /// The call of the function that `name` spells, over an argument that is bound already.
    constexpr virtual expr_id bind_applied(const expr& name, expr_id argument) = 0;

protected:
    constexpr ~term_binder() = default;
};

/// The same for queries.
class subquery_binder {
public:
    /// A query that stands in FROM or in WITH.
    constexpr virtual node_id bind_source_query(node_id id) = 0;
    /// One that stands in an expression.
    constexpr virtual expr_id bind_subquery(const expr& written) = 0;
    /// The right side of `x IN name` as a subquery, or `no_expr` if no table has that name.
    constexpr virtual expr_id bind_table_as_set(expr_id name) = 0;

protected:
    constexpr ~subquery_binder() = default;
};

constexpr void declare_aliases_in(binding_state& state, expr_id id, bool from_with = false) {
    for_each_term(state.syntax, id, has::alias, [&](expr_id term) {
        if (state.syntax[term].kind == expr_kind::alias)
            state.here().declare_alias(state.syntax[term].name, state.syntax.operand(term, 0), from_with);
    });
}

/// The term, unless it is beyond the limits.
constexpr expr_id checked(binding_state& state, expr_id id) {
    const expr& e = state.graph.exprs[id];
    if (e.size > limits::expression_size)
        return state.fail(e.span.begin, "with its aliases expanded, the expression has more than ",
                          limits::expression_size, " terms");
    if (e.height > limits::expression_height)
        return state.fail(e.span.begin, "more than ", limits::expression_height, " operators stand above each other");
    return id;
}

}  // namespace pushdown::detail::binding
