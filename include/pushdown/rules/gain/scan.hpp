#pragma once

#include "pushdown/analysis/passes/optimize_primary_key.hpp"
#include "pushdown/plan/projection.hpp"
#include "pushdown/print/expression_printer.hpp"
#include "pushdown/rules/gain/far_dates.hpp"
#include "pushdown/rules/gain/filtered_source.hpp"
#include "pushdown/rules/gain/index_faults.hpp"
#include "pushdown/rules/gain/index_set.hpp"

namespace pushdown::detail {

/// One read of a MergeTree table, directly or through a Distributed or Merge table. Conditions on it are written over
/// the table's own row.
class scan {
public:
    /// `select` is the SELECT whose FROM holds the read.
    constexpr scan(rewrite_context& context, node_id read_node, node_id select)
        : c{context}, graph{context.graph}, id{read_node}, written_id_{read_node}, select_{select} {
        // This pass may have put it in a subquery of its own.
        if (graph.nodes[id].kind == node_kind::subquery && graph.nodes[graph.nodes[id].input].passes_input)
            id = graph.nodes[select_ = graph.nodes[id].input].input;
        const node& read = graph.nodes[id];
        if (!read.table().resolved || !read.table().sample.empty() || read.table().source->has_row_policy) return;
        int count = 0;
        bool is_known = true;
        c.for_each_scan(written_id_, [&](const table_read& one) {
            const bool differs = ++count > 1 && (one.final || as_written_->final);
            is_known = is_known && !differs && one.doubt.empty() && !one.table->has_row_policy;
            const range_indexes ranges = ranges_of(one, one.final);
            for (const arrival& a : one.arrivals)
                is_known = is_known && !converts_to_bool(c.found.terms, a.term) &&
                           can_assume_away(ranges.tipping(c.found.terms, a));
            if (count == 1) as_written_ = &one;
        });
        if (!is_known) return;
        const bool is_proxy = read.table().source->kind == relation_kind::distributed ||
                              read.table().source->kind == relation_kind::merge;
        for (const node_id below : read.table().source->targets) {
            const node& target = read.table().source->body.nodes[below];
            if (!target.table().resolved || target.table().source->kind != relation_kind::table) return;
        }
        usable_ = count > 0 && (is_proxy || read.table().source->kind == relation_kind::table) &&
                  !as_written_->reads_nothing();
        source_ = read.table().source;
        usable_ = usable_ && (!assumes_near_dates() || can_check_far_dates(far_column_));
    }

    constexpr explicit operator bool() const { return usable_; }
    constexpr const table_read& as_written() const { return *as_written_; }
    constexpr const relation& table() const { return *as_written_->table; }
    constexpr const settings& active() const { return as_written_->active; }
    constexpr bool is_final() const { return as_written_->final; }
    constexpr bool is_local() const { return source_->kind == relation_kind::table; }
    constexpr bool is_merge() const { return source_->kind == relation_kind::merge; }

    constexpr bool is_in_kept_view() const { return c.kept_view_around(id) != none; }

    /// Whether FINAL returns some of the rows that the parts hold, and makes up none by summing or coalescing them.
    constexpr bool final_picks_rows() const {
        const folding folds = table().folds;
        return folds == folding::replacing || folds == folding::collapsing || folds == folding::versioned_collapsing;
    }

    /// Whether it is of a Distributed table whose local one has the same name on every shard.
    constexpr bool names_its_shards_table() const {
        const range_of<expr_id> arguments = source_->body.operands(source_->engine_arguments);
        return source_->kind == relation_kind::distributed && arguments.size > 1 &&
               !source_->body[arguments[1]].name.empty();
    }

    /// The key elements that the query's own conditions bound, and those of them that they fix.
    constexpr key_set bounded_keys() const { return keys_by(&key_use::bounded); }
    constexpr key_set pinned_keys() const { return keys_by(&key_use::pinned); }

    /// A column that was added to a table is computed from its default whenever an older part is read.
    constexpr bool is_alike_in_each_read(expr_id term) const { return is_alike_in_each_read(graph, term); }

