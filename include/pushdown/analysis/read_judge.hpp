#pragma once

#include <cstdint>

#include "pushdown/analysis/claim.hpp"
#include "pushdown/analysis/passes/optimize_prewhere.hpp"
#include "pushdown/analysis/reasons.hpp"

namespace pushdown::detail {

/// Judges a claim on one read, and says why.
class read_judge {
public:
    constexpr read_judge(const prediction& found, const table_read& read, const claim& asked)
        : found_{found}, read_{read}, table_{*read.table}, asked_{asked} {}

    constexpr answer holds() const {
        if (!read_.doubt.empty()) return answer::unknown;
        if (asked_.kind == claim_kind::final_once) return answer_of(read_.final && final_on_view() == none);
        if (read_.reads_nothing() && asked_.kind != claim_kind::moves_to_prewhere) return answer::yes;
        answer result = answer::no;
        for (const arrival& a : read_.arrivals) result = either(result, achieves(a));
        result = either(result, by_elements());
        for (const blocked_predicate& stop : found_.stops)
            if (stop.why == barrier::too_large && is_on_the_way(stop)) result = either(result, answer::unknown);
        return result;
    }

    /// Returns where the cause was written.
    constexpr source_span explain(string_buffer& out, answer result) const {
        if (!read_.doubt.empty()) {
            out << "nothing is known of the read of " << read_.id << ": " << read_.doubt;
            return span_of_read(found_, read_.place);
        }
        if (asked_.kind == claim_kind::final_once) return explain_final(out);
        if (read_.reads_nothing()) {
            out << "the filter is false for every row, so nothing of " << read_.id << " is read";
            return span_in_query(found_, read_.place);
        }
        const int achieving = result == answer::no ? none : explain_achievement(out, result);
        if (achieving != none) return span_of_predicate(found_, achieving);
        if (by_elements() == answer::no) return explain_miss(out);
        out << "it is not known whether " << as_written{found_, read_.element_test} << " prunes by ";
        write_goal(out);
        out << ": this version takes only some tests of an element to an index on its array; also filter with has()";
        return span_of_predicate(found_, read_.element_test);
    }

private:
    constexpr answer by_elements() const {
        if (asked_.kind != claim_kind::uses_skip_index || read_.element_test == none ||
            !found_.predicates[read_.element_test].is_callers())
            return answer::no;
        answer result = answer::no;
        for (int i = 0; i < table_.body.operands(table_.indexes).size; ++i)
            if (is_asked_index(i)) result = either(result, read_.serves_elements(i));
        return result;
    }

    constexpr bool is_on_the_way(const blocked_predicate& stop) const {
        const int first_use = found_.places[stop.place].repeats;
        return found_.predicates[stop.predicate].is_callers() &&
               found_.leads_to(first_use == none ? stop.place : first_use, read_.place);
    }

    constexpr answer achieves(const arrival& a) const {
        if (!found_.predicates[a.predicate].is_callers()) return answer::no;
        const answer partitions = either(a.minmax.excludes, a.partition.excludes);
        switch (asked_.kind) {
        case claim_kind::prunes_partitions: return partitions;
        case claim_kind::uses_primary_key: return narrows_a_key(a, 1);
        case claim_kind::uses_key_prefix: return narrows_a_key(a, asked_.prefix);
        case claim_kind::prunes: return either(partitions, narrows_a_key(a, 1));
        case claim_kind::moves_to_prewhere: return a.prewhere;
        default: break;
        }
        answer result = answer::no;
        for (int i = 0; i < a.skips.size(); ++i)
            if (is_asked_index(i)) result = either(result, a.skips[i].excludes);
        return result;
    }

    constexpr bool is_asked_index(int i) const {
        return asked_.index.empty() || table_.body[table_.body.operand(table_.indexes, i)].name == asked_.index;
    }

    /// The access path by the table's own primary key. The others are the places of its projections.
    static constexpr int by_table = none;

    constexpr const key_use& use_on(int path, const arrival& a) const {
        return path == by_table ? a.primary
                                : read_.projections[path].uses[static_cast<int>(&a - read_.arrivals.begin())];
    }
    constexpr expr_id key_of(int path) const {
        return path == by_table ? table_.primary_key : read_.projections[path].key;
    }

    /// The elements that the search narrows: those pinned to single values from the first on, and one more with a
    /// range.
    constexpr key_set usable_prefix(int path, key_set key_use::* pins, key_set key_use::* bounds) const {
        key_set pinned = 0;
        key_set bounded = 0;
        for (const arrival& a : read_.arrivals) {
            const key_use& use = use_on(path, a);
            pinned |= use.*pins, bounded |= use.*bounds;
        }
        const key_set first_loose = ~pinned & (pinned + 1);
        return (first_loose - 1) | (first_loose & bounded);
    }

