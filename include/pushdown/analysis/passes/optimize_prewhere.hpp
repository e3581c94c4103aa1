#pragma once

#include "pushdown/analysis/demand.hpp"
#include "pushdown/analysis/final.hpp"
#include "pushdown/analysis/subcolumns.hpp"

namespace pushdown::detail {

/// Whether the settings let a condition move to PREWHERE. The model and the rules both ask this.
constexpr bool settings_allow_prewhere(const settings& active, bool final) {
    return active.optimize_move_to_prewhere && active.query_plan_optimize_prewhere &&
           (!final || active.does(behaviours::prewhere_under_final, active.optimize_move_to_prewhere_if_final));
}

/// Whether a conjunct is of a kind that the engine moves.
constexpr answer suits_prewhere(const plan_view& graph, expr_id id) {
    const expr& e = graph[id];
    expr_id negated = id;
    while (graph.exprs[negated].role == op::not_) negated = graph.operand(negated, 0);
    if (!e.uses(has::column) || e.uses(has::array_join | has::global_set | has::correlation) ||
        graph.exprs[negated].role == op::index_hint)
        return answer::no;
    return e.uses(has::state | has::unknown_function) || hangs_on_constant(graph, id) ? answer::unknown : answer::yes;
}

/// Decides which conditions of a read are applied while reading.
class prewhere_analysis {
public:
    constexpr prewhere_analysis(const prediction& found, table_read& read) : found_{found}, read_{read} {}

    constexpr void run() {
        bool written = false;
        for (arrival& a : read_.arrivals) {
            if (!a.in_prewhere) continue;
            written = true;
            const bool waits = read_.is_planned_as_final && read_.active.apply_prewhere_after_final;
            if (waits && read_.active.does(behaviours::prewhere_can_wait_for_final)) continue;
            a.prewhere = waits ? answer::unknown : answer::yes;
        }
        if ((written && !read_.active.optimize_prewhere_after_pushdown) ||
            !settings_allow_prewhere(read_.active, false))
            return;
        const list<expr_id> sorting_key = sorting_key_of(*read_.table);
        note_filtered_columns();
        for (arrival& a : read_.arrivals) {
            if (a.in_prewhere) continue;
            const answer suitable = both(both(a.certain, a.may_move), suits_prewhere(found_.terms, a.term));
            if (suitable == answer::no) continue;
            const bool held = read_.is_planned_as_final &&
                              !(over_bare_sorting_columns(found_.terms, a.term, *read_.table, sorting_key) &&
                                settings_allow_prewhere(read_.active, true));
            if (held && !found_.notes_deferrals) continue;
            const answer moves = both(both(suitable, suits_version(a.term)), leaves_a_column(a));
            a.prewhere_deferred = held && moves == answer::yes;
            if (!held) a.prewhere = both(moves, written ? answer::yes : opposite(read_.top_k));
        }
    }

private:
    constexpr answer suits_version(expr_id term) const {
        const auto is_exact = [](const expr& used) { return used.result.family != type_family::floating; };
        if (read_.final && !all_columns(found_.terms, term, is_exact) &&
            read_.active.does(behaviours::float_keys_wait_for_final))
            return answer::unknown;
        const bool has_test = any_term(found_.terms, term, has::column, [this](expr_id id) {
            return found_.terms.exprs[id].role == op::is_null || found_.terms.exprs[id].role == op::is_not_null;
        });
        return !has_test || read_.active.does(behaviours::null_test_is_seen) ? answer::yes : answer::unknown;
    }

    constexpr void note_filtered_columns() {
        for (const arrival& a : read_.arrivals)
            if (a.certain == answer::yes && found_.terms[a.term].role != op::index_hint)
                for_each_column(found_.terms, a.term, [this](const expr& column) {
                    if (column.index != none && !filtered_.contains(column.index)) filtered_.push(column.index);
                });
    }

    /// PREWHERE saves nothing, and so is not used, for a condition that needs every column that is read.
    constexpr answer leaves_a_column(const arrival& a) {
        const expr_id term = a.term;
        const range_of<named_column> columns = columns_of(*read_.table);
        list<int> used;
        for_each_column(found_.terms, term,
                        [&](const expr& column) { used.push(column.index == none ? columns.size : column.index); });
        for (const int index : filtered_)
            if (!used.contains(index)) return answer::yes;

        if (needed_.empty()) needed_ = demand_analysis{found_}.of_stored_columns(read_);
        answer result = leaves_a_field(term);
        for (int i = 0; i < needed_.size() && result != answer::yes; ++i)
            if (needed_[i] > result && !used.contains(i)) result = needed_[i];
        return result == answer::yes ? result : either(result, gains_a_column(a));
    }

