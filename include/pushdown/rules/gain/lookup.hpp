#pragma once

#include "pushdown/rules/gain/key_conditions.hpp"
#include "pushdown/rules/gain/lookup_gate.hpp"

namespace pushdown::detail {

/// About how many bytes a value takes to read.
constexpr int width_of(const type& t) {
    if (t.is_array() || t.is(type_family::map)) return 64;
    if (t.low_cardinality) return 1;
    if (t.is(type_family::string)) return 24;
    return t.bytes > 0 ? t.bytes : t.is(type_family::enumeration) ? 1 : 16;
}

/// A search that prunes is cheap however many rows it finds, and they may lie close together. It may find more.
inline constexpr int pruned_lookup_factor = 50;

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
            if ((use & ~as_written) != 0) filter_ = joined(graph_, op::and_, filter_, indexes.shielded(n.term));
        }
        disjunction_hazard hazard{read.table()};
        for (const expr_id conjunct : conjuncts_of(graph_, filter_)) hazard.add(graph_, conjunct);
        if (hazard) filter_ = no_expr;
    }

    /// Whether FINAL returns only rows that some part holds, and a search can read the parts that the query reads.
    static constexpr bool finds_whole_rows(const scan& read) {
        return (read.is_local() || read.names_its_shards_table()) && read.c.reads_as_sender(read.id) &&
               (!read.is_final() || read.final_picks_rows());
    }

    static constexpr bool is_possible(const scan& read) {
        constexpr int most_reads = 200;  // a lookup takes about 1 kB of the 256 that a query may have
        return read.c.found.reads.size() <= most_reads && finds_whole_rows(read) && !is_present(read);
    }

    /// Whether the query looks this read's keys up already, by a rewrite or by hand.
    static constexpr bool is_present(const scan& read) {
        for (const arrival& a : read.as_written().arrivals)
            if (read.c.found.terms[a.term].uses(has::subquery) && a.primary.reaches != answer::no) return true;
        return false;
    }

    /// Whether a search has anything to add to what the query says of the first `count` key elements.
    static constexpr bool leaves_a_key_open(const scan& read, int count) {
        return (~read.bounded_keys() & (key_bit(count) - 1)) != 0;
    }

    /// Whether a LIMIT may end the read early, or spare it the wide columns. A search would be read in full.
    static constexpr bool may_stop_early(const scan& read) {
        const plan_view& graph = read.graph;
        return read.c.any_above(
            read.id, [&](const node& n) { return limits_rows(graph, n); },
            [](const node& n, node_id below) {
                return n.clauses().aggregates || (n.clauses().traits & has::window) != 0 ||
                       (n.kind == node_kind::join && n.right == below);
            });
    }

    constexpr bool searches_by(const predicate& n) const { return filter_ != no_expr && whole_.contains(n.term); }

    /// What the search itself prunes by.
    constexpr index_set prunes() const { return filter_ == no_expr ? 0 : prunes_; }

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
            const int measured = measured_width(read_.c.assumed.statistics, read_.table().id, columns[i].name);
            (holds(filter_, columns[i]) ? searched
             : is_key                   ? in_keys
                                        : others) += measured > 0 ? measured : width_of(columns[i].result);
        }
        const int searches = read_.c.scope.remote_reads == 0 ? 1 : 2;
        return others >= 16 && others + in_keys >= searched * searches;
    }

    /// Whether the rows of a few partitions may well have neighbouring keys, as numbers that count up do.
    /// Random ids, texts and hashes lie in every granule.
    constexpr bool finds_neighbours(range_of<expr_id> keys) const {
        for (int i = 0; i < keys.size; ++i) {
            const expr& key = graph_[keys[i]];
            if ((read_.bounded_keys() & key_bit(i)) == 0)
                return key.result.is_temporal() || (key.kind == expr_kind::column && key.result.is_integer());
        }
        return false;
    }

    /// The condition that `tested` is among the `keys` that the search finds, or that it finds more than `limit`; or
    /// `no_expr`.
    constexpr expr_id gate(range_of<expr_id> keys, range_of<expr_id> tested, int limit, bool distinct) {
        return lookup_gate{read_, filter_, keys, limit, distinct}.on(tested);
    }

    /// The same on the searched read itself. A key that some index would misjudge is tested unseen by them all.
    constexpr expr_id gate(range_of<expr_id> keys, int limit, bool distinct) {
        const range_indexes ranges = read_.ranges(read_.is_final());
        list<expr_id> tested;
        key_set seen = 0;
        for (const expr_id key : keys) {
            const bool is_misjudged = ranges.misjudge(graph_, key).is_lasting;
            if (!is_misjudged) seen |= key_bit(tested.size());
            tested.push(is_misjudged ? hidden_from_indexes(graph_, key) : key);
        }
        return (seen & ~read_.bounded_keys()) == 0 ? no_expr : gate(keys, tested, limit, distinct);
    }

private:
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