    constexpr answer narrows_key(int path, const arrival& a, int length) const {
        const key_use& use = use_on(path, a);
        if (use.perhaps == 0 || length > table_.body.operands(key_of(path)).size) return answer::no;
        const auto narrows = [&](key_set usable, key_set own) {
            return (usable & key_bit(length - 1)) != 0 && (usable & own) != 0;
        };
        if (narrows(usable_prefix(path, &key_use::pinned, &key_use::bounded), use.bounded)) return answer::yes;
        bool doubtful = false;
        for (const arrival& other : read_.arrivals)
            doubtful = doubtful || use_on(path, other).perhaps != use_on(path, other).bounded;
        return doubtful && narrows(usable_prefix(path, &key_use::perhaps, &key_use::perhaps), use.perhaps)
                   ? answer::unknown
                   : answer::no;
    }

    struct narrowing {
        answer holds;
        int path;
    };

    /// The engine reads by whichever path leaves the fewest granules.
    constexpr narrowing best_path(const arrival& a, int length) const {
        narrowing best{narrows_key(by_table, a, length), by_table};
        for (int path = 0; best.holds != answer::yes && path < read_.projections.size(); ++path)
            if (const answer holds = both(read_.projections[path].serves, narrows_key(path, a, length));
                holds > best.holds)
                best = {holds, path};
        return best;
    }
    constexpr answer narrows_a_key(const arrival& a, int length) const { return best_path(a, length).holds; }

    constexpr void write_goal(string_buffer& out) const {
        const bool partitioned = !table_.body.operands(table_.partition_by).empty();
        if (asked_.kind == claim_kind::moves_to_prewhere)
            out << "PREWHERE";
        else if (asked_.kind == claim_kind::uses_skip_index)
            asked_.index.empty() ? out << "a skip index" : out << "the skip index " << asked_.index;
        else if (asked_.kind == claim_kind::prunes_partitions)
            out << "the partition key " << key_words{table_, table_.partition_by};
        else
            out << "the primary key " << key_words{table_, table_.primary_key, asked_.prefix};
        if (asked_.kind == claim_kind::prunes && partitioned)
            out << " or the partition key " << key_words{table_, table_.partition_by};
        out << " of " << read_.id;
    }

    static constexpr bool is_doubted(const arrival& a) { return a.primary.perhaps != a.primary.bounded; }

    /// Returns the predicate that it speaks of, or `none`.
    constexpr int explain_achievement(string_buffer& out, answer result) const {
        // A doubt about the primary key is about the condition that may not hold, not about those that it waits for.
        bool doubted = false;
        for (const arrival& a : read_.arrivals) doubted = doubted || (achieves(a) == result && is_doubted(a));
        for (const arrival& a : read_.arrivals) {
            if (achieves(a) != result || (result == answer::unknown && doubted && !is_doubted(a))) continue;
            if (result == answer::unknown) out << "it is not known whether ";
            out << journey_words{found_, a}
                << (asked_.kind == claim_kind::moves_to_prewhere ? text{" moves to "} : text{" prunes by "});
            const narrowing best = needs_primary_key() || asked_.kind == claim_kind::prunes
                                       ? best_path(a, asked_.prefix)
                                       : narrowing{answer::no, by_table};
            if (best.path != by_table && best.holds == result) {
                write_projection(out, a, read_.projections[best.path], result);
            } else {
                write_goal(out);
                if (result == answer::unknown) write_doubt(out, a);
            }
            return a.predicate;
        }
        return none;
    }

    constexpr void write_projection(string_buffer& out, const arrival& a, const projection_path& path,
                                    answer result) const {
        out << "the key " << key_words{table_, path.key, asked_.prefix} << " of the projection " << path.name << " of "
            << read_.id;
        if (path.serves == answer::unknown)
            out << ": " << path.obstacle;
        else if (result == answer::unknown)
            write_doubt(out, a);
    }

    constexpr index_doubt doubt_of(const arrival& a) const {
        index_doubt why = index_doubt::absent;
        for (int i = 0; asked_.kind == claim_kind::uses_skip_index && i < a.skips.size(); ++i)
            if (is_asked_index(i)) why = first_of(why, a.skips[i].doubt);
        if (!needs_primary_key()) why = first_of(why, first_of(a.partition.doubt, a.minmax.doubt));
        return first_of(why, a.primary.doubt);
    }

