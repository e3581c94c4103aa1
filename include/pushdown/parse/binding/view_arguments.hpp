#pragma once

#include <initializer_list>

#include "pushdown/functions/calls.hpp"
#include "pushdown/functions/types/spelled.hpp"
#include "pushdown/parse/binding/state.hpp"
#include "pushdown/plan/reach.hpp"
#include "pushdown/print/expression_printer.hpp"

/// The arguments that a builder gives to a parameterised view. The engine prints each as text, and reads that as the
/// parameter's type: an integer then wraps, and a time moves into the parameter's zone.
namespace pushdown::detail::binding {

constexpr list<named_column> parameters_of(const relation& view) {
    list<named_column> found;
    const auto note = [&](expr_id id) {
        const expr& e = view.body[id];
        if (e.kind == expr_kind::parameter && find_column(found, e.name) == none) found.push({e.name, e.result});
    };
    for_each_node(view.body, view.root, [&](node_id id) {
        for_each_expression(view.body, view.body.nodes[id],
                            [&](expr_id holder) { for_each_term(view.body, holder, has::parameter, note); });
    });
    return found;
}

/// Whether the value's text means the same as a `wanted`, or else is an error.
constexpr bool survives_as_text(const expr& value, type wanted) {
    type given = value.result;
    if (!given.is_known() || !wanted.is_known() || given.is(type_family::nothing)) return true;
    if (given.is_string() && wanted.is_array()) return true;
    if (given.array_depth != wanted.array_depth) return false;
    const bool is_list = given.is_array();
    given.array_depth = wanted.array_depth = 0;
    if (given.is(type_family::nothing) || wanted.is(type_family::other)) return true;
    if (given.is_string()) return !wanted.is_number() && !wanted.is_temporal();
    if (wanted.is(type_family::floating)) return given.is_number();
    if (value.is_integer_literal() && wanted.is_integer() && wanted.bytes <= 8)
        return value.integer >= lowest_of(wanted) && value.integer <= highest_of(wanted);
    if (given.is_integer() && wanted.is_integer())
        return given.bytes < wanted.bytes || (given.bytes == wanted.bytes &&
                                              (given.family == wanted.family || given.is(type_family::signed_integer)));
    if (wanted.is(type_family::decimal))
        return given.is_integer() ||
               (given.is(type_family::decimal) && digits_of(given).scale <= digits_of(wanted).scale);
    if (given.is(type_family::datetime))
        return wanted.is(type_family::datetime) && (!is_list || given.time_zone() == wanted.time_zone());
    if (given.is(type_family::date))
        return wanted.is(type_family::date) ? given.bytes <= wanted.bytes
                                            : wanted.is(type_family::datetime) && wanted.bytes > types::datetime.bytes;
    return given.family == wanted.family;
}

/// A time as seconds since 1970, which no zone changes. Fewer than five digits would be taken for a year.
constexpr expr_id as_timestamp(plan& graph, expr_id moment, const type& wanted) {
    const type given = graph[moment].result;
    const auto call = [&](const text& name, const type& result, std::initializer_list<expr_id> arguments) {
        return add_call(graph, name, result.or_null(given.nullable),
                        {arguments.begin(), static_cast<int>(arguments.size())});
    };
    if (wanted.bytes > types::datetime.bytes && given.bytes > types::datetime.bytes) {
        const expr_id digits = graph.add_integer(9);
        const expr_id seconds = call("toDecimal128", {"Decimal(38, 9)", type_family::decimal}, {moment, digits});
        return call("toDecimalString", types::string, {seconds, digits});
    }
    // The engine does not take the result of `leftPad` for a constant.
    const expr_id padded = call("plus", types::uint64,
                                {call("toUnixTimestamp", types::uint32, {moment}), graph.add_integer(10'000'000'000)});
    return call("substring", types::string, {call("toString", types::string, {padded}), graph.add_integer(2)});
}

constexpr expr_id passed_argument(binding_state& state, expr_id argument, const relation& view,
                                  range_of<named_column> parameters) {
    plan& graph = state.graph;
    const text name = graph[argument].name;
    const expr_id value = graph.operand(argument, 0);
    const int index = find_column(parameters, name);
    if (index == none) {
        suggestion hint{name};
        for (const named_column& parameter : parameters) hint.offer(parameter.name);
        // A table function keeps its arguments as text, and so hides the parameters in them.
        if (string_buffer braced; !view.query_text.contains((braced << '{' << name).str()))
            state.problem.report(none, view.id, " has no parameter `", name, '`', hint);
        return argument;
    }
    const type& wanted = parameters[index].result;
    if (!survives_as_text(graph[value], wanted))
        state.problem.report(none, "the parameter `", name, "` of ", view.id, " is ", wanted, ", and is given ",
                             graph[value].result, "; convert the value");
    if (!graph[value].result.is(type_family::datetime) ||
        (wanted.time_zone() == "UTC" && graph[value].result == wanted))
        return argument;
    return graph.add({.kind = expr_kind::binding, .name = name}, as_timestamp(graph, value, wanted));
}

/// Checks the arguments of a read, and returns them as they are to be sent.
constexpr expr_id passed_arguments(binding_state& state, const node& read) {
    const relation& view = *read.table().source;
    if (read.arguments == no_expr && (!view.has_parameters || state.context.is_draft)) return no_expr;
    const list<named_column> parameters = parameters_of(view);
    list<expr_id> passed;
    list<text> names;
    for (const expr_id argument : state.graph.operands(read.arguments)) {
        const text name = state.graph[argument].name;
        if (names.contains(name)) state.problem.report(none, "the parameter `", name, "` is given twice");
        names.push(name);
        passed.push(passed_argument(state, argument, view, parameters));
    }
    for (const named_column& parameter : parameters)
        if (!names.contains(parameter.name) && !state.context.is_draft)
            state.problem.report(none, view.id, " needs a value for its parameter `", parameter.name,
                                 "`; give it with `arguments(...)`");
    return state.graph.add_list(passed);
}

}  // namespace pushdown::detail::binding
