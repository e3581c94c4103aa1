#pragma once

#include "pushdown/ksql/analysis/binder.hpp"

namespace pushdown::ksql::detail {

constexpr bool reads(const plan_view& graph, expr_id id, node_id side) {
    return !all_columns(graph, id, [side](const expr& used) { return used.node != side; });
}

/// Decides how two sources are joined, and refuses the joins that ksqlDB cannot run.
class join_planner {
public:
    constexpr explicit join_planner(binder& names)
        : names_{names}, result_{names.result}, graph_{names.graph}, query_{names.query}, join_{names.query.join} {}

    constexpr void plan() {
        if (source(left_side).name == source(right_side).name)
            result_.refuse(refusal::join_type, query_.inputs[right_side].position, source(left_side).name,
                           " cannot be joined with itself; declare a second source over its topic");
        if (alias(left_side) == alias(right_side))
            result_.refuse(refusal::duplicate_name, query_.inputs[right_side].position, "both sides are called `",
                           alias(left_side), '`');
        split_condition();
        if (result_.failed()) return;
        join_.method = method();
        query_.made.joins = true;
        query_.made.repartition = why_repartitioned();
    }

    /// What ksqlDB looks at once every name in the query is resolved.
    constexpr void check_sources() {
        if (query_.reads_tables() && !source(right_side).is_table)
            result_.refuse(refusal::join_type, join_.position, "a table cannot be joined with a stream; put ",
                           source(right_side).name, " first");
        if (source(right_side).is_table) check_table();
        check_types();
    }

    /// What ksqlDB finds only when it builds the topology, so after every fault of the SELECT list.
    constexpr void check_topology() {
        const int left = source(left_side).partitions;
        const int right = source(right_side).partitions;
        if (join_.method != join_method::foreign_key && left != 0 && right != 0 && left != right)
            result_.refuse(refusal::join_partitions, join_.position, source(left_side).name, " has ", left,
                           " partitions and ", source(right_side).name, " has ", right,
                           "; derive a copy of one `WITH (PARTITIONS=...)` to match the other");
        if (join_.within.present != (join_.method == join_method::stream_stream))
            result_.refuse(refusal::join_window, join_.position,
                           join_.within.present ? text{"a join with a table has no window; drop `WITHIN`"}
                                                : text{"a join of two streams needs a window, as in `WITHIN 1 HOUR`"});
    }

private:
    constexpr const source_info& source(node_id side) const { return query_.inputs[side].from; }
    constexpr const text& alias(node_id side) const { return query_.inputs[side].alias; }

    constexpr void refuse_condition(expr_id at, const auto&... parts) {
        result_.refuse(refusal::join_condition, graph_[at].span.begin, parts...);
    }

    constexpr void split_condition() {
        const expr_id written = join_.condition;
        if (graph_[written].kind != expr_kind::call || graph_[written].name != "equals") {
            refuse_condition(written, "a join takes exactly one equality; put anything more in WHERE");
            return;
        }
        const expr_id sides[] = {names_.bind(graph_.operand(written, 0)), names_.bind(graph_.operand(written, 1))};
        if (result_.failed()) return;
        for (const expr_id side : sides) {
            const bool left = reads(graph_, side, left_side);
            if (left == reads(graph_, side, right_side) || graph_[side].uses(has::aggregate)) {
                refuse_condition(side, '`', names_.sql(side), "` must read one row of exactly one source");
                return;
            }
            join_.on[left ? left_side : right_side] = side;
        }
        if (join_.on[left_side] == no_expr || join_.on[right_side] == no_expr) {
            refuse_condition(written, "the equality must compare ", alias(left_side), " with ", alias(right_side));
            return;
        }
        join_.condition = graph_.add({.kind = expr_kind::call,
                                      .index = static_cast<int>(operation::equals),
                                      .result = types::boolean,
                                      .span = graph_[written].span},
                                     sides[0], sides[1]);
    }

    constexpr bool joins_on_key(node_id side) const {
        const expr& on = graph_[join_.on[side]];
        return source(side).key_count == 1 && on.kind == expr_kind::column && on.index == 0;
    }

    constexpr join_method method() const {
        if (!source(right_side).is_table) return join_method::stream_stream;
        if (!query_.reads_tables()) return join_method::stream_table;
        return joins_on_key(left_side) ? join_method::table_table : join_method::foreign_key;
    }

    constexpr void check_table() {
        const source_info& right = source(right_side);
        const bool too_outer = join_.keeps(right_side) && join_.method != join_method::table_table;
        if (too_outer && join_.method == join_method::stream_table) refuse_outer("a stream with a table");
        if (right.key_count > 1)
            refuse_condition(join_.on[right_side], "a table is joined on its whole primary key in one equality, and ",
                             right.name, " has ", right.key_count, " key columns");
        if (!joins_on_key(right_side))
            refuse_condition(join_.on[right_side], "a table is joined on its bare primary key; write `",
                             names_.sql(names_.column(right_side, 0)), "` for `", names_.sql(join_.on[right_side]),
                             '`');
        if (too_outer) refuse_outer("two tables by a foreign key");
    }

    constexpr void refuse_outer(const text& what) {
        result_.refuse(refusal::join_type, join_.position, "only JOIN and LEFT JOIN can join ", what);
    }

    constexpr void check_types() {
        const type& left = graph_[join_.on[left_side]].result;
        const type& right = graph_[join_.on[right_side]].result;
        if (left == right) return;
        // A narrowing cast makes different keys equal, but a table's key cannot be cast at all.
        const bool widens_right = !source(right_side).is_table && widened(left, right) == left;
        refuse_condition(join_.condition, "the join compares ", sql_type{left}, " with ", sql_type{right},
                         "; write `CAST(", names_.sql(join_.on[widens_right ? right_side : left_side]), " AS ",
                         sql_type{widens_right ? left : right}, ")`");
    }

    constexpr text why_repartitioned() {
        if (join_.method == join_method::foreign_key)
            return result_.keep('`', names_.sql(join_.on[left_side]), "` is not the primary key of ",
                                source(left_side).name, ", and a foreign-key join always goes through internal topics");
        for (const node_id side : {left_side, right_side})
            if (!joins_on_key(side))
                return result_.keep('`', names_.sql(join_.on[side]), "` is not the sole key column of ",
                                    source(side).name, "; key its topic by that, and declare the column `KEY`");
        const encoding& left = source(left_side).key;
        const encoding& right = source(right_side).key;
        if (left.form == right.form && left.delimiter == right.delimiter) return {};
        return result_.keep("the keys of ", source(left_side).name, " (", name_of(left.form), ") and ",
                            source(right_side).name, " (", name_of(right.form),
                            ") are written differently; give both the same `KEY_FORMAT`");
    }

    binder& names_;
    script& result_;
    detail::plan& graph_;
    statement& query_;
    join_clause& join_;
};

}  // namespace pushdown::ksql::detail