    /// A field is read by itself, so another field of the same column, or the whole, counts as another column.
    constexpr answer leaves_a_field(expr_id term) const {
        const plan_view& terms = found_.terms;
        list<expr_id> fields;
        for_each_term(terms, term, has::column, [&](expr_id id) {
            if (is_field(terms, id) &&
                (!is_map_element(terms, id) || read_.active.does(behaviours::map_element_is_subcolumn)))
                fields.push(id);
        });
        if (fields.empty()) return answer::no;
        const plan_place& user = found_.places[found_.places[read_.place].above];
        const plan_view& graph = user.owner->body;
        const node& s = graph.nodes[user.node];
        if (s.kind != node_kind::select || s.passes_input || user.above != none || read_.final ||
            !read_.active.optimize_functions_to_subcolumns)
            return answer::unknown;
        const auto is_tested = [&](expr_id id) {
            for (const expr_id field : fields)
                if (same(terms, field, graph, id, [](const expr& a, const expr& b) { return a.index == b.index; }))
                    return true;
            return false;
        };
        bool other = false;
        for (const named_column& column : graph.columns_in(s.columns))
            other = other || !built_only_from(graph, column.value, is_tested, has::column);
        return other ? answer::yes
               : read_.arrivals.size() == 1 && s.clauses().group_by == no_expr && s.clauses().order_by == no_expr
                   ? answer::no
                   : answer::unknown;
    }

    /// A text index hands its matches over as a column of their own. Where they are only a hint, the filter tests both.
    constexpr answer gains_a_column(const arrival& a) const {
        for (int i = 0; i < a.skips.size() && read_.active.reads_from_text_index; ++i)
            if (const index_definition index = index_at(*read_.table, i);
                index.kind == index_kind::text && a.skips[i].reaches != answer::no)
                return both(a.skips[i].reaches, gains_matches(a.term, tokenizer_in(index.arguments)));
        return answer::no;
    }

    constexpr answer gains_matches(expr_id term, tokenizer tokens) const {
        const plan_view& terms = found_.terms;
        const expr_id test = terms[term].role == op::not_ ? terms.operand(term, 0) : term;
        const op role = terms[test].role;
        const bool is_of_value = role == op::equals || role == op::has || role == op::has_key;
        const bool is_exact =
            role == op::has_token || role == op::has_tokens ||
            (is_of_value && tokens == tokenizer::whole_value && terms[terms.operand(test, 0)].role != op::element);
        if (is_exact) return selects_a_column() ? answer::unknown : answer::no;
        if (is_membership(role) || !read_.active.text_index_adds_hint ||
            !read_.active.does(behaviours::text_hint_moves_to_prewhere))
            return answer::no;
        const bool is_hint =
            test == term && (is_of_value || role == op::has_phrase) && tokens == tokenizer::words && has_word(test);
        return is_hint ? answer::yes : answer::unknown;
    }

    constexpr bool has_word(expr_id test) const {
        const expr_id needle = found_.terms.operand(test, 1);
        const expr& given =
            found_.terms[found_.terms[needle].operands.count > 0 ? found_.terms.operand(needle, 0) : needle];
        return given.is_string_literal() && has_whole_token(given.name, false, false, false);
    }

    constexpr bool selects_a_column() const {
        const plan_place& user = found_.places[found_.places[read_.place].above];
        const node& s = user.owner->body.nodes[user.node];
        bool selects = s.kind != node_kind::select || s.passes_input || s.clauses().group_by != no_expr ||
                       s.clauses().order_by != no_expr;
        for (const named_column& column : user.owner->body.columns_in(s.columns))
            selects = selects || user.owner->body[column.value].uses(has::column);
        return selects;
    }

    const prediction& found_;
    table_read& read_;
    list<int> filtered_;  ///< The columns that some condition surely tests.
    list<answer> needed_;
};

constexpr void doubt_prewhere(table_read& read, const text& why) {
    for (arrival& a : read.arrivals) a.prewhere = answer::unknown, a.prewhere_deferred = false, a.unsure = why;
}

/// The engine's `optimizePrewhere`.
constexpr void optimize_prewhere(prediction& found, table_read& read) {
    prewhere_analysis{found, read}.run();
    if (const text& setting = read.active.unmeasured_for_prewhere; !setting.empty())
        doubt_prewhere(read, found.store.keep(string_buffer{} << "the effect of `" << setting << "` was not measured"));
}

}  // namespace pushdown::detail
