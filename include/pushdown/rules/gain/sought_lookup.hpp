#pragma once

#include "pushdown/rules/gain/lookup.hpp"
#include "pushdown/rules/gain/page_search.hpp"
#include "pushdown/rules/gain/sought_elements.hpp"

namespace pushdown::detail {

/// Whether it is worth asking if a whole table is small beside the one that it is joined to. One without a key is not
/// meant to be searched: it is a list, or a batch on its way.
constexpr bool may_be_small(const rewrite_context& c, const relation& table) {
    return table.is_merge_tree() && (primary_key_of(table).empty() || c.allows("look_up_whole_side"));
}

/// Turns the keys that are sought of one source into a condition on a read.
class sought_lookup {
public:
    /// The terms of `sought` are over the table's own row.
    constexpr sought_lookup(const filtered_read& at, range_of<sought_key> sought, int source)
        : read_{at.read}, c_{read_.c}, graph_{read_.graph}, own_rows_{at.rows}, index_{source} {
        for (const sought_key& key : sought) {
            if (key.source != source || !is_movable(graph_, key.term) || contains_same(graph_, terms_, key.term) ||
                !match_exactly(graph_[key.term].result, graph_[c_.sources[source].values[key.value]].result))
                continue;
            keys_.push(key);
            terms_.push(key.term);
        }
    }

    static constexpr bool is_possible(const scan& read) {
        return read.is_local() && read.c.scope.remote_reads == 0 && lookup::may_be_added(read);
    }

    /// A condition by which the read's indexes prune, or `no_expr`.
    constexpr predicate on_indexes() {
        if (terms_.empty()) return {};
        const sought_elements elements{read_, terms_};
        return elements ? on(elements.all) : predicate{};
    }

    /// A condition on the sought terms themselves, or `no_expr`.
    constexpr predicate on_terms() { return terms_.empty() ? predicate{} : on(terms_); }

private:
    constexpr predicate on(range_of<expr_id> tested) {
        const key_source& source = c_.sources[index_];
        predicate served = keys_[0].from;
        served.term = source.is == key_source::kind::page ? by_page(tested) : by_table(source, tested);
        served.rules |= source.is == key_source::kind::page ? bit_of("look_up_page") : further_rules_;
        return served;
    }

    /// A tested element, computed from the values instead of the terms.
    constexpr expr_id of_values(expr_id tested, const auto& value_at) {
        return copy_expr(graph_, tested, graph_, [&](expr_id id) {
            for (const sought_key& key : keys_) {
                if (!same(graph_, id, key.term)) continue;
                const expr_id value = value_at(key.value);
                const type wanted = graph_[id].result.bare();
                const type& own = graph_[value].result;
                return own.bare() == wanted ? value : add_cast(graph_, value, wanted.or_null(own.nullable));
            }
            return graph_[id].is_constant() ? id : no_expr;
        });
    }

    constexpr expr_id by_page(range_of<expr_id> tested) {
        page_search search{read_, index_};
        for (const sought_key& key : keys_)
            for (const expr_id element : tested)
                if (any_term(graph_, element, has::column, [&](expr_id id) { return same(graph_, id, key.term); }))
                    search.need(key.value);
        if (!search.prepare()) return no_expr;
        list<expr_id> found;
        for (const expr_id element : tested) found.push(of_values(element, [&](int i) { return search.value(i); }));
        return search.gate(tested, found);
    }

    /// A row that is not read then also saves its place in a hash table.
    constexpr bool is_grouped() const { return c_.graph.nodes[read_.select()].clauses().aggregates; }

    constexpr bool is_own_too(expr_id term) const {
        const string_buffer wanted = spelled(graph_, term);
        for (const predicate& own : own_rows_)
            if (spelled(graph_, own.term).view() == wanted.view()) return true;
        return false;
    }

    constexpr expr_id by_table(const key_source& source, range_of<expr_id> tested) {
        scan searched{c_, source.read, source.select};
        if (!searched || !searched.is_local() || !lookup::finds_whole_rows(searched)) return no_expr;
        list<expr_id> found;
        for (const expr_id element : tested) {
            found.push(of_values(element, [&](int i) { return searched.over_own_row(source.values[i]); }));
            if (!is_movable(graph_, found.back()) || !searched.is_alike_in_each_read(found.back())) return no_expr;
        }
        const predicates rows = filtered(searched, {source.rows}).rows;
        lookup search{searched, rows};
        bool narrows = false;
        bool is_indexed = false;
        for (const predicate& n : rows) {
            if (search.searches_by(n)) further_rules_ |= n.rules;
            // A test of the keys has been copied already, and both sides often have a tenant's.
            if (!search.searches_by(n) || !looks_selective(graph_, n.term) || decided_by(graph_, n.term, found) ||
                is_own_too(n.term))
                continue;
            narrows = true;
            is_indexed = is_indexed || lookup{searched, predicates{1, n}}.is_indexed();
        }
        if ((!narrows && !may_be_small(c_, searched.table())) || searched.active().final != read_.active().final)
            return no_expr;

        // A search that scans must be small beside the read. One that prunes ends after so many rows.
        const int cost = is_indexed ? search.width_with(found)
                         : narrows  ? 2 * search.width_with({})
                                    : pruned_search_discount * search.width_with(found);
        const int saving =
            (width_as_written(read_) + (is_grouped() ? least_saving : 0)) * (is_indexed ? pruned_search_discount : 1);
        const bool is_same_table = searched.table().id == read_.table().id;
        if (is_same_table && (!narrows || saving < cost)) return no_expr;
        if (!narrows && !primary_key_of(searched.table()).empty()) further_rules_ |= bit_of("look_up_whole_side");
        search_writer write{c_, read_.active()};
        const expr_id costs_more = add_predicate(graph_, "less", add_weight(read_, saving), add_weight(searched, cost));
        return search
            .gate({.keys = found,
                   .limit = c_.search_limit(read_.table()) * pruned_lookup_factor,
                   .distinct = !is_indexed,
                   .matches_null = false,
                   .needless = is_same_table
                                   ? no_expr
                                   : write.scalar(write.search(no_node, costs_more), 1, c_.fresh_name("_small"))})
            .on(tested);
    }

    scan& read_;
    rewrite_context& c_;
    plan& graph_;
    const predicates& own_rows_;
    int index_;
    list<sought_key> keys_;
    list<expr_id> terms_;
    rule_set further_rules_ = 0;
};

}  // namespace pushdown::detail
