#pragma once

#include "pushdown/dsl/filter.hpp"
#include "pushdown/dsl/sorting.hpp"

namespace pushdown::detail {

/// A SELECT while a builder writes it down, clause by clause. The typed and the run-time builder both go through it.
class select_draft {
public:
    using clause = expr_id select_clauses::*;

    constexpr select_draft(workspace& w, const node& source) : w_{w}, graph_{w.written.graph} {
        w.in_query = true;
        select_.input = first_source_ = graph_.add(source);
    }

    constexpr select_clauses& clauses() { return select_.edit_clauses(); }

    // FINAL, SAMPLE and arguments belong to the table after FROM, whatever has been joined to it.

    constexpr void final() { graph_.edit(first_source_).edit_table().final = true; }

    constexpr void sample(double size, double offset) {
        const bool counts_rows = size > 1;
        const bool is_in_range = size > 0 && size < 1e18 && offset >= 0 && offset < 1;
        if (!is_in_range || (counts_rows && size != static_cast<double>(static_cast<long long>(size))))
            return refuse("`sample` takes a share above 0 and up to 1, or a number of rows; its offset is below 1");
        string_buffer spelled;
        counts_rows ? spelled << static_cast<long long>(size) : spelled << spelled_value{size}.view();
        if (offset > 0) spelled << " OFFSET " << spelled_value{offset}.view();
        graph_.edit(first_source_).edit_table().sample = w_.store.keep(spelled);
    }

    constexpr void argument(const text& name, expr_id value) {
        if (graph_.nodes[first_source_].kind != node_kind::read)
            return refuse("`arguments` are for a parameterised view, and this query reads a subquery");
        const expr_id all = with_items(graph_.nodes[first_source_].arguments,
                                       graph_.add({.kind = expr_kind::binding, .name = name}, value));
        graph_.edit(first_source_).arguments = all;
    }

    /// A SELECT that `is_bare` has nothing but its source, and is joined as that source. Any other goes by the name of
    /// its own source, so that a filter added to it does not change what the join may say.
    constexpr node_id joinable(node_id query, bool is_bare) {
        const node_id source = graph_.nodes[query].input;
        if (is_bare) return source;
        node wrapper{.kind = node_kind::subquery, .input = query};
        if (source != no_node) {
            const node& inner = graph_.nodes[source];
            const text& label = inner.alias.empty() ? inner.name : inner.alias;
            if (source_labelled(graph_, select_.input, {{}, label}) == no_node) wrapper.alias = label;
        }
        return graph_.add(wrapper);
    }

    /// `condition` is that of ON, the list of USING, or `no_expr`.
    constexpr void join(join_kind kind, strictness matches, node_id right, expr_id condition = no_expr) {
        // As in SQL, SEMI and ANTI are LEFT unless they say RIGHT.
        const bool one_sided = matches == strictness::semi || matches == strictness::anti;
        join_details details{.kind = one_sided && kind == join_kind::inner ? join_kind::left : kind, .strict = matches};
        const bool is_using = condition != no_expr && graph_[condition].kind == expr_kind::list;
        if (condition != no_expr && !is_using) details.on = as_filter(w_, condition);
        select_.input = graph_.add(node{.kind = node_kind::join,
                                        .input = select_.input,
                                        .right = right,
                                        .arguments = is_using ? condition : no_expr,
                                        .details = details});
    }

    constexpr void global() {
        if (graph_.nodes[select_.input].kind != node_kind::join)
            return refuse("`global` must follow the join that it is for");
        graph_.edit(select_.input).edit_join().global = true;
    }

    constexpr expr_id aliased(expr_id value, const text& name) {
        return name.empty() ? value : graph_.add({.kind = expr_kind::alias, .traits = has::alias, .name = name}, value);
    }

    constexpr void array_join(join_kind kind, range_of<expr_id> arrays) {
        select_.input = graph_.add(node{.kind = node_kind::array_join,
                                        .input = select_.input,
                                        .arguments = graph_.add_list(arrays),
                                        .details = join_details{.kind = kind}});
    }

    constexpr void select(range_of<named_column> outputs) {
        if (select_.columns.count > 0)
            refuse("the query has its `select` already; wrap it in `subquery(...)` to select from its result");
        select_.columns = graph_.add_columns(outputs);
    }

    constexpr void filter(clause member, expr_id condition) {
        clauses().*member = as_filter(w_, condition, clauses().*member);
    }

    constexpr void filter_if(expr_id flag, expr_id condition) {
        filter(&select_clauses::where, only_if(graph_, flag, as_filter(w_, condition)));
    }

    /// Adds to a list, such as that of ORDER BY.
    constexpr void append(clause member, expr_id item) {
        if (member == &select_clauses::group_by && clauses().groups == grouping::sets) refuse_mixed_grouping();
        clauses().*member = with_items(clauses().*member, item);
    }

    /// A key, or a call of `tuple` over several.
    constexpr void grouping_set(expr_id keys) {
        if (clauses().groups != grouping::sets &&
            (clauses().groups != grouping::plain || clauses().group_by != no_expr))
            refuse_mixed_grouping();
        clauses().groups = grouping::sets;
        list<expr_id> members;
        if (graph_[keys].kind == expr_kind::call && graph_[keys].name == "tuple")
            members.append(graph_.operands(keys));
        else
            members.push(keys);
        list<expr_id> sets;
        sets.append(graph_.operands(clauses().group_by));
        sets.push(graph_.add_list(members));
        clauses().group_by = graph_.add_list(sets);
    }

    constexpr void subtotals(grouping kind) {
        if (clauses().groups == grouping::sets) refuse_mixed_grouping();
        clauses().groups = kind;
    }

    /// LIMIT, OFFSET or the count of LIMIT BY. `no_expr` is one that this variant leaves out.
    constexpr void count(clause member, expr_id rows) {
        if (clauses().*member != no_expr)
            refuse("the query has that LIMIT or OFFSET already; wrap it in `subquery(...)` for another");
        clauses().*member = rows;
        names_limit_ = names_limit_ || member == &select_clauses::limit;
    }

    constexpr void after(expr_id cursor) {
        if (select_.arguments != no_expr) refuse("the query has its `after` already");
        select_.arguments = add_declarations(graph_, {.cursor = cursor});
    }

    constexpr node_id finish() {
        select_clauses& s = clauses();
        if (s.groups != grouping::plain && s.group_by == no_expr && !w_.is_draft)
            refuse("`with_rollup` and `with_cube` need a `group_by`");
        if (s.with_ties && (!names_limit_ || s.order_by == no_expr) && !w_.is_draft)
            refuse("`with_ties` needs an `order_by` and a `limit`");
        s.with_ties = s.with_ties && s.limit != no_expr;
        if (s.limit_by_count == no_expr) s.limit_by = no_expr;
        return graph_.add(select_);
    }

private:
    constexpr void refuse(const text& why) { w_.problem.report(none, why); }
    constexpr void refuse_mixed_grouping() {
        refuse("`grouping_sets` stands in the place of `group_by`, `with_rollup` and `with_cube`");
    }

    constexpr expr_id with_items(expr_id earlier, expr_id added) {
        list<expr_id> all;
        all.append(graph_.operands(earlier));
        append_keys(graph_, added, all);
        return graph_.add_list(all);
    }

    workspace& w_;
    plan& graph_;
    node select_{.details = select_clauses{.typed = true}};
    node_id first_source_ = no_node;
    bool names_limit_ = false;
};

}  // namespace pushdown::detail
