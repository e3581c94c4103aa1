#pragma once

#include <string>

#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

inline std::string indexes_in_words(const relation& table) {
    std::string words;
    const auto add = [&](const auto&... parts) { words += string_of(words.empty() ? text{} : text{", "}, parts...); };
    if (!table.body.operands(table.primary_key).empty())
        add("the primary key ", key_words{table, table.primary_key, 4});
    if (!table.body.operands(table.partition_by).empty())
        add("the partition key ", key_words{table, table.partition_by});
    if (const int count = index_count(table); count > 0)
        add(count, count == 1 ? text{" skip index"} : text{" skip indexes"});
    return words;
}

inline std::string advice_for(const lint_context& c, const table_read& read, const arrival& a, expr_id key_column) {
    const relation& table = *read.table;
    const plan_view& terms = c.found.terms;
    if (key_column != no_expr) {
        const expr_id call = hiding_call(terms, a.term, key_column);
        if (call != no_expr && is_dictionary_lookup(terms[call]))
            return string_of("add `", terms[key_column].name,
                             " IN (SELECT key FROM dictionary(...) WHERE condition)`. That keeps the rows if the "
                             "attribute's default fails the test, or if every key is in the dictionary");
        string_buffer miss;
        write_miss(miss, c.found, a, key_column);
        return string_of(miss, ", beside the test as it is, with bounds that every match meets");
    }
    const range_of<expr_id> key =
        table.body.operands(table.body.operands(table.primary_key).empty() ? table.partition_by : table.primary_key);
    const std::string by_index = "add a skip index or a projection for this filter, which changes no result";
    return key.empty() ? by_index
                       : string_of(by_index, "; or add a condition on ", shown{table.body, key[0], 60},
                                   " that you know every match to meet");
}

inline void find_no_index(lint_context& c) {
    const plan_view& terms = c.found.terms;
    // What a template's variable stands for may well be on a key.
    for (const tracked_predicate& p : c.found.predicates)
        if (any_term(terms, p.term, has::parameter,
                     [&](expr_id id) { return terms[id].kind == expr_kind::parameter && !terms[id].is_constant(); }))
            return;
    for (const table_read& read : c.found.reads) {
        if (!is_full_scan(read) || c.is_explained(read)) continue;
        const relation& table = *read.table;
        list<expr_id> keys = primary_key_of(table);
        keys.append(table.body.operands(table.partition_by));
        const arrival* blamed = nullptr;
        expr_id key_column = no_expr;
        for (const arrival& a : read.arrivals) {
            if (terms[a.term].uses(has::virtual_column)) {
                blamed = nullptr;
                break;
            }
            if (!c.is_callers(a) || !terms[a.term].uses(has::column) || key_column != no_expr ||
                keeps_most_rows(terms, a.term))
                continue;
            key_column = column_in_key(terms, a.term, table, keys);
            if (blamed == nullptr || key_column != no_expr) blamed = &a;
        }
        const std::string indexes = indexes_in_words(table);
        if (blamed == nullptr || indexes.empty() || !c.decides(read)) continue;
        c.report(span_of_predicate(c.found, blamed->predicate),
                 string_of(journey_words{c.found, *blamed}, " reaches no index of ", read.id, ", which has ", indexes),
                 advice_for(c, read, *blamed, key_column), c.way_to(c.found.written(blamed->predicate).place));
    }
}

inline constexpr lint_check no_index{
    {.code = "no-index",
     .severity = severity::reads_more,
     .summary = "A filter reaches no index of a table that has one",
     .reason = "The engine reads the filtered columns of every row. A filter that only weeds rows out, such as `x != "
               "''`, is no finding."
               " In a view this is a finding only if no "
               "filter of a caller could reach an index either.",
     .fix = "Add a condition on the key that the matches are known to meet, or an index",
     .example = {.schema = "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;",
                 .faulty = "SELECT sum(cents) FROM sales WHERE shop = 12",
                 .mended = "SELECT sum(cents) FROM sales WHERE shop = 12 AND day >= '2026-03-01'"}},
    find_no_index};

}  // namespace pushdown::detail::checks
