#pragma once

#include <cstdint>

#include "pushdown/analysis/alias_capture.hpp"
#include "pushdown/analysis/reasons.hpp"
#include "pushdown/analysis/severity.hpp"

namespace pushdown::detail {

struct model_warning {
    text code;
    severity how = severity::wrong_rows;
    source_span cause{};
    int place = none;         ///< Of the step or the read that it is about.
    int predicate = none;     ///< If it is about one.
    string_buffer message{};  ///< The fix follows its last semicolon.
};

/// Finds where a query returns other rows than it says, or reads more than it has to.
class warning_analysis {
public:
    constexpr explicit warning_analysis(const prediction& found) : found_{found} {}

    constexpr list<model_warning> run() {
        for (place_ = 0; place_ < found_.places.size(); ++place_) check_step(place_);
        for (const side_effect& effect : found_.side_effects) check_side_effect(effect);
        for (const table_read& read : found_.reads) {
            if (!read.table->is_merge_tree()) continue;
            place_ = read.place;
            predicate_ = none;
            if (read.final) check_final_settings(read);
            for (const arrival& a : read.arrivals) {
                predicate_ = a.predicate;
                if (read.final) check_before_final(read, a);
                check_time_zones(read, a);
                if (found_.predicates[a.predicate].own) check_reads_more(read, a);
            }
        }
        return std::move(warnings_);
    }

private:
    constexpr void warn(severity how, const text& code, source_span cause, const auto&... parts) {
        constexpr int most = 200;
        model_warning added{code, how, cause, place_, predicate_};
        (added.message << ... << parts);
        for (const model_warning& known : warnings_)
            if (known.message.view() == added.message.view()) return;
        if (warnings_.size() < most) warnings_.push(std::move(added));
    }
    constexpr void wrong(const text& code, source_span cause, const auto&... parts) {
        warn(severity::wrong_rows, code, cause, parts...);
    }

    constexpr source_span span_of(const arrival& a) const { return span_of_predicate(found_, a.predicate); }

    constexpr void check_step(int at) {
        const node& n = found_.node_at(at);
        const plan_view& graph = found_.places[at].owner->body;
        for (const expr_id capture : graph.operands(n.clauses().captures))
            if (!alias_capture{graph, capture}.is_harmless_in(n.clauses()))
                wrong("alias-captures-filter", graph[graph.operand(capture, 0)].span, "in ", place_of{found_, at},
                      ", the filter on `", graph[capture].name, "` tests the alias `",
                      shown{graph, graph.operand(capture, 0)},
                      "` and not the column; rename the alias, or qualify the column with its table");
        if (n.kind != node_kind::read || !n.table().final || !n.table().resolved || !n.table().source->is_view())
            return;
        for (const table_read& read : found_.reads)
            if (read.table->folds != folding::no_final && !read.final && found_.leads_to(at, read.place))
                wrong("final-on-view", n.span, "FINAL on the view ", n.table().source->id, " in ", place_of{found_, at},
                      " is ignored, so ", read.id,
                      " returns replaced rows; put FINAL on the table inside the view, or set final = 1");
    }

    constexpr void check_side_effect(const side_effect& effect) {
        place_ = effect.place;
        predicate_ = effect.predicate;
        if (effect.on_totals)
            wrong("filter-changes-totals", span_of_predicate(found_, effect.predicate), "the engine moves ",
                  as_written{found_, effect.predicate}, " below WITH TOTALS in ", place_of{found_, effect.place},
                  ", which changes the totals row; filter inside that SELECT if this is meant, else compute the totals "
                  "apart");
        else
            wrong("filter-changes-row-numbers", span_of_predicate(found_, effect.predicate), "the engine moves ",
                  as_written{found_, effect.predicate}, " below a function of ", place_of{found_, effect.place},
                  " that depends on the other rows, which changes its values; use a window function");
    }