    constexpr void write_doubt(string_buffer& out, const arrival& a) const {
        const expr& e = found_.terms[a.term];
        if (e.uses(has::unknown_function))
            out << ": it calls a function that is not in the table; describe that function in a profile";
        else if (any_term(found_.terms, a.term, has::column,
                          [&](expr_id id) { return is_undescribed_call(found_.terms[id]); }))
            out << ": it is not known what the indexes make of one of its functions; describe that in a profile";
        else if (e.uses(has::parameter) && hangs_on_constant(found_.terms, a.term))
            out << ": the filter is optional, and may be absent; add one that always applies";
        else if (e.uses(has::parameter))
            out << ": that depends on a value known only at run time; use a literal";
        else if (!a.unsure.empty())
            out << ": " << a.unsure << "; ask the engine with EXPLAIN";
        else if (asked_.kind == claim_kind::moves_to_prewhere)
            out << (read_.top_k == answer::unknown
                        ? text{": the engine's own filter for ORDER BY with a small LIMIT may take its place"}
                        : text{": the engine may read no other column, which leaves nothing to save"});
        else
            out << ": " << words_for(doubt_of(a)) << "; ask the engine with EXPLAIN";
    }

    constexpr list<expr_id> asked_key() const {
        list<expr_id> key;
        const range_of<expr_id> primary = table_.body.operands(table_.primary_key);
        if (asked_.kind == claim_kind::prunes_partitions || asked_.kind == claim_kind::prunes)
            key.append(table_.body.operands(table_.partition_by));
        if (asked_.kind != claim_kind::prunes_partitions && asked_.kind != claim_kind::uses_skip_index)
            key.append(primary);
        for (int i = 0; asked_.kind == claim_kind::uses_skip_index && i < table_.body.operands(table_.indexes).size;
             ++i)
            if (is_asked_index(i))
                key.append(table_.body.operands(table_.body.operand(table_.body.operand(table_.indexes, i), 0)));
        return key;
    }

    /// The most telling of the reasons: a condition on the key that misses, one that is stopped, or the lack of any.
    constexpr source_span explain_miss(string_buffer& out) const {
        const list<expr_id> key = asked_key();
        const bool wants_prewhere = asked_.kind == claim_kind::moves_to_prewhere;
        if (key.empty() && !wants_prewhere) return explain_missing_index(out);
        const arrival* const begin = read_.arrivals.begin();
        int first_own = none;
        for (int i = 0; i < read_.arrivals.size(); ++i) {
            if (!found_.predicates[begin[i].predicate].is_callers()) continue;
            if (first_own == none) first_own = i;
            const expr_id column = wants_prewhere ? no_expr : column_in_key(found_.terms, begin[i].term, table_, key);
            if (wants_prewhere || (column != no_expr && !is_merely_later(begin[i])))
                return explain_arrival(out, begin[i], column);
        }
        for (const blocked_predicate& stop : found_.stops)
            if (is_on_the_way(stop) && (first_own == none || stop.why != barrier::aggregate))
                return write_halt(out, found_, stop), span_of_stop(found_, stop);
        first_own == none ? out << "no condition of the query gets to "
                          : out << journey_words{found_, begin[first_own]} << " does not prune by ";
        write_goal(out);
        if (!wants_prewhere) write_wanted(out, key);
        return first_own == none ? span_in_query(found_, read_.place)
                                 : span_of_predicate(found_, begin[first_own].predicate);
    }

    constexpr void write_wanted(string_buffer& out, const list<expr_id>& key) const {
        const expr_id wanted = key[needs_primary_key() ? first_unpinned(key.size()) : 0];
        out << "; add a condition on " << shown{table_.body, wanted, 60};
        if (needs_primary_key() && first_unpinned(key.size()) + 1 < asked_.prefix) out << " with = or IN";
    }

    constexpr bool needs_primary_key() const {
        return asked_.kind == claim_kind::uses_primary_key || asked_.kind == claim_kind::uses_key_prefix;
    }

    /// It is a good condition on the primary key, and others are lacking.
    constexpr bool is_merely_later(const arrival& a) const {
        return asked_.kind != claim_kind::prunes_partitions && asked_.kind != claim_kind::uses_skip_index &&
               a.primary.bounded != 0 && !a.partitions_deferred;
    }

    constexpr int first_unpinned(int count) const {
        const key_set pinned = usable_prefix(by_table, &key_use::pinned, &key_use::pinned);
        int place = 0;
        while (place + 1 < count && (pinned & key_bit(place)) != 0) ++place;
        return place;
    }

