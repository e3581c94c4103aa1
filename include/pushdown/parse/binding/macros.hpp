#pragma once

#include "pushdown/parse/binding/state.hpp"

/// Lambdas, and the functions that CREATE FUNCTION and WITH make of them.
namespace pushdown::detail::binding {

/// The body of a lambda, with these values for its variables.
constexpr expr_id bind_body(binding_state& state, term_binder& terms, expr_id lambda, range_of<expr_id> values) {
    for (int i = 0; i < values.size; ++i)
        state.variables.all.push({state.syntax[state.syntax.operand(lambda, i)].name, values[i]});
    const expr_id body = terms.bind(state.syntax.operand(lambda, values.size));
    state.variables.all.truncate(state.variables.all.size() - values.size);
    return body;
}

/// When the engine expands this call: for a view or a table as it is created, and else now.
constexpr int moment_of(const binding_state& state, const expr& call) {
    return !state.in_view ? macro_table::latest : state.in_stored_function ? state.outermost_call : call.span.begin;
}

constexpr bool is_macro(const binding_state& state, const expr& call) {
    return state.context.names.find_macro(call.name, moment_of(state, call)).lambda != no_expr ||
           state.here().find_alias(call.name) != none || state.scopes.outer_alias(call.name).first != none;
}

/// The body of the function that is called, over these arguments; or `no_expr` if it has none.
constexpr expr_id expand_macro(binding_state& state, term_binder& terms, const expr& call,
                               range_of<expr_id> arguments) {
    const macro_table::macro created = state.context.names.find_macro(call.name, moment_of(state, call));
    const int own = state.here().find_alias(call.name);
    const auto [level, index] =
        own != none ? std::pair{state.scopes.current, own} : state.scopes.outer_alias(call.name);
    const expr_id aliased =
        level != none && !state.in_stored_function ? state.scopes[level].aliases[index].syntax : no_expr;
    const bool is_local = aliased != no_expr && state.syntax[aliased].kind == expr_kind::lambda;
    const expr_id lambda = is_local ? aliased : created.lambda;
    if (lambda == no_expr) return no_expr;
    const plan_view home = is_local ? state.syntax : static_cast<const plan_view&>(*created.syntax);
    if (const int wanted = home[lambda].operands.count - 1; wanted != arguments.size)
        return state.fail(call.span.begin, '`', call.name, "` takes ", wanted, " arguments");
    state.may_expand(call.span.begin);
    if (is_local) return bind_body(state, terms, lambda, arguments);

    // A stored function lives in another plan, and sees nothing of this query but its arguments.
    state.outermost_call = moment_of(state, call);
    const plan_view caller = std::exchange(state.syntax, home);
    const bool was_in_function = std::exchange(state.in_stored_function, true);
    const int caller_arguments = std::exchange(state.variables.first_argument, state.variables.all.size());
    const int caller_scope = state.scopes.enter({});
    const expr_id body = bind_body(state, terms, lambda, arguments);
    state.scopes.leave(caller_scope);
    state.variables.first_argument = caller_arguments;
    state.in_stored_function = was_in_function;
    state.syntax = caller;
    return body;
}

}  // namespace pushdown::detail::binding