    constexpr void check_final_settings(const table_read& read) {
        if (key_decides_partition(*read.table)) return;
        if (read.active.do_not_merge_across_partitions_select_final)
            wrong("final-by-partition", span_of_read(found_, read.place),
                  "do_not_merge_across_partitions_select_final = 1 returns replaced rows of ", read.id, " in ",
                  place_of{found_, read.place},
                  ", as the versions of a row can lie in different partitions; turn it off");
    }

    constexpr void check_before_final(const table_read& read, const arrival& a) {
        const relation& table = *read.table;
        const plan_view& terms = found_.terms;
        const as_written condition{found_, a.predicate};
        const place_of place{found_, found_.written(a.predicate).place};
        if (same_for_all_versions(terms, a.term, table)) return;
        if (a.in_prewhere && !read.active.apply_prewhere_after_final)
            wrong("prewhere-before-final", span_of(a), "PREWHERE ", condition, " in ", place,
                  " runs before FINAL and is not on the sorting key, so replaced rows of ", read.id,
                  " come back; write WHERE, or set apply_prewhere_after_final = 1");
        for (int i = 0; i < a.skips.size(); ++i)
            if (a.skips[i].reaches != answer::no && !has_exact_skip_indexes(read.active))
                wrong("inexact-skip-index-under-final", span_of(a),
                      "with use_skip_indexes_if_final_exact_mode = 0, the index ",
                      table.body[table.body.operand(table.indexes, i)].name, " skips newer versions for ", condition,
                      " in ", place, ", so replaced rows of ", read.id, " come back; set it to 1");
        check_pruning_before_final(read, a);
    }

    constexpr void check_pruning_before_final(const table_read& read, const arrival& a) {
        const relation& table = *read.table;
        const as_written condition{found_, a.predicate};
        const place_of place{found_, found_.written(a.predicate).place};
        const bool by_name = !all_columns(found_.terms, a.term, [](const expr& used) {
            return used.index != none || (!used.name.starts_with("_partition") && used.name != "_part");
        });
        const bool prunes = either(a.minmax.reaches, a.partition.reaches) != answer::no;
        const bool stay = key_decides_partition(table);
        if (by_name && !stay)
            wrong("partition-pruning-before-final", span_of(a), condition, " in ", place, " prunes ", read.id,
                  " before FINAL, and the versions of a row can lie in different partitions; filter on the partition's "
                  "own column");
        if (!prunes || (!stay && read.active.do_not_merge_across_partitions_select_final)) return;
        if (stay && !engine_trusts_partitions(table) && a.minmax.reaches == answer::no) return;
        if (!stay && !engine_trusts_partitions(table))
            wrong("partition-pruning-before-final", span_of(a), condition, " in ", place, " prunes ", read.id,
                  " before FINAL, and the versions of a row can lie in different partitions; ",
                  read.active.defer_partition_pruning_after_final == answer::no || read.active.compatibility.year != 0
                      ? text{"keep defer_partition_pruning_after_final = 1 and no older compatibility"}
                      : text{"ClickHouse 26.3 and later do not"});
        else if (!stay)
            wrong("float-partition-under-final", span_of(a), condition, " in ", place, " prunes ", read.id,
                  " before FINAL by a floating-point key, whose 0 and -0 are one row in two partitions; partition by "
                  "another column");
        else if (a.minmax.reaches != answer::no)
            wrong("minmax-before-final", span_of(a), condition, " in ", place, " lets Min-Max drop parts of ", read.id,
                  " that hold newer versions, as its column is in the sorting key only within ",
                  key_words{table, table.partition_by},
                  "; filter on that expression, or set use_partition_pruning = 0");
    }