    /// An expression over the read's columns, over the table's own row. ALIAS columns are expanded.
    constexpr expr_id over_own_row(expr_id term) {
        const range_of<named_column> columns = columns_of(table());
        return replace_columns(graph, term, [&](expr_id use) {
            const int at = graph[use].index;
            const int index = at == none ? none : find_column(columns, graph[use].name, is_local() ? at : 0);
            if (index == none || columns[index].result != columns_of(*source_)[at].result) return add_opaque(graph);
            if (columns[index].kind != column_kind::alias) return graph.add_column_use(own_row, index, columns[index]);
            const bool is_modest = table().body[columns[index].value].size <= rewrite_context::most_terms;
            return is_local() && is_modest ? own(columns[index].value) : add_opaque(graph);
        });
    }

    /// One of the table's own expressions, such as a key element.
    constexpr expr_id own(expr_id element) {
        return copy_expr(table().body, without_modifiers(table().body, element), graph);
    }

    /// The elements of the table's keys and skip indexes.
    constexpr const list<expr_id>& indexed() {
        if (std::exchange(has_indexed_, true)) return indexed_;
        const auto note = [this](expr_id elements) {
            for (const expr_id element : table().body.operands(elements)) indexed_.push(own(element));
        };
        note(table().order_by);
        note(table().partition_by);
        for (const index_definition& index : indexes_of(table())) note(index.key);
        return indexed_;
    }

    /// Whether a term is a column, or an indexed expression as it is.
    constexpr bool is_plain(expr_id term) {
        return graph[term].kind == expr_kind::column || contains_same(graph, indexed(), term);
    }

    /// Whether the read has all the columns of an expression over the table's own row.
    constexpr bool offers(expr_id term) const {
        return is_local() || all_columns(graph, term, [&](const expr& used) {
                   const int index = find_column(columns_of(*source_), used.name);
                   return index != none && columns_of(*source_)[index].result == used.result;
               });
    }

    /// The same over the columns of `read`, which is this one or another of the table.
    constexpr expr_id over(node_id read, expr_id term) {
        const range_of<named_column> columns = columns_of(graph, read);
        return replace_columns(graph, term, [&](expr_id use) {
            const int index = find_column(columns, graph[use].name, is_local() ? graph[use].index : 0);
            return graph.add_column_use(read, index, columns[index]);
        });
    }

    /// What the engine would make of a condition, on this read or on one without FINAL.
    constexpr index_use use_of(expr_id term, bool final) const {
        table_read read{.table = &table(), .active = active(), .final = final, .is_planned_as_final = final};
        read.arrivals.push({.term = term});
        index_analysis{graph, read}.run();
        const arrival& a = read.arrivals[0];
        index_use use{prunes_by(a), either(a.minmax.reaches, a.partition.reaches) != answer::no};
        for (int i = 0; i < a.skips.size(); ++i) {
            if (a.skips[i].reaches != answer::no && !has_exact_skip_indexes(active())) use.drops_versions = true;
            if (a.skips[i].reaches != answer::no && !is_transparent_index(index_at(table(), i)))
                use.is_transparent = false;
        }
        return use;
    }

    /// Whether a projection that stores the columns of `needed` is sorted by what a condition tests.
    constexpr bool has_projection_for(expr_id term, range_of<expr_id> needed) const {
        table_read read{.table = &table(), .active = active()};
        read.arrivals.push({.term = term});
        for (const projection& stored : projections_of(table())) {
            bool serves =
                active().optimize_use_projections && stored.kind == projection_kind::sorted && stored.where == no_expr;
            for (const expr_id one : needed)
                serves = serves && all_columns(graph, one, [&](const expr& used) {
                             return stores_column(table(), stored, used.index);
                         });
            if (serves && (index_analysis{graph, read}.uses_of_key(table().body.operands(stored.key))[0].bounded &
                           key_bit(0)) != 0)
                return true;
        }
        return false;
    }

