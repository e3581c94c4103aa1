#pragma once

#include "pushdown/rules/gain/filtered_source.hpp"
#include "pushdown/rules/gain/search_writer.hpp"

namespace pushdown::detail {

/// The rows of a query as one constant, which the server computes once however often it is used.
///
///     SELECT _row.1 AS a FROM (SELECT arrayJoin((SELECT groupArray(_key) FROM (SELECT tuple(a) AS _key FROM (q)))) AS
///     _row)
class packed_rows {
public:
    /// Whether each column that is used comes out of a tuple in an array with the type that it went in with.
    static constexpr bool can_hold(const plan_view& graph, node_id query, const list<answer>& used) {
        const range_of<named_column> columns = columns_of(graph, query);
        for (int i = 0; i < columns.size; ++i) {
            const type& own = columns[i].result;
            const type plain = own.is_array() && !own.low_cardinality ? own.element() : own;
            if (used[i] == answer::no ? !own.is_known()
                                      : !has_exact_equality(plain) && !plain.is(type_family::floating))
                return false;
            if (find_column(columns, columns[i].name) != i) return false;
        }
        return !graph.nodes[query].passes_input && !graph.nodes[query].open && !columns.empty();
    }

    /// With a `limit`, a result of more rows is computed for each use, as it was written.
    constexpr packed_rows(rewrite_context& context, node_id query, const list<answer>& used, int limit = 0)
        : c_{context}, graph_{context.graph}, write_{context, {}}, limit_{limit} {
        columns_.append(columns_of(graph_, query));
        const node_id source = write_.as_source(query);
        list<expr_id> members;
        for (int i = 0; i < columns_.size(); ++i)
            places_.push(used[i] == answer::no || is_constant(i) ? none : members.push(write_.column_of(source, i)));
        if (members.empty()) members.push(graph_.add_integer(0));
        rows_ = write_.search(source, add_call(graph_, "tuple", {}, members));
        c_.searches.push(query);
        node_id packed = write_.as_source(rows_);
        if (limit > 0)
            packed = write_.as_source(
                write_.search(packed, write_.column_of(packed), {.limit = graph_.add_integer(limit + 1)}));
        found_ = write_.subquery(write_.collect(packed), limit > 0 ? c_.fresh_name("_rows") : text{});
    }

    /// A column of the first row, or its default if there is none.
    constexpr expr_id first(int column) {
        return value_in(add_call_of(graph_, "arrayElement", {}, found_, graph_.add_integer(1)), column);
    }

    /// A query with the columns of the packed one.
    constexpr node_id unpack() {
        const node_id rows = write_.as_source(limit_ == 0 ? unfolded() : either_way());
        list<named_column> outputs;
        for (int i = 0; i < columns_.size(); ++i)
            outputs.push({columns_[i].name, columns_[i].result, value_in(write_.column_of(rows), i)});
        return write_.select(rows, outputs);
    }

private:
    constexpr bool is_constant(int column) const { return graph_[columns_[column].value].kind == expr_kind::literal; }

    constexpr expr_id value_in(expr_id row, int column) {
        const type& own = columns_[column].result;
        if (is_constant(column)) return columns_[column].value;
        if (places_[column] == none) {
            string_buffer spelling;
            return add_call_of(graph_, "defaultValueOfTypeName", own,
                               graph_.add_string(c_.store.keep(spelling << own)));
        }
        const expr_id value = write_.member(row, places_[column], own.bare().or_null(own.nullable));
        return own.low_cardinality ? add_call_of(graph_, "toLowCardinality", own, value) : value;
    }

    constexpr node_id unfolded(expr_id where = no_expr) {
        return write_.search(no_node, write_.each_of(found_), {.where = where});
    }

    constexpr node_id either_way() {
        const expr_id is_cut = write_.has_more_than(found_, graph_.add_integer(limit_));
        const node_id again = write_.as_source(rows_);
        const expr_id branches[] = {write_.subquery(unfolded(add_predicate(graph_, "not", {&is_cut, 1}))),
                                    write_.subquery(write_.search(again, write_.column_of(again), {.where = is_cut}))};
        const named_column row{columns_of(graph_, graph_[branches[0]].node)[0].name};
        return graph_.add({.kind = node_kind::set_operation,
                           .columns = graph_.add_columns({&row, 1}),
                           .name = "UNION ALL",
                           .arguments = graph_.add_list({branches, 2}),
                           .size = graph_.nodes[rows_].size + 4});
    }

    rewrite_context& c_;
    plan& graph_;
    search_writer write_;
    int limit_;
    list<named_column> columns_;
    list<int> places_;  ///< By column: in the tuple, or `none`.
    node_id rows_ = no_node;
    expr_id found_ = no_expr;
};

/// Carries out a candidate of that kind.
constexpr void share_source(rewrite_context& c, const candidate& one) {
    if (c.graph.nodes[one.target].input == one.query) return;
    const bool is_named = !c.graph.nodes[one.target].name.empty();
    const qualified_name outer = is_named ? std::exchange(c.place, {{}, c.graph.nodes[one.target].name}) : c.place;
    replace_source(c.graph, one.target, one.query);
    c.record(one.target, one.condition);
    c.place = outer;
}

}  // namespace pushdown::detail