    constexpr void check_time_zones(const table_read& read, const arrival& a) {
        const plan_view& terms = found_.terms;
        if (either(either(a.minmax.reaches, a.partition.reaches), a.primary.reaches) == answer::no) return;
        for_each_term(terms, a.term, has::column, [&](expr_id id) {
            if (terms[id].role == op::day_of_week)
                if (const text zone = terms[terms.operand(id, 0)].result.time_zone(); !zone.empty() && zone != "UTC")
                    wrong("day-of-week-in-column-zone", span_of(a), as_written{found_, a.predicate}, " in ",
                          place_of{found_, found_.written(a.predicate).place}, " can lose rows of ", read.id,
                          ": the index takes weeks in the server's zone, and the column's is ", zone,
                          "; filter on a range of the column");
            const comparison c = comparison_in(terms, id);
            const bool zoneless =
                c && terms[c.subject].result.is(type_family::datetime) && terms[c.subject].result.time_zone().empty();
            if (zoneless && read.active.session_timezone && a.partition.reaches != answer::no &&
                terms[c.constant].result.is_string())
                wrong("session-time-zone", span_of(a), "under session_timezone, ", as_written{found_, a.predicate},
                      " in ", place_of{found_, found_.written(a.predicate).place}, " can prune the wrong partition of ",
                      read.id, ", whose column has no zone; write the constant as toDateTime('...', 'zone')");
        });
    }

    constexpr void check_reads_more(const table_read& read, const arrival& a) {
        const relation& table = *read.table;
        if (either(either(a.minmax.excludes, a.partition.excludes), a.primary.excludes) != answer::no) return;
        if (a.partitions_deferred)
            warn(severity::reads_more, "partition-pruning-lost-to-final", span_of_read(found_, read.place),
                 journey_words{found_, a}, " prunes no partition of ", read.id, " under FINAL in ",
                 place_of{found_, read.place}, ", as the partition key ", key_words{table, table.partition_by},
                 " is not in the sorting key; add `key IN (SELECT key FROM table WHERE condition)`");
        if (a.prewhere_deferred) {
            const bool on_key = over_bare_sorting_columns(found_.terms, a.term, table, sorting_key_of(table));
            warn(severity::reads_more, "prewhere-lost-to-final", span_of_read(found_, read.place),
                 journey_words{found_, a}, " does not move to PREWHERE under FINAL in ", place_of{found_, read.place},
                 ", so the rows of ", read.id, " are merged before it is tested; ",
                 on_key ? text{"set optimize_move_to_prewhere_if_final = 1"}
                        : text{"for a rare value, add `key IN (SELECT key FROM table WHERE condition)`"});
        }
        list<expr_id> keys = primary_key_of(table);
        keys.append(table.body.operands(table.partition_by));
        if (column_behind_subcolumn(found_.terms, a.term) != no_expr) return check_subcolumn(read, a, keys);
        const expr_id column = column_in_key(found_.terms, a.term, table, keys);
        if (column == no_expr || a.partitions_deferred || where_computed(found_, a.predicate) == none ||
            hiding_call(found_.terms, a.term, column) == no_expr)
            return;
        string_buffer miss;
        write_miss(miss, found_, a, column);
        warn(severity::reads_more, "key-column-recomputed", span_of_miss(found_, a, column), journey_words{found_, a},
             " prunes nothing in ", read.id, ": ", miss);
    }

    constexpr void check_subcolumn(const table_read& read, const arrival& a, list<expr_id>& keys) {
        const relation& table = *read.table;
        for (int i = 0; i < a.skips.size(); ++i)
            if (a.skips[i].excludes == answer::no)
                keys.push(table.body.operand(table.body.operand(table.indexes, i), 0));
        const expr_id column = column_behind_subcolumn(found_.terms, a.term);
        if (column_in_key(found_.terms, column, table, keys) == no_expr) return;
        string_buffer miss;
        write_subcolumn_miss(miss, found_.terms[column].name);
        warn(severity::reads_more, "index-lost-to-subcolumn", span_of(a), as_written{found_, a.predicate}, " in ",
             place_of{found_, found_.written(a.predicate).place}, " prunes nothing in ", read.id, ": ", miss);
    }

    const prediction& found_;
    int place_ = none;
    int predicate_ = none;
    list<model_warning> warnings_;
};

}  // namespace pushdown::detail
