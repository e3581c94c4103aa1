#pragma once

#include "pushdown/analysis/lineage.hpp"
#include "pushdown/analysis/model.hpp"
#include "pushdown/analysis/read_judge.hpp"
#include "pushdown/analysis/verdict.hpp"
#include "pushdown/analysis/warnings.hpp"
#include "pushdown/support/failure.hpp"

/// The verdicts. Contracts, run-time checks and the command line all end here.
namespace pushdown::detail {

/// Whether a read is of the named table, or goes through a view or a Distributed table of that name.
constexpr bool is_read_of(const prediction& found, const table_read& read, const qualified_name& id) {
    for (int at = read.place; at != none && !id.name.empty(); at = found.places[at].above)
        if (const node& n = found.node_at(at);
            n.kind <= node_kind::subquery && qualified_name{n.database, n.name} == id)
            return true;
    return id.name.empty() || read.id == id;
}

constexpr verdict misnamed(const auto&... parts) {
    string_buffer reason;
    return verdict::of_unknown_name((reason << ... << parts).view());
}

constexpr verdict judge_rows(const prediction& found, const qualified_name& table) {
    bool is_read = table.name.empty();
    for (const table_read& read : found.reads) is_read = is_read || is_read_of(found, read, table);
    if (!is_read) return because(answer::unknown, "the query does not read ", table);
    for (const model_warning& warning : warning_analysis{found}.run())
        if (warning.how == severity::wrong_rows) return {answer::no, warning.message.view(), warning.cause};
    for (const table_read& read : found.reads)
        if (!read.doubt.empty())
            return because_of(span_of_read(found, read.place), answer::unknown, "nothing is known of the read of ",
                              read.id, ": ", read.doubt);
    return {answer::yes, "the query has none of the known causes of wrong rows"};
}

/// Whether the index that is asked about is one of some table that is read, or may be. If not, `hint` has the nearest.
constexpr bool names_an_index(const prediction& found, const claim& asked, suggestion& hint) {
    for (const table_read& read : found.reads) {
        if (!is_read_of(found, read, asked.table)) continue;
        if (!read.table->is_merge_tree()) return true;
        for (const expr_id index : read.table->body.operands(read.table->indexes)) {
            if (read.table->body[index].name == asked.index) return true;
            hint.offer(read.table->body[index].name);
        }
    }
    return false;
}

constexpr verdict judge_prediction(const prediction& found, const claim& asked) {
    if (asked.kind == claim_kind::no_wrong_rows) return judge_rows(found, asked.table);

    const bool needs_final = asked.kind == claim_kind::final_once;
    int worst = none;
    answer result = answer::yes;
    for (int i = 0; i < found.reads.size() && result != answer::no; ++i) {
        const table_read& read = found.reads[i];
        if (!is_read_of(found, read, asked.table) ||
            (needs_final && read.table->is_merge_tree() && read.table->folds == folding::no_final))
            continue;
        const answer own = read_judge{found, read, asked}.holds();
        if (worst == none || own < result) worst = i, result = own;
    }
    if (worst == none && !asked.table.name.empty() && !needs_final)
        return because(answer::unknown, "the query does not read ", asked.table);
    if (worst == none)
        return because(answer::unknown, "the query reads no ",
                       needs_final ? text{"table that has FINAL"} : text{"MergeTree table"});
    if (result != answer::yes && !asked.index.empty())
        if (suggestion hint{asked.index}; !names_an_index(found, asked, hint))
            return misnamed("no skip index `", asked.index, "` in ", found.reads[worst].id, hint);
    string_buffer reason;
    const source_span cause = read_judge{found, found.reads[worst], asked}.explain(reason, result);
    return {result, reason.view(), cause};
}

constexpr verdict judge(const relation& query, const claim& asked, const profile_data& assumed);

/// Asks each measured version that speaks for the profile. The answer stands if they all give it.
constexpr verdict judge_on_each_version(const relation& query, const claim& asked, const profile_data& assumed) {
    verdict first{answer::unknown, {}};
    server_version first_version;
    for (const server_version& version : measured_among(versions_for_verdicts(assumed))) {
        profile_data single = assumed;
        single.first_version = single.last_version = version;
        const verdict own = judge(query, asked, single);
        if (first_version.year == 0) first = own, first_version = version;
        if (own.is_unknown())
            return because_of(own.cause(), answer::unknown, "on ClickHouse ", version, ", ", own.reason());
        if (own.value() == first.value()) continue;
        const bool holds_first = first.is_yes();
        return because_of((holds_first ? own : first).cause(), answer::unknown, "it holds on ClickHouse ",
                          holds_first ? first_version : version, " but not on ", holds_first ? version : first_version,
                          ", where ", (holds_first ? own : first).reason());
    }
    return first;
}

constexpr verdict judge(const relation& query, const claim& asked, const profile_data& assumed) {
    prediction found;
    predict(found, query, assumed,
            asked.kind == claim_kind::moves_to_prewhere ? detail_level::prewhere : detail_level::indexes);
    const bool are_several = measured_among(versions_for_verdicts(assumed)).size > 1;
    if (are_several && !found.guessed.empty()) return judge_on_each_version(query, asked, assumed);
    const verdict given = judge_prediction(found, asked);
    // The warnings, and the words for a miss, ask about behaviours of their own.
    return are_several && !found.guessed.empty() ? judge_on_each_version(query, asked, assumed) : given;
}

constexpr verdict no_such_column(const relation& view, const text& name) {
    suggestion hint{name};
    for (const named_column& column : columns_of(view)) hint.offer(column.name);
    return misnamed("no column `", name, "` in ", view.id, hint);
}

/// Asks of `SELECT * FROM view WHERE column = x`, and of the same with `>=`, whether they prune whatever x is.
constexpr verdict judge_key_exposure(const relation& view, const text& name, const qualified_name& table,
                                     const profile_data& assumed) {
    const int index = find_column(columns_of(view), name);
    if (index == none) return no_such_column(view, name);
    const named_column column = columns_of(view)[index];
    const auto judge_filter = [&](const text& comparison_name) {
        owned_relation probe;
        plan& graph = probe.graph;
        const node_id read = graph.add(node{.kind = node_kind::read,
                                            .database = view.id.database,
                                            .name = view.id.name,
                                            .details = table_details{.source = &view, .resolved = true}});
        const expr_id any_value = graph.add(
            {.kind = expr_kind::parameter, .traits = has::parameter, .name = "x", .result = column.result.bare()});
        const expr_id filter =
            add_predicate(graph, comparison_name, graph.add_column_use(read, index, column), any_value);
        probe.head.root =
            graph.add(node{.input = read, .passes_input = true, .size = 2, .details = select_clauses{.where = filter}});
        return judge(probe.get(), {.kind = claim_kind::prunes, .table = table}, assumed);
    };
    const verdict by_equality = judge_filter("equals");
    if (by_equality.is_no()) return by_equality;
    const verdict by_range = judge_filter("greaterOrEquals");
    return by_range.value() < by_equality.value() ? by_range : by_equality;
}

constexpr verdict judge_rename(const relation& view, const text& name, const qualified_name& table,
                               const text& original) {
    const int index = find_column(columns_of(view), name);
    if (index == none) return no_such_column(view, name);
    const verdict found = judge_rename(view, index, table, original);
    if (!found.is_no()) return found;

    // A misspelt name would be a reason for no as good as any.
    const relations_below below{view};
    suggestion hint{original};
    bool has_table = false;
    for (const relation* one : below.all) {
        if (!table.name.empty() && one->id != table) continue;
        has_table = true;
        if (find_column(columns_of(*one), original) != none) return found;
        for (const named_column& column : columns_of(*one)) hint.offer(column.name);
    }
    if (!has_table) return because(answer::unknown, view.id, " does not read ", table);
    if (!table.name.empty()) return misnamed("no column `", original, "` in ", table, hint);
    return misnamed("no column `", original, "` in ", view.id, " or in what it reads", hint);
}

constexpr verdict judge_versions(const relation& subject) {
    const bool is_proxy =
        subject.kind == relation_kind::distributed && subject.body.nodes[subject.targets.first].table().resolved;
    const relation& table = is_proxy ? *subject.body.nodes[subject.targets.first].table().source : subject;
    if (!table.is_merge_tree()) return because(answer::unknown, table.id, " is no MergeTree table");
    if (key_decides_partition(table))
        return because(answer::yes, "the sorting key of ", table.id, " decides its partition");
    return because_of(table.body[table.partition_by].span, answer::no, "the partition key ",
                      key_words{table, table.partition_by}, " of ", table.id, " does not follow from its sorting key ",
                      key_words{table, table.order_by},
                      ", so the versions of a row can lie in different partitions; put it in the sorting key if no "
                      "later version of a row changes it");
}

}  // namespace pushdown::detail
