#pragma once

#include <set>

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

/// Searches one SELECT for what takes padding for NULL.
class padding_search {
public:
    padding_search(lint_context& context, int at) : c_{context}, at_{at}, graph_{context.graph_at(at)} {}

    void run() {
        const node& select = c_.found.node_at(at_);
        for_each_expression(graph_, select, [&](expr_id holder) {
            for_each_term(graph_, holder, has::column, [&](expr_id id) {
                if (!expects_null(id) || !is_padded(at_, graph_[graph_.operand(id, 0)])) return;
                suspects_.insert(id);
                padded_.push(graph_[graph_.operand(id, 0)].node);
            });
        });
        if (!suspects_.empty()) for_each_expression(graph_, select, [&](expr_id holder) { visit(holder); });
    }

private:
    static bool is_null_test(const expr& e) { return e.role == op::is_null || e.role == op::is_not_null; }

    static bool has_null_test(const plan_view& graph, expr_id id) {
        return any_term(graph, id, has::column, [&](expr_id term) { return is_null_test(graph[term]); });
    }

    bool expects_null(expr_id id) const {
        constexpr text skipping[] = {"count", "avg", "uniq", "uniqExact", "countDistinct"};
        const expr& e = graph_[id];
        if (e.role == op::if_null && e.operands.count > 1) {
            const expr_id fallback = graph_.operand(id, 1);
            const auto order = order_of(evaluator{graph_}(fallback), default_of(graph_[graph_.operand(id, 0)].result));
            return !graph_[fallback].is_constant() || (order && *order != 0);
        }
        return is_null_test(e) || (e.kind == expr_kind::call && e.operands.count == 1 && is_one_of(e.name, skipping));
    }

    /// Whether the column holds a default for the unmatched rows of a join, in this SELECT or in one below.
    bool is_padded(int at, const expr& used) const {
        if (used.kind != expr_kind::column || used.index == none || used.result.nullable ||
            !used.result.or_null().nullable)
            return false;
        const int source = c_.columns.source_of(at, used);
        if (source == none || c_.found.node_at(source).kind >= node_kind::join || drops_padding(at, used.node))
            return false;
        for (int side = source, join = none; (join = c_.found.places[side].above) != at; side = join) {
            const node& n = c_.found.node_at(join);
            if (n.kind == node_kind::join && n.join().strict != strictness::semi &&
                n.join().strict != strictness::anti &&
                facts_of(n, c_.columns.below(join)[0] == side ? left_input : right_input).is_padded)
                return true;
        }
        int inner = source;
        while (c_.columns.below(inner).size() == 1 && c_.found.node_at(inner).kind <= node_kind::subquery)
            inner = c_.columns.below(inner)[0];
        const node& select = c_.found.node_at(inner);
        return select.kind == node_kind::select && used.index < select.columns.count && !select.clauses().aggregates &&
               select.clauses().where == no_expr &&
               is_padded(inner, c_.graph_at(inner)[c_.graph_at(inner).columns_in(select.columns)[used.index].value]);
    }

    bool drops_padding(int at, node_id source) const {
        const plan_view& graph = c_.graph_at(at);
        for (const expr_id conjunct : conjuncts_of(graph, c_.found.node_at(at).clauses().where))
            if (!has_null_test(graph, conjunct) &&
                evaluator{graph, evaluator::columns::defaults, {&source, 1}}(conjunct).keeps() == answer::no)
                return true;
        return false;
    }

    /// Whether an unmatched row gives the same with defaults as with NULLs.
    answer is_alike(expr_id id) const {
        const value by_default = evaluator{graph_, evaluator::columns::defaults, padded_}(id);
        const value by_null = evaluator{graph_, evaluator::columns::nulls, padded_}(id);
        if (!by_default.is_known() || !by_null.is_known()) return answer::unknown;
        if (is_boolean(graph_[id])) return answer_of(by_default.keeps() == by_null.keeps());
        return answer_of(order_of(by_default, by_null) == 0 ||
                         (by_default.kind == value_kind::null && by_null.kind == value_kind::null));
    }

