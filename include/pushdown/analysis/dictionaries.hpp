#pragma once

#include "pushdown/plan/relation.hpp"

namespace pushdown::detail {

constexpr bool is_dictionary_lookup(const expr& e) {
    return e.operands.count == 3 && e.name.starts_with("dictGet") && !e.name.ends_with("OrNull");
}

/// Whether the schema has the dictionary that a lookup names.
constexpr bool has_known_dictionary(const plan_view& graph, expr_id lookup) {
    const expr& name = graph[graph.operand(lookup, 0)];
    return name.kind == expr_kind::literal && name.node != no_node;
}

constexpr const relation& dictionary_of(const plan_view& graph, expr_id lookup) {
    return *graph.nodes[graph[graph.operand(lookup, 0)].node].table().source;
}

/// What a lookup gives for a key that the dictionary lacks, or `no_expr` unless that is a known text or integer.
constexpr expr_id add_default_of(const plan_view& graph, expr_id lookup, plan& into) {
    if (!has_known_dictionary(graph, lookup) || !graph[graph.operand(lookup, 1)].is_string_literal()) return no_expr;
    const relation& dictionary = dictionary_of(graph, lookup);
    const range_of<named_column> attributes = columns_of(dictionary);
    const int index = find_column(attributes, graph[graph.operand(lookup, 1)].name);
    if (index == none) return no_expr;
    const type& own = attributes[index].result;
    const bool is_text = own == types::string;
    const bool is_number = own.is_integer() && own.bytes <= 8 && !own.nullable;
    const text cast = graph[lookup].name.from(text{"dictGet"}.size);
    if ((!is_text && !is_number) || (!cast.empty() && cast != own.base)) return no_expr;
    if (attributes[index].value == no_expr) return is_text ? into.add_string({}) : into.add_integer(0);
    const expr& given = dictionary.body[attributes[index].value];
    const bool fits =
        is_text ? given.is_string_literal()
                : given.is_integer_literal() && given.integer >= lowest_of(own) && given.integer <= highest_of(own);
    return fits ? into.add(given) : no_expr;
}

}  // namespace pushdown::detail
