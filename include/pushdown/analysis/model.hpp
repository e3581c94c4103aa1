#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "pushdown/analysis/passes/filter_push_down.hpp"
#include "pushdown/analysis/passes/fold_constants.hpp"
#include "pushdown/analysis/passes/optimize_prewhere.hpp"
#include "pushdown/analysis/passes/optimize_primary_key.hpp"
#include "pushdown/analysis/passes/optimize_top_k.hpp"
#include "pushdown/analysis/passes/optimize_use_projections.hpp"
#include "pushdown/versions/support.hpp"

/// The model of the engine: its passes, in its order. `filterPushDown` brings the conjuncts to the reads, and the
/// others then work on one read at a time.
namespace pushdown::detail {

/// How much of a prediction is wanted. PREWHERE needs every column on the way, and most contracts do not ask about it.
enum class detail_level : std::uint8_t { indexes, prewhere, everything };

struct read_pass {
    void (*run)(prediction&, table_read&);
    detail_level serves;
};

inline constexpr read_pass read_passes[] = {
    {fold_constants, detail_level::indexes},           {optimize_primary_key, detail_level::indexes},
    {optimize_use_projections, detail_level::indexes}, {optimize_top_k, detail_level::prewhere},
    {optimize_prewhere, detail_level::prewhere},
};

/// The old analyzer plans as the new one does where simple tests stand directly over a table.
constexpr bool is_alike_in_both_analyzers(const prediction& found, const table_read& read) {
    const int select = found.places[read.place].above;
    const node& s = found.node_at(select);
    if (read.final || s.kind != node_kind::select || !found.places[select].own || found.places[select].simplified ||
        s.clauses().having != no_expr || s.clauses().limit != no_expr || s.clauses().captures != no_expr)
        return false;
    for (const tracked_predicate& p : found.predicates)
        if (p.place != select && found.leads_to(p.place, select)) return false;
    for (int at = select; at != none; at = found.places[at].above)
        if (found.node_at(at).kind == node_kind::join) return false;
    const plan_view& graph = found.places[select].owner->body;
    list<expr_id> tests = conjuncts_of(graph, s.clauses().where);
    tests.append(conjuncts_of(graph, s.clauses().prewhere));
    for (const expr_id id : tests) {
        const comparison c = comparison_in(graph, id);
        if (!c || !graph[c.subject].result.is_number() || graph[c.constant].kind != expr_kind::literal ||
            graph[id].uses(~has::column) ||
            !all_columns(graph, id, [](const expr& used) { return used.result.is_number(); }))
            return false;
    }
    return tests.size() == read.arrivals.size();
}

/// What the settings and the version leave unknown of a read, whatever its filter.
constexpr void note_doubts(prediction& found, table_read& read) {
    const settings& active = read.active;
    const auto doubt = [&](const auto&... parts) {
        string_buffer why;
        read.doubt = found.store.keep((why << ... << parts));
    };
    if (read.table->options.size > 20 && read.table->options.contains("add_minmax_index_for"))
        read.may_get_more = "a table setting adds minmax indexes";
    if (read.final && active.query_plan_optimize_lazy_final)
        doubt("with query_plan_optimize_lazy_final, the data decides how the table is read");
    if (active.uses_old_analyzer && !is_alike_in_both_analyzers(found, read))
        doubt("under `enable_analyzer = 0` the model follows only comparisons of numbers directly over a table");
    if (active.compatibility.year != 0 && active.compatibility < found.assumed->last_version)
        doubt("an older `compatibility` was not measured");
    if (!active.varies_by_version.empty() && active.versions != default_versions)
        doubt("the effect of `", active.varies_by_version, "` was measured only on ClickHouse ", default_version);
    if (active.defer_partition_pruning_after_final != answer::unknown &&
        active.answer_to(behaviours::partition_pruning_has_setting) != answer::yes)
        doubt("this version may lack `defer_partition_pruning_after_final`");
    if (active.unmeasured == misspelt_setting)
        doubt("a setting has a name that ClickHouse does not know");
    else if (!active.unmeasured.empty())
        doubt("the effect of `", active.unmeasured, "` was not measured");
    if (active.versions == 0) doubt(beyond_measured{*found.assumed});
}

/// The reason for doubt if `pass` has to guess at a behaviour. The prediction keeps the last guess of all.
constexpr text guess_of(prediction& found, const auto& pass) {
    const text earlier = std::exchange(found.guessed, {});
    pass();
    if (found.guessed.empty()) return found.guessed = earlier, text{};
    return found.store.keep(string_buffer{} << "on ClickHouse " << version_words{*found.assumed}
                                            << " it is not known whether " << found.guessed);
}

/// Predicts what ClickHouse does with a query as written. The prediction refers to the query and to the profile.
constexpr void predict(prediction& found, const relation& query, const profile_data& assumed, detail_level wanted) {
    found.assumed = &assumed;
    found.notes_deferrals = wanted == detail_level::everything;
    found.terms.reserve(48, 0);
    descent start{.active = settings_of(assumed)};
    start.active.guessed = &found.guessed;
    const text guessed_on_the_way =
        guess_of(found, [&] { filter_push_down{found}.visit({none, &query, query.root, no_expr, true}, start); });

    for (table_read& read : found.reads) {
        if (!read.table->is_merge_tree()) continue;
        if (read.doubt.empty()) read.doubt = guessed_on_the_way;
        text guessed_of_prewhere;
        for (const read_pass& pass : read_passes) {
            if (pass.serves > wanted) break;
            if (const text guess = guess_of(found, [&] { pass.run(found, read); }); !guess.empty())
                (pass.serves == detail_level::indexes ? read.doubt : guessed_of_prewhere) = guess;
        }
        if (!guessed_of_prewhere.empty()) doubt_prewhere(read, guessed_of_prewhere);
        note_doubts(found, read);
    }
}

}  // namespace pushdown::detail