    /// Those of this read, or of one without FINAL.
    constexpr range_indexes ranges(bool final) const {
        range_indexes indexes = ranges_of(*as_written_, final, is_merge());
        if (assumes_near_dates()) indexes.assume_no_far_dates(far_column_);
        return indexes;
    }

    /// Whether the written filter may lose far dates, and any change to it others. The rules then take it that there
    /// are none, and all that they add lets every row pass if there are.
    constexpr bool assumes_near_dates() const { return far_column_ != none; }

    constexpr bool is_bounded_by_near_dates(expr_id column) const {
        return ranges_of(*as_written_, is_final()).has_only_near_dates(graph[column].index);
    }

    constexpr bool can_check_far_dates(expr_id column) const { return can_check_far_dates(graph[column].index); }

    /// `name` is for one that is used twice.
    constexpr expr_id add_far_check(expr_id column, const text& name) {
        const node_id stored = add_read_of_table();
        return detail::add_far_check(c, active(), stored, over(stored, column), name);
    }

    constexpr expr_id unless_far_dates(expr_id term, expr_id column) {
        if (graph[column].index != checked_column_) far_check_ = add_far_check(column, c.fresh_name("_far"));
        checked_column_ = graph[column].index;
        return joined(graph, op::or_, term, far_check_);
    }

    /// That there are far dates, or `no_expr` if nothing was assumed of them.
    constexpr expr_id far_dates_if_assumed_away() {
        if (!assumes_near_dates()) return no_expr;
        const expr_id column = graph.add_column_use(own_row, far_column_, columns_of(table())[far_column_]);
        return unless_far_dates(graph.add_integer(0), column);
    }

    /// What the engine surely makes of one written conjunct, without help.
    constexpr index_set engine_use(expr_id origin) const {
        index_set uses = 0;
        for (const arrival& a : as_written_->arrivals) {
            if (!same(c.found.terms, c.found.written(a.predicate).term, graph, origin)) continue;
            uses |= by_index::keys(a.primary.bounded);
            if (either(a.minmax.excludes, a.partition.excludes) == answer::yes) uses |= by_index::partitions;
            for (int i = 0; i < a.skips.size(); ++i)
                if (a.skips[i].excludes == answer::yes) uses |= by_index::skip(i);
        }
        return uses;
    }

    constexpr bool may_arrive(expr_id origin) const {
        for (const arrival& a : as_written_->arrivals)
            if (prunes_by(a) != 0 && same(c.found.terms, c.found.written(a.predicate).term, graph, origin)) return true;
        return false;
    }

    /// What any of the conditions that arrive may prune by.
    constexpr index_set possible_use() const {
        index_set uses = 0;
        for (const arrival& a : as_written_->arrivals) uses |= prunes_by(a);
        return uses;
    }

    constexpr bool is_uniform(expr_id term) const { return same_for_all_versions(graph, term, table()); }

    constexpr bool has_filter_that_may_throw() const {
        for (const arrival& a : as_written_->arrivals)
            if (may_throw(a)) return true;
        return false;
    }

    /// Whether the read has this condition already.
    constexpr bool has(expr_id term, bool in_prewhere = false) {
        const string_buffer wanted = spelled(graph, term);
        for (const arrival& a : as_written_->arrivals)
            if ((a.in_prewhere || !in_prewhere) && a.certain == answer::yes &&
                spelled(c.found.terms, a.term).view() == wanted.view())
                return true;
        return is_direct() && (has_conjunct(graph, graph.nodes[select_].clauses().prewhere, term) ||
                               (!in_prewhere && has_conjunct(graph, graph.nodes[select_].clauses().where, term)));
    }

    /// Whether a comparison or a list that the engine has already is at least as strict.
    constexpr bool has_stricter(expr_id term) {
        for (const arrival& a : as_written_->arrivals) {
            const expr& e = c.found.terms[a.term];
            const bool is_simple = (is_comparison(e.role) || e.role == op::in) &&
                                   e.size < rewrite_context::most_terms && !e.uses(has::subquery);
            if (is_simple && a.certain == answer::yes && implies(graph, copy_expr(c.found.terms, a.term, graph), term))
                return true;
        }
        return false;
    }