    constexpr source_span explain_missing_index(string_buffer& out) const {
        out << read_.id << " has no ";
        if (asked_.kind == claim_kind::uses_skip_index)
            out << "skip index" << (asked_.index.empty() ? text{} : text{" "}) << asked_.index;
        else
            out << (asked_.kind == claim_kind::prunes_partitions ? text{"partition key"} : text{"primary key"});
        return span_of_read(found_, read_.place);
    }

    constexpr source_span explain_arrival(string_buffer& out, const arrival& a, expr_id column) const {
        const settings& active = read_.active;
        out << journey_words{found_, a}
            << (column == no_expr ? text{" does not move to "} : text{" does not prune by "});
        write_goal(out);
        out << ": ";
        const bool by_skip = asked_.kind == claim_kind::uses_skip_index;
        const bool switched_off = by_skip
                                      ? !has_skip_indexes(active, read_.final)
                                      : !(needs_primary_key() ? active.use_primary_key : active.use_partition_pruning);
        if (column == no_expr)
            write_why_not_prewhere(out, a);
        else if (switched_off)
            out << "a setting turns that index off";
        else if (a.partitions_deferred && !by_skip && !needs_primary_key())
            out << "FINAL in " << place_of{found_, read_.place}
                << " must see every partition, as that key is not in the sorting key; put it there if no later version "
                   "of a row changes it, or read without "
                   "FINAL";
        else if (const expr_id whole = column_behind_subcolumn(found_.terms, a.term); whole != no_expr)
            write_subcolumn_miss(out, found_.terms[whole].name);
        else if (by_skip && a.by_subcolumn)
            out << "the engine reads the element as a subcolumn, which no index on it matches; index mapKeys or "
                   "mapValues, or set optimize_functions_to_subcolumns = 0";
        else if (by_skip)
            out << "an index of that type cannot exclude data by this condition; test the indexed expression itself, "
                   "in a way that its type supports";
        else
            return write_miss(out, found_, a, column), span_of_miss(found_, a, column);
        const bool is_lost_to_final = column == no_expr ? read_.final && !a.in_prewhere : a.partitions_deferred;
        return is_lost_to_final ? span_of_read(found_, read_.place) : span_of_predicate(found_, a.predicate);
    }

    constexpr void write_why_not_prewhere(string_buffer& out, const arrival& a) const {
        bool written = false;
        for (const arrival& other : read_.arrivals) written = written || other.in_prewhere;
        if (a.in_prewhere)
            out << "apply_prewhere_after_final = 1 defers it until after FINAL";
        else if (!settings_allow_prewhere(read_.active, false))
            out << "optimize_move_to_prewhere or query_plan_optimize_prewhere is 0; turn it on";
        else if (read_.final && !over_bare_sorting_columns(found_.terms, a.term, table_, sorting_key_of(table_)))
            out << "under FINAL in " << place_of{found_, read_.place}
                << " only conditions over sorting-key columns may; filter on those, or read without FINAL";
        else if (!settings_allow_prewhere(read_.active, read_.final))
            out << "under FINAL in " << place_of{found_, read_.place}
                << " nothing moves while optimize_move_to_prewhere_if_final = 0; set it to 1";
        else if (written)
            out << "a written PREWHERE stops all automatic moves; make that a WHERE";
        else if (suits_prewhere(found_.terms, a.term) == answer::no)
            out << "the engine never moves GLOBAL IN, indexHint or a condition without columns";
        else if (read_.top_k == answer::yes)
            out << "the engine's own filter for ORDER BY with a small LIMIT takes its place; set "
                   "use_top_k_dynamic_filtering = 0";
        else
            out << "it needs every column that is read, so there is nothing to save";
    }

    constexpr int final_on_view() const {
        for (int at = read_.place; at != none; at = found_.places[at].above)
            if (const node& n = found_.node_at(at);
                n.table().final && n.table().resolved && n.table().source->is_view())
                return at;
        return none;
    }

    constexpr source_span explain_final(string_buffer& out) const {
        const int at = final_on_view();
        if (at != none)
            out << "FINAL stands on the view " << found_.node_at(at).table().source->id << " in "
                << place_of{found_, at} << ", where it is ignored; keep it on " << read_.id << " alone";
        else
            out << place_of{found_, read_.place} << " reads " << read_.id
                << (read_.final ? text{" with FINAL, and no other layer has it"}
                                : text{" without FINAL; add it there"});
        return span_of_read(found_, at != none ? at : read_.place);
    }

    const prediction& found_;
    const table_read& read_;
    const relation& table_;
    const claim& asked_;
};

}  // namespace pushdown::detail
