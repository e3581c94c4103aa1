#pragma once

#include "pushdown/rules/gain/key_conditions.hpp"
#include "pushdown/rules/gain/key_order.hpp"
#include "pushdown/rules/gain/lookup_gate.hpp"
#include "pushdown/rules/gain/read_cost.hpp"

namespace pushdown::detail {

/// A search of a table, without FINAL, for the keys of the rows that pass some predicates.
class lookup {
public:
    /// `rows` are over the table's own row. The search meets replaced rows too, so it leaves out what can throw.
    constexpr lookup(scan& read, const predicates& rows) : read_{read}, graph_{read.graph} {
        key_conditions indexes{read, false};
        indexes.assume(rows);
        predicates derived;
        for (const predicate& n : rows) {
            bool is_whole = true;
            const expr_id safe = implied(graph_, n.term, [&](expr_id atom) {
                if (is_safe(atom)) return indexes.hidden_unless_plain(atom);
                return is_whole = false, no_expr;
            });
            if (safe == no_expr) continue;
            filter_ = joined(graph_, op::and_, filter_, safe);
            if (is_whole) whole_.push(n.term);
            if (read.is_alike_in_each_read(n.term)) indexes.derive(derived, n);
        }
        const index_set as_written = filter_ == no_expr ? 0 : read.use_of(filter_, false).prunes;
        for (const predicate& n : derived) {
            const index_set use = indexes.use_of(n.term);
            prunes_ |= use;
            if ((use & ~as_written) == 0) continue;
            const expr_id checked = indexes.unless_far_dates(n.term);
            filter_ = joined(graph_, op::and_, filter_, checked == no_expr ? indexes.shielded(n.term) : checked);
        }
        if (is_hazardous(filter_)) filter_ = no_expr;
    }

    /// Whether FINAL returns only rows that some part holds, and a search can read the parts that the query reads.
    static constexpr bool finds_whole_rows(const scan& read) {
        return (read.is_local() || read.names_its_shards_table()) && read.c.reads_as_sender(read.id) &&
               (!read.is_final() || read.final_picks_rows());
    }

    static constexpr bool is_possible(const scan& read) { return finds_whole_rows(read) && may_be_added(read); }

    /// Not to a read whose keys the query looks up already, by a rewrite or by hand.
    static constexpr bool may_be_added(const scan& read) {
        constexpr int most_reads = 200;  // a lookup takes about 1 kB of the 256 that a query may have
        const plan_view& terms = read.c.found.terms;
        const auto tests_set = [&](expr_id id) {
            return is_membership(terms[id].role) && terms[terms.operand(id, 1)].kind == expr_kind::subquery;
        };
        for (const arrival& a : read.as_written().arrivals)
            if ((a.primary.reaches != answer::no || prunes_by(a) != 0) &&
                any_term(terms, a.term, has::subquery, tests_set))
                return false;
        return read.c.found.reads.size() <= most_reads && read.c.reads_as_sender(read.id);
    }

    /// The primary key, if rows whose keys are equal are versions of one row.
    static constexpr list<expr_id> whole_key(scan& read) {
        const relation& table = read.table();
        list<expr_id> keys;
        for (const expr_id element : sorting_key_of(table))
            if (!has_exact_equality(table.body[without_modifiers(table.body, element)].result)) return keys;
        for (const expr_id element : primary_key_of(table)) keys.push(read.own(element));
        return keys;
    }

    /// Whether a search has anything to add to what the query says of the first `count` key elements.
    static constexpr bool leaves_a_key_open(const scan& read, int count) {
        return (~read.bounded_keys() & (key_bit(count) - 1)) != 0;
    }

    /// Whether a LIMIT may end the read early, or spare it the wide columns. A search would be read in full.
    /// FINAL merges all keys, unless it can hand them on in the order that is asked for.
    static constexpr bool may_stop_early(const scan& read) {
        const plan_view& graph = read.graph;
        const auto sorts_all = [&](const node& n) {
            if (!read.is_final() || n.clauses().order_by == no_expr) return false;
            const expr_id first = graph.operand(n.clauses().order_by, 0);
            return descends(graph, first) || all_columns(graph, first, [&](const expr& used) {
                       return !names_column(read.table().body, read.table().order_by, used.name);
                   });
        };
        return read.c.any_above(
            read.id, [&](const node& n) { return limits_rows(graph, n); },
            [&](const node& n, node_id below) {
                return n.clauses().aggregates || (n.clauses().traits & has::window) != 0 || sorts_all(n) ||
                       (n.kind == node_kind::join && n.right == below);
            });
    }