    /// Whether the read's filter, with this conjunct too, is one that the skip indexes judge rightly.
    constexpr bool tolerates(expr_id term) const {
        disjunction_hazard hazard{table()};
        for (const arrival& a : as_written_->arrivals) hazard.add(c.found.terms, a.term);
        for (const expr_id earlier : added_) hazard.add(graph, earlier);
        hazard.add(graph, term);
        return !hazard;
    }

    /// Adds a conjunct to the WHERE or PREWHERE directly over the read, or asks for it there. False if it can have
    /// none.
    constexpr bool add(expr_id select_clauses::* clause, predicate served) {
        // Pruning may hide a neighbouring row's newest version from FINAL. No condition may throw on the one before.
        for (const arrival& a : as_written_->arrivals) {
            if (!is_final() || !may_throw(a)) continue;
            if (is_in_kept_view() && !c.found.written(a.predicate).own) return false;
            served.leads = true;
        }
        if (may_expose_a_fault(served.term)) return false;
        served.term = unless_session_has_zone(graph, served.term);
        if (assumes_near_dates()) served.term = joined(graph, op::or_, served.term, far_dates_if_assumed_away());
        if (has(served.term, clause == &select_clauses::prewhere)) return false;
        if (!c.scope.leeway.may_vary && graph[served.term].uses(has::query_value)) return false;
        if (ranges(is_final()).misjudge(graph, served.term).is_lasting) return false;
        if (c.scope.may_throw && is_true_by_type(graph, served.term)) return false;
        if (!offers(served.term) || !tolerates(served.term) || (!is_in_kept_view() && !make_direct())) return false;
        added_.push(served.term);
        if (is_in_kept_view()) {
            c.want(id, served);
        } else {
            add_conjunct(graph, select_, clause, over(id, served.term), served, c.scope);
            c.record(written_id_, served);
        }
        return true;
    }

    /// The SELECT whose FROM holds the read.
    constexpr node_id select() const { return select_; }

    /// Another read, without FINAL, of the MergeTree table: of a shard's own, behind a Distributed table.
    constexpr node_id add_read_of_table() {
        node read = is_local() ? graph.nodes[id] : source_->body.nodes[source_->targets.first];
        read.alias = {};
        read.edit_table().final = false;
        if (!is_local()) read.database = table().id.database;
        return graph.add(read);
    }

    /// Whether `SELECT *` of the table serves for it. The left side of a join on a Distributed table runs on the
    /// shards.
    constexpr bool can_be_wrapped() {
        if (source_->kind == relation_kind::distributed || !can_read_through_subquery(graph, select_, id)) return false;
        const list<answer> used = c.demand_for(id);
        const range_of<named_column> columns = columns_of(*source_);
        bool whole = used.back() == answer::no;
        for (int i = 0; i < columns.size; ++i)
            whole = whole && (used[i] == answer::no || (columns[i].in_star() && !columns[i].name.contains('.')));
        return whole;
    }

    rewrite_context& c;
    plan& graph;
    node_id id;

private:
    constexpr range_indexes ranges_of(const table_read& read, bool final, bool has_others = false) const {
        range_indexes indexes{read, final, has_others};
        for (const arrival& a : read.arrivals)
            if (a.certain == answer::yes) indexes.assume(c.found.terms, a.term);
        return indexes;
    }

    constexpr bool can_assume_away(const misjudgement& fault) {
        if (!fault || fault.is_lasting) return !fault;
        const int column = c.found.terms[fault.open_column].index;
        const int before = std::exchange(far_column_, column);
        return before == none || before == column;
    }

    constexpr bool can_check_far_dates(int column) const {
        bool is_in_partition_key = false;
        for (const expr_id one : partition_columns_of(table()))
            is_in_partition_key = is_in_partition_key || table().body[one].index == column;
        return is_in_partition_key && is_local() && c.scope.remote_reads == 0 && c.reads_as_sender(id) &&
               search_writer{c, active()}.is_allowed();
    }

