#pragma once

#include "pushdown/parse/grammar/keys.hpp"

/// What follows a table's columns: its engine, keys and options.
namespace pushdown::detail::grammar {

/// A table's TTL. The further items of a GROUP BY or a SET read as rules do, so they need no loop of their own.
constexpr void lifetimes(parser& p) {
    do {
        p.expression();
        if (p.tokens.accept("TO", "DISK") || p.tokens.accept("TO", "VOLUME")) {
            p.tokens.accept("IF", "EXISTS");
            skip_string(p);
        } else if (p.tokens.accept("RECOMPRESS", "CODEC")) {
            skip_brackets(p);
        }
        p.tokens.accept("DELETE");
        if (p.tokens.accept("WHERE")) p.expression();
        if (p.tokens.accept("GROUP", "BY")) p.expression();
        if (p.tokens.accept("SET")) p.expression();
    } while (p.tokens.accept(","));
}

/// Only the settings of the MergeTree family are known by name.
constexpr void table_setting(parser& p, relation& head, const assignment& given) {
    p.stated.heed(given);
    if (head.engine.empty() ? head.order_by != no_expr : head.is_merge_tree())
        check_setting(p.tokens.problem, given.position, given.name, setting_of::merge_tree);
}

/// Reads SAMPLE BY, TTL, SETTINGS or COMMENT, if one stands here. They are kept only as text.
constexpr bool table_option(parser& p, relation& head) {
    if (p.tokens.accept("SAMPLE", "BY"))
        p.expression();
    else if (p.tokens.accept("TTL"))
        lifetimes(p);
    else if (p.tokens.accept("SETTINGS"))
        for_each_assignment(p.tokens, [&](const assignment& one) { table_setting(p, head, one); });
    else if (p.tokens.accept("COMMENT"))
        skip_string(p);
    else
        return false;
    return true;
}

/// A short name may be near another by chance, as Hive is to File.
constexpr void engine(parser& p, relation& head) {
    p.tokens.accept("=");
    const token name = p.tokens.current();
    head.engine = p.tokens.name("an engine's name");
    if (head.engine.size > 7 && !head.engine.starts_with("Shared"))
        refuse_near_miss(p.tokens, name, engine_names::table_engines, "engine");
    if (p.tokens.at("(")) head.engine_arguments = bracketed_list(p);
}

constexpr void storage(parser& p, relation& head) {
    while (true) {
        const int start = p.tokens.position();
        if (p.tokens.accept("ENGINE")) {
            engine(p, head);
        } else if (p.tokens.accept("PARTITION", "BY")) {
            head.partition_by = key(p);
        } else if (p.tokens.accept("ORDER", "BY")) {
            head.order_by = key(p);
        } else if (p.tokens.accept("PRIMARY", "KEY")) {
            head.primary_key = key(p);
        } else if (table_option(p, head)) {
            while (table_option(p, head)) {
            }
            const text more = p.tokens.source_since(start);
            head.options = head.options.empty() ? more : p.joined(head.options, '\n', more);
        } else {
            return;
        }
    }
}

/// `MergeTree(date, [sampling,] key, granularity, ...)`, as it was written before PARTITION BY and ORDER BY.
constexpr void keys_from_engine_arguments(parser& p, relation& head) {
    const range_of<expr_id> given = p.graph.operands(head.engine_arguments);
    int first = 0;
    while (first < given.size && p.graph[given[first]].is_string_literal()) ++first;
    int granularity = first + 2;
    while (granularity < given.size && !p.graph[given[granularity]].is_integer_literal()) ++granularity;
    if (granularity >= given.size) return;
    const expr_id sorting = given[granularity - 1];
    head.partition_by = appended(p, no_expr, p.call("toYYYYMM", given[first]));
    head.order_by =
        p.is_call_of(sorting, "tuple") ? p.list_of(p.graph.operands(sorting)) : appended(p, no_expr, sorting);
    list<expr_id> rest;
    for (int i = 0; i < given.size; ++i)
        if (i < first || i > granularity) rest.push(given[i]);
    head.engine_arguments = p.list_of(rest);
}

}  // namespace pushdown::detail::grammar
