#pragma once

#include "pushdown/rules/gain/key_order.hpp"
#include "pushdown/rules/gain/lookup.hpp"

namespace pushdown::detail {

/// A longer page may well be much of its table.
inline constexpr int most_bounded_rows = 1000;

/// That fewer rows than the page needs lie up to an edge. It is not asked unless `matters`.
constexpr expr_id falls_short(scan& read, const key_source& source, op up_to, expr_id edge, expr_id matters) {
    plan& graph = read.graph;
    search_writer write{read.c, read.active()};
    const node_id copy = read.c.copy_as_sent(source.query);
    const expr_id sorted = columns_of(graph, copy)[0].value;
    select_clauses clauses = graph.nodes[copy].clauses();
    clauses.where = joined(graph, op::and_, clauses.where, add_predicate(graph, name_of(up_to), sorted, edge));
    clauses.limit = source.page.rows;
    if (clauses.limit_by == no_expr) clauses.order_by = no_expr;
    const node_id rows = write.as_source(write.search(graph.nodes[copy].input, sorted, clauses));
    const expr_id count = write.scalar(write.select(rows, write.count(), {}, {.where = matters}), 0);
    return add_predicate(graph, "less", count, source.page.rows);
}

/// The gate, or `no_expr`. `sorted` is what the page and the table are sorted by.
constexpr expr_id bound_on_page(filtered_read& at, const key_source& source, expr_id sorted) {
    scan& read = at.read;
    plan& graph = read.graph;
    const page_facts& page = source.page;
    list<expr_id> keys = lookup::whole_key(read);
    if (keys.empty() || read.c.search_limit(read.table()) == 0) return no_expr;
    const int place = first_open_key(read);
    const expr_id order = add_sort_key(graph, keys[place], page.descends);
    int sorted_at = place_among(graph, sorted, graph, keys);
    if (sorted_at == none) sorted_at = keys.push(sorted);

    // Enough for a page even if each row has a few versions.
    constexpr int usual_rows = 200;
    const int limit = read.c.assumed.lookup_limit;
    const int rows = graph[page.rows].is_integer_literal() ? static_cast<int>(graph[page.rows].integer) : usual_rows;
    if (rows > most_bounded_rows) return no_expr;
    lookup search{read, at.rows};
    lookup_gate gate = search.gate({keys, rows * 4 > limit ? rows * 4 : limit, false, graph.add_list({&order, 1})});
    if (!gate) return no_expr;
    const op up_to = page.descends ? op::greater_or_equals : op::less_or_equals;
    const expr_id edge = gate.extreme_found(page.descends ? text{"min"} : text{"max"}, sorted_at);
    const key_conditions indexes{read, read.is_final()};
    const expr_id bound = add_predicate(graph, name_of(up_to), sorted, edge);
    if ((indexes.use_of(bound) & by_index::keys(key_bit(place))) == 0) return no_expr;

    list<expr_id> ways{1, bound};
    ways.push(falls_short(read, source, up_to, edge, gate.finds_too_many()));
    ways.push(search_writer{read.c, read.active()}.second_evaluation_is_unsafe(has_zoneless_time(graph, sorted)));
    if (page.too_long != no_expr) ways.push(page.too_long);
    const expr_id whole = gate.on(search.as_tested(keys), add_connective(graph, op::or_, ways));
    const expr_id open_column = indexes.loses_far_dates(bound);
    return open_column == no_expr ? whole : read.unless_far_dates(whole, open_column);
}

///     SELECT * FROM t FINAL WHERE team = 1 ORDER BY ts DESC LIMIT 20                  with ORDER BY (team, ts, id)
///     ... WHERE team = 1 AND (ts >= (that of the 201st newest stored row) OR (fewer than 20 rows are that new))
///
/// The engine cannot merge backwards, so it merges the keys of all rows. The stored rows give an edge cheaply. Any edge
/// is right if the query itself has a page of rows up to it, which is checked: all of the 200 may be deleted, replaced
/// or hidden by a row policy. If the search finds no more than 200 rows, it is a key lookup.
template <>
constexpr candidates propose<"bound_page">(filtered_read& at) {
    scan& read = at.read;
    for (const sought_key& key : at.sought) {
        const key_source& source = read.c.sources[key.source];
        if (source.is != key_source::kind::page || source.read != read.id || key.value != 0 || !source.page.follows_key)
            continue;
        const bool reads_all =
            source.page.is_buffered || source.page.reads_ahead || (read.is_final() && source.page.descends);
        if (!reads_all || !lookup::is_possible(read)) continue;
        predicate served = key.from;
        served.term = bound_on_page(at, source, key.term);
        if (served.term != no_expr) return {1, {action::look_up, served}};
    }
    return {};
}

}  // namespace pushdown::detail