    constexpr bool searches_by(const predicate& n) const { return filter_ != no_expr && whole_.contains(n.term); }

    /// What the search itself prunes by.
    constexpr index_set prunes() const { return filter_ == no_expr ? 0 : prunes_; }

    /// Whether an index serves the search.
    constexpr bool is_indexed() const { return prunes() != 0; }

    /// The same of one predicate, by a skip index or a projection, which FINAL or a group keeps from the read itself.
    constexpr bool has_own_index(const predicate& n, range_of<expr_id> keys) const {
        list<expr_id> needed{1, filter_};
        needed.append(keys);
        return (lookup{read_, predicates{1, n}}.prunes() & by_index::any_skip) != 0 ||
               (read_.table().projections != no_expr && read_.has_projection_for(n.term, needed));
    }

    constexpr int width_with(range_of<expr_id> keys) const {
        list<expr_id> terms{1, filter_};
        terms.append(keys);
        return width_of(read_, terms);
    }

    /// Whether the query reads enough besides the searched columns to repay a scan of those.
    constexpr bool repays_a_scan() const {
        const int searched = width_with({});
        const int others = width_as_written(read_) - searched;
        return others >= least_saving && others >= searched * (read_.c.scope.remote_reads == 0 ? 1 : 2);
    }

    /// Makes the search find only rows that pass a further condition.
    constexpr void require(expr_id condition) {
        const expr_id both = joined(graph_, op::and_, filter_, condition);
        filter_ = is_hazardous(both) ? hidden_from_indexes(graph_, both) : both;
    }

    /// Whether the rows of a few partitions may well have neighbouring keys, as numbers that count up do.
    /// Random ids, texts and hashes lie in every granule.
    constexpr bool finds_neighbours(range_of<expr_id> keys) const {
        for (const expr_id one : keys) {
            const expr& key = graph_[one];
            const int place = place_among(graph_, one, read_.table().body, primary_key_of(read_.table()));
            if (place == none || (read_.bounded_keys() & key_bit(place)) == 0)
                return key.result.is_temporal() || (key.kind == expr_kind::column && key.result.is_integer());
        }
        return false;
    }

    constexpr lookup_gate gate(const search_shape& shape) const { return {read_, filter_, shape}; }

    /// A key that some index would misjudge is tested unseen by them all.
    constexpr list<expr_id> as_tested(range_of<expr_id> keys) const {
        const range_indexes ranges = read_.ranges(read_.is_final());
        list<expr_id> tested;
        for (const expr_id key : keys)
            tested.push(ranges.misjudge(graph_, key).is_lasting ? hidden_from_indexes(graph_, key) : key);
        return tested;
    }

    /// The condition on the searched read itself that its keys are among those found, or `no_expr`.
    constexpr expr_id on_own_keys(const search_shape& shape) const {
        const list<expr_id> tested = as_tested(shape.keys);
        bool adds = false;
        for (const expr_id key : tested) {
            const int place = place_among(graph_, key, read_.table().body, primary_key_of(read_.table()));
            adds = adds || (!is_hidden_from_indexes(graph_[key]) &&
                            (place == none || (read_.bounded_keys() & key_bit(place)) == 0));
        }
        return adds ? gate(shape).on(tested) : no_expr;
    }

private:
    constexpr bool is_hazardous(expr_id filter) const {
        disjunction_hazard hazard{read_.table()};
        for (const expr_id conjunct : conjuncts_of(graph_, filter)) hazard.add(graph_, conjunct);
        return bool{hazard};
    }

    constexpr bool is_safe(expr_id atom) const {
        if (graph_[atom].is_constant()) return never_throws(graph_, atom);
        return is_movable(graph_, atom) && read_.is_alike_in_each_read(atom);
    }

    scan& read_;
    plan& graph_;
    expr_id filter_ = no_expr;
    list<expr_id> whole_;  ///< The predicates that the filter has whole.
    index_set prunes_ = 0;
};

}  // namespace pushdown::detail
