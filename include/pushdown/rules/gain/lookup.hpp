#pragma once

#include "pushdown/rules/gain/key_conditions.hpp"

namespace pushdown::detail {

/// About how many bytes a value takes to read.
constexpr int width_of(const type& t) {
    if (t.is_array() || t.is(type_family::map)) return 64;
    if (t.low_cardinality) return 1;
    if (t.is(type_family::string)) return 24;
    return t.bytes > 0 ? t.bytes : t.is(type_family::enumeration) ? 1 : 16;
}

/// A search of a table, without FINAL, for the keys of the rows that pass some needs. It gates itself:
///
///     WITH (SELECT groupArray(k) FROM (SELECT (a, b) AS k FROM t WHERE p LIMIT 201)) AS ks
///     ... WHERE length(ks) > 200 OR (a, b) IN (SELECT arrayJoin(ks))
///
/// A common value ends the search early and makes the condition true, so it costs little and needs no statistics.
class lookup {
public:
    /// `rows` are over the table's own row. The search meets replaced rows too, so it leaves out what can throw.
    constexpr lookup(scan& read, const needs& rows) : read_{read}, graph_{read.graph} {
        key_conditions indexes{read, false};
        needs derived;
        for (const need& n : rows) {
            const expr_id safe = implied(graph_, n.term, [&](expr_id atom) { return is_safe(atom) ? atom : none; });
            if (safe == none) continue;
            filter_ = joined(graph_, op::and_, filter_, safe);
            indexes.derive(derived, n);
        }
        const index_set as_written = filter_ == none ? 0 : read.use_of(filter_, false).prunes;
        for (const need& n : derived) {
            const index_set use = indexes.use_of(n.term);
            prunes_ |= use;
            if ((use & ~as_written) != 0 && read.offers(n.term))
                filter_ = joined(graph_, op::and_, filter_, indexes.shielded(n.term));
        }
    }

    /// Whether FINAL returns only rows that some part holds, as it does not if it sums or coalesces them.
    static constexpr bool finds_whole_rows(const scan& read) {
        const folding folds = read.table().folds;
        return !read.is_merge() && (!read.is_final() || folds == folding::replacing || folds == folding::collapsing ||
                                    folds == folding::versioned_collapsing);
    }

    /// Whether rows with equal values here are found by IN. 0 and -0 are one key to FINAL, and two to a set.
    static constexpr bool is_key_type(const type& t) {
        return t.is_known() && !t.is_array() && t.family != type_family::floating && t.family != type_family::tuple &&
               t.family != type_family::map && (t.family != type_family::other || t.bytes > 0);
    }

    /// Whether the query looks this read's keys up already, by a rewrite or by hand.
    static constexpr bool is_present(const scan& read) {
        for (const arrival& a : read.as_written().arrivals)
            if (read.c.found.terms[a.term].uses(has::subquery) && a.primary.perhaps != 0) return true;
        return false;
    }

    /// Whether the search has this need whole.
    constexpr bool searches_by(const need& n) const {
        return filter_ != none && contains_same(graph_, conjuncts_of(graph_, filter_), n.term);
    }

    /// What the search itself prunes by.
    constexpr index_set prunes() const { return prunes_; }

    /// Whether the query reads enough besides the searched columns and the keys to repay a scan of those.
    constexpr bool repays_a_scan(range_of<expr_id> keys) {
        const range_of<named_column> columns = columns_of(graph_, read_.id);
        const list<answer> used = read_.c.demand_for(read_.id);
        const auto holds = [&](expr_id term, const named_column& column) {
            return !all_columns(graph_, term, [&](const expr& e) { return e.name != column.name; });
        };
        int searched = 0;
        int in_keys = 0;
        int others = 0;
        for (int i = 0; i < columns.size; ++i) {
            if (used[i] == answer::no) continue;
            bool is_key = false;
            for (const expr_id key : keys) is_key = is_key || holds(key, columns[i]);
            (holds(filter_, columns[i]) ? searched : is_key ? in_keys : others) += width_of(columns[i].result);
        }
        return others >= 16 && others + in_keys >= searched;
    }

