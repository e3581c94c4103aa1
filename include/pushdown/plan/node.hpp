#pragma once

#include <cstdint>

#include "pushdown/plan/expr.hpp"

namespace pushdown::detail {

struct relation;

enum class column_kind : std::uint8_t { plain, defaulted, materialized, alias, ephemeral };

/// A column of a table, an entry of a SELECT list, a USING column or an ARRAY JOIN element.
struct named_column {
    text name{};
    type result{};
    expr_id value = no_expr;
    column_kind kind = column_kind::plain;
    bool named_by_engine = false;  ///< It has no alias, and is written so that the engine would name it `name` again.
    text options{};                ///< CODEC, COMMENT, TTL and so on, as written.

    constexpr bool in_star() const { return kind <= column_kind::defaulted; }
};

enum class node_kind : std::uint8_t {
    // Sources: what a column expression points to.
    read,            ///< A table or view.
    table_function,  ///< `arguments` is the text of its brackets. Its columns are open: any name may be one.
    subquery,        ///< `input` is the query. `name` is set if it was a view or a CTE.
    join,            ///< `input` and `right`. Its own `columns` are those of USING, each valued by both sides'.
    array_join,      ///< `input`; `columns` are the elements, each valued by its array.
    // Queries.
    select,
    set_operation,  ///< `arguments` lists the branches; `name` is the operator, such as UNION ALL.
};

enum class join_kind : std::uint8_t { inner, left, right, full, cross, paste };
enum class strictness : std::uint8_t { all, any, semi, anti, asof };
enum class grouping : std::uint8_t { plain, rollup, cube, sets };

/// A source or a query. A SELECT stays one node, as the engine orders its clauses itself and it prints back as written.
struct node {
    node_kind kind = node_kind::select;
    node_id input = no_node;
    node_id right = no_node;
    slice columns{};
    text database{};
    text name{};
    text alias{};
    expr_id arguments = no_expr;  ///< A list, unless the kind says otherwise.
    source_span span{};           ///< That of a join starts at its first keyword.

    const relation* source = nullptr;  ///< Of a read, if `resolved`.
    bool resolved = false;
    bool final = false;
    bool materialized = false;  ///< Of a subquery: it is a use of a CTE that is `AS MATERIALIZED`.
    text sample{};

    join_kind join = join_kind::inner;  ///< `left` also for LEFT ARRAY JOIN.
    strictness strict = strictness::all;
    bool global = false;
    expr_id on = no_expr;

    bool passes_input = false;     ///< `SELECT *` of one source: its columns are that source's, and are not listed.
    bool open = false;             ///< It has further columns, whose names are not known.
    bool as_written_only = false;  ///< It uses syntax that the printer cannot give back.
    bool typed = false;            ///< Built in C++, where a filter's `col` is always a column and never an alias.
    bool converts_to_declared = false;  ///< It casts a view's query to the columns that the view declares.
    bool replaces_columns = false;      ///< It had `* REPLACE`.
    bool distinct = false;
    bool aggregates = false;
    bool group_by_all = false;
    bool with_totals = false;
    bool with_ties = false;
    grouping groups = grouping::plain;
    unsigned traits = 0;  ///< Of the SELECT list, HAVING, QUALIFY and ORDER BY.
    expr_id prewhere = no_expr;
    expr_id where = no_expr;
    expr_id group_by = no_expr;
    expr_id having = no_expr;
    expr_id qualify = no_expr;
    expr_id order_by = no_expr;
    expr_id limit_by = no_expr;
    expr_id limit_by_count = no_expr;
    expr_id limit_by_offset = no_expr;
    expr_id limit = no_expr;
    expr_id offset = no_expr;
    expr_id settings = no_expr;
    expr_id captures = no_expr;  ///< A binding for each alias that a filter names although a column has that name too.

    int size = 1;  ///< Nodes below and in it with views expanded, up to the limit.
    int depth = 1;
};

/// The members of a node that hold expressions, for code that treats them all alike.
inline constexpr expr_id node::* node_expressions[] = {
    &node::arguments, &node::on,      &node::prewhere, &node::where,           &node::group_by,
    &node::having,    &node::qualify, &node::order_by, &node::limit_by,        &node::limit_by_count,
    &node::limit,     &node::offset,  &node::settings, &node::limit_by_offset, &node::captures};

}  // namespace pushdown::detail