    /// As in `x IS NULL OR x < y` and `if(x IS NULL, 0, x * y)`: what stands beside the test may deal with the default.
    bool may_handle_default(expr_id id) const {
        const op role = graph_[id].role;
        if ((role != op::and_ && role != op::or_ && role != op::if_) || !has_null_test(graph_, id)) return false;
        bool looks_again = false;
        for (const expr_id operand : graph_.operands(id)) {
            if (has_null_test(graph_, operand)) continue;
            const bool is_padding =
                !all_columns(graph_, operand, [&](const expr& used) { return !padded_.contains(used.node); });
            if (role == op::if_ && !is_padding && !graph_[operand].is_constant() && !is_boolean(graph_[operand]))
                return false;
            looks_again = looks_again || is_padding;
        }
        return looks_again;
    }

    void visit(expr_id id) {
        if (!graph_[id].uses(has::column) || !visited_.insert(id).second) return;
        const answer alike = is_alike(id);
        if (alike == answer::yes || (alike == answer::unknown && may_handle_default(id))) return;
        if (suspects_.contains(id)) return report(id);
        for (const expr_id operand : graph_.operands(id)) visit(operand);
    }

    void report(expr_id id) {
        const expr& e = graph_[id];
        const expr& column = graph_[graph_.operand(id, 0)];
        const text effect = e.role == op::is_null       ? text{"is never true"}
                            : e.role == op::is_not_null ? text{"is always true"}
                            : e.role == op::if_null     ? text{"never takes its fallback"}
                                                        : text{"takes in the rows without a match"};
        c_.report(e.span,
                  string_of('`', e.role == op::if_null ? string_of(e.name) : string_of(shown{graph_, id, 80}), "` ",
                            effect, ": the outer join pads ", column.name, " with the default of ", column.result,
                            ", and not with NULL"),
                  string_of("add `SETTINGS join_use_nulls = 1`, or select `toNullable(", column.name,
                            ")` in the joined side"),
                  c_.way_to(at_));
    }

    lint_context& c_;
    int at_;
    const plan_view& graph_;
    std::set<expr_id> suspects_;
    std::set<expr_id> visited_;
    list<node_id> padded_;
};

inline void find_outer_join_pads_defaults(lint_context& c) {
    bool has_outer_join = false;
    for (int at = 0; at < c.found.places.size(); ++at) {
        const node& n = c.found.node_at(at);
        has_outer_join = has_outer_join || (n.kind == node_kind::join && n.join().kind != join_kind::inner);
        settings own = settings_of(data_of(c.assumed));
        if (n.clauses().settings != no_expr) apply_settings(own, c.graph_at(at), n.clauses().settings);
        if (own.join_use_nulls) return;
    }
    std::set<const node*> searched;
    for (int at = 0; has_outer_join && at < c.found.places.size(); ++at)
        if (const node& n = c.found.node_at(at); n.kind == node_kind::select && searched.insert(&n).second)
            padding_search{c, at}.run();
}

inline constexpr lint_check outer_join_pads_defaults{
    {.code = "outer-join-pads-defaults",
     .severity = severity::wrong_rows,
     .summary = "`IS NULL`, `coalesce`, `count` or `avg` on a column that an outer join pads with defaults",
     .reason = "Without `join_use_nulls`, a row without a match gets 0 or '' in a column that is not Nullable, "
               "and never NULL. If your server has that setting on, say so with `--set`.",
     .fix = "Set `join_use_nulls = 1`, or use ANTI JOIN",
     .example = {.schema = "CREATE TABLE pupils (id UInt32) ENGINE = MergeTree ORDER BY id;\n"
                           "CREATE TABLE essays (pupil UInt32, words UInt32) ENGINE = MergeTree ORDER BY pupil;",
                 .faulty = "SELECT p.id FROM pupils AS p LEFT JOIN essays AS e ON e.pupil = p.id WHERE e.pupil IS NULL",
                 .mended =
                     "SELECT p.id FROM pupils AS p LEFT JOIN essays AS e ON e.pupil = p.id WHERE e.pupil IS NULL\n"
                     "SETTINGS join_use_nulls = 1"}},
    find_outer_join_pads_defaults};

}  // namespace pushdown::detail::checks
