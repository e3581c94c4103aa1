#pragma once

#include "pushdown/functions/types/arguments.hpp"

/// The types of calls that make or take apart an Array, a Tuple or a Map.
namespace pushdown::detail {

constexpr type array_of(const type& element) { return element.is_known() ? element.array() : type{}; }

/// A tuple of constants is left without a type: it is nearly always a set after IN, and may be long.
constexpr type tuple_type(const typed_call& call) {
    bool varies = false;
    for (int i = 0; i < call.count() && !varies; ++i) varies = !call.argument(i).is_constant();
    if (!varies) return {};
    string_buffer spelling;
    for (int i = 0; i < call.count(); ++i) {
        if (!call.at(i).is_known()) return {};
        (i == 0 ? spelling << "Tuple(" : spelling << ", ") << call.at(i);
    }
    return {call.store.keep(spelling << ')'), type_family::tuple};
}

constexpr type map_call_type(const typed_call& call) {
    for (int i = 0; i < call.count(); ++i)
        if (call.at(i).low_cardinality) return {};
    return type_of_map(call.common(0, 2), call.common(1, 2), call.store);
}

constexpr type element_type(const typed_call& call) {
    if (call.callee.role == op::array_join) return call.at(0).element();
    const type whole = value_type_of(call.at(0));
    if (!call.last().is_known() || call.last().is_array() || call.last().nullable) return {};
    const type item = whole.is_array() ? whole.element() : as_map(whole).value;
    return item.is_array() && item.low_cardinality ? type{} : without_dictionary(item);
}

constexpr type field_type(const typed_call& call) {
    if (call.count() != 2) return {};
    const expr& which = call.argument(1);
    if (which.is_string_literal()) return field_named(call.at(0), which.name);
    const list<tuple_field> fields = fields_of(call.at(0));
    if (!which.is_integer_literal() || which.integer < 1 || which.integer > fields.size() || call.at(0).nullable)
        return {};
    return fields[static_cast<int>(which.integer) - 1].of;
}

constexpr type mapped_type(const typed_call& call) {
    const expr& lambda = call.argument(0);
    if (lambda.kind != expr_kind::lambda) return {};
    const expr_id body = call.graph.operand(call.arguments[0], lambda.operands.count - 1);
    return array_of(without_dictionary(call.graph[body].result));
}

constexpr type container_type(const typed_call& call) {
    switch (call.callee.rule) {
    case result_rule::array: return call.at(0).low_cardinality ? type{} : array_of(call.common());
    case result_rule::tuple: return tuple_type(call);
    case result_rule::map: return map_call_type(call);
    case result_rule::element: return element_type(call);
    case result_rule::found: return without_dictionary(call.last().element());
    case result_rule::field: return field_type(call);
    case result_rule::keys: return array_of(without_dictionary(as_map(call.at(0)).key));
    case result_rule::values: return array_of(without_dictionary(as_map(call.at(0)).value));
    default: return mapped_type(call);
    }
}

}  // namespace pushdown::detail