    /// The condition that `tested` is among the `keys` that the search finds, or that it finds more than `limit`.
    constexpr expr_id gate(range_of<expr_id> keys, range_of<expr_id> tested, int limit, bool distinct) {
        const expr_id found = add_search(keys, limit, distinct);
        const node_id unpacked = add_select(none, add_call(graph_, "arrayJoin", {}, {&found, 1}), {}, 4);
        const expr_id count = add_call(graph_, "length", types::uint64, {&found, 1});
        const bool pads = keys.size == 1 && graph_[keys[0]].result.nullable;
        return joined(graph_, op::or_, add_predicate(graph_, "greater", count, graph_.add_integer(limit)),
                      add_predicate(graph_, "in", as_one(tested, pads), add_subquery(unpacked)));
    }

private:
    constexpr bool is_safe(expr_id atom) const {
        if (graph_[atom].is_constant()) return !graph_[atom].uses(has::throwing);
        return is_movable(graph_, atom) && read_.offers(atom) &&
               (!misleads_indexes(graph_, atom) || read_.use_of(atom, false).prunes == 0);
    }

    /// `groupArray` drops a NULL, but not a tuple that holds one.
    constexpr expr_id as_one(range_of<expr_id> keys, bool pads) {
        if (pads) return add_call(graph_, "tuple", {}, keys[0], graph_.add_integer(1));
        return keys.size == 1 ? keys[0] : add_call(graph_, "tuple", {}, keys);
    }

    constexpr expr_id add_search(range_of<expr_id> keys, int limit, bool distinct) {
        const text name = fresh_name("_keys");
        const node_id table = read_.add_read(false);
        const bool pads = keys.size == 1 && graph_[keys[0]].result.nullable;
        const node_id matches = add_select(table, read_.over(table, as_one(keys, pads)), fresh_name("_key"), 2);
        graph_.edit(matches).where = read_.over(table, filter_);
        graph_.edit(matches).limit = graph_.add_integer(limit + 1);
        graph_.edit(matches).distinct = distinct;

        const node_id source =
            graph_.add({.kind = node_kind::subquery, .input = matches, .passes_input = true, .size = 3});
        const expr_id key = graph_.add_column_use(source, 0, columns_of(graph_, source)[0]);
        const node_id all = add_select(source, add_call(graph_, "groupArray", {}, {&key, 1}), {}, 4);
        list<expr_id> settings{1, add_setting("empty_result_for_aggregation_by_empty_set")};
        if (read_.active().final) settings.push(add_setting("final"));
        graph_.edit(all).aggregates = true;
        graph_.edit(all).settings = graph_.add_list(settings);
        return add_subquery(all, name);
    }

    constexpr expr_id add_setting(const text& name) {
        return graph_.add({.kind = expr_kind::binding, .name = name}, graph_.add_integer(0));
    }

    constexpr node_id add_select(node_id input, expr_id value, const text& name, int size) {
        const named_column output{
            .name = name, .result = graph_[value].result, .value = value, .named_by_engine = name.empty()};
        return graph_.add({.input = input,
                           .columns = graph_.add_columns({&output, 1}),
                           .traits = graph_[value].traits,
                           .size = input == none ? 1 : size});
    }

    constexpr expr_id add_subquery(node_id query, const text& name = {}) {
        return graph_.add(
            {.kind = expr_kind::subquery, .traits = has::subquery | has::throwing, .node = query, .name = name});
    }

    /// A name that no column, alias or other lookup of the query has.
    constexpr text fresh_name(const text& stem) {
        for (int number = 1;; ++number) {
            string_buffer name;
            name << stem;
            if (number > 1) name << number;
            if (!is_taken(name.str())) return read_.c.store.keep(name);
        }
    }

    constexpr bool is_taken(const text& name) const {
        for (int id = 0; id < graph_.node_count(); ++id)
            if (graph_.nodes[id].alias == name || find_column(columns_of(graph_, id), name) != none) return true;
        for (int id = 0; id < graph_.expr_count(); ++id)
            if (graph_[id].kind != expr_kind::literal && graph_[id].name.hash == name.hash) return true;
        return false;
    }

    scan& read_;
    plan& graph_;
    expr_id filter_ = none;
    index_set prunes_ = 0;
};

/// A search that prunes is cheap however many rows it finds, and they lie close together. It may find more.
inline constexpr int pruned_lookup_factor = 50;

}  // namespace pushdown::detail