    /// A set is built before any row is read.
    constexpr bool may_throw(const arrival& a) const {
        const plan_view& terms = c.found.terms;
        return !all_atoms(terms, a.term, [&](expr_id atom) {
            return terms[atom].is_constant() || terms[atom].uses(has::subquery) || never_throws(terms, atom);
        });
    }

    /// PREWHERE takes the conditions on one column together. One more of those changes the order of its steps, and a
    /// condition that throws on some rows may then meet those that another had dropped.
    constexpr bool may_expose_a_fault(expr_id added) const {
        if (is_final() || as_written_->arrivals.size() < 2) return false;
        for (const arrival& a : as_written_->arrivals) {
            const auto is_apart = [&](const expr& used) {
                return all_columns(graph, added, [&](const expr& own) { return own.name != used.name; });
            };
            if (may_throw(a) && !all_columns(c.found.terms, a.term, is_apart)) return true;
        }
        return false;
    }

    constexpr bool is_direct() const { return graph.nodes[select_].input == id; }

    /// Puts a read that stands in a join into a subquery of its own, which goes by the table's name.
    constexpr bool make_direct() {
        if (is_direct()) return true;
        if (!can_be_wrapped()) return false;
        select_ = wrap_source(graph, id);
        id = graph.nodes[select_].input;
        return true;
    }

    constexpr key_set keys_by(key_set key_use::* how) const {
        key_set keys = 0;
        for (const arrival& a : as_written_->arrivals) keys |= a.primary.*how;
        return keys;
    }

    /// Defaults nest without limit, so one that goes deep counts as unknown.
    constexpr bool is_alike_in_each_read(const plan_view& owner, expr_id term, int depth = 0) const {
        const plan_view& own = table().body;
        return all_columns(owner, term, [&](const expr& used) {
            const expr_id value = used.index == none ? no_expr : columns_of(table())[used.index].value;
            const bool is_stored = value == no_expr || uses_column(own, table().order_by, used) ||
                                   uses_column(own, table().partition_by, used);
            return is_stored || (depth < 3 && own[value].size < 50 && is_repeatable(own[value]) &&
                                 !own[value].uses(has::query_value) && is_alike_in_each_read(own, value, depth + 1));
        });
    }

    node_id written_id_;
    node_id select_;
    list<expr_id> added_;
    list<expr_id> indexed_;
    bool has_indexed_ = false;
    const relation* source_ = nullptr;
    const table_read* as_written_ = nullptr;
    bool usable_ = false;
    int far_column_ = none;
    int checked_column_ = none;
    expr_id far_check_ = no_expr;
};

/// A read, and the predicates that arrive at it, over its table's own row.
struct filtered_read {
    scan& read;
    predicates rows{};
    list<group_predicate> groups{};
    list<sought_key> sought{};
    predicates residual{};  ///< Those of `rows` that no index serves.
};

constexpr filtered_read filtered(scan& read, const requirement& above) {
    filtered_read at{read};
    for (const predicate& n : above.rows) {
        const predicate own{read.over_own_row(n.term), n.origin, n.rules};
        const int first = at.rows.size();
        if (is_sought(read.graph[own.term]))
            at.sought.push(sought_in(read.graph, own));
        else
            read.c.pass(at.rows, n, own.term);
        for (int i = first; i < at.rows.size(); ++i) at.rows[i].is_verbatim = n.is_verbatim;
    }
    for (group_predicate group : witnessed_together(read.graph, above.groups)) {
        group.witness.term = read.over_own_row(group.witness.term);
        for (expr_id& key : group.keys) key = read.over_own_row(key);
        at.groups.push(group);
    }
    return at;
}

/// One atom of such a predicate.
struct read_atom {
    scan& read;
    expr_id term = no_expr;
};

/// An atom, and an expression that the table has an index on.
struct atom_and_key {
    scan& read;
    expr_id term = no_expr;
    expr_id key = no_expr;
    bool is_near = false;  ///< The atom is an end of a range without far dates.
};

}  // namespace pushdown::detail
