#pragma once

#include <cassert>
#include <cstdint>
#include <initializer_list>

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

/// What a read has. A table function or a subquery, which stands in the place of a table, is never `resolved`.
struct table_details {
    const relation* source = nullptr;  ///< The table or view, if `resolved`.
    bool resolved = false;
    bool final = false;
    bool materialized = false;  ///< It is a use of a CTE that is `AS MATERIALIZED`.
    bool is_named_cte = false;  ///< A builder has given it a name to be printed by.
    text sample{};
};

/// What a join has. An ARRAY JOIN is `inner` or `left`.
struct join_details {
    join_kind kind = join_kind::inner;
    strictness strict = strictness::all;
    bool global = false;
    expr_id on = no_expr;
};

/// What a SELECT has besides its columns and its FROM. A set operation has only `settings`.
struct select_clauses {
    bool typed = false;                 ///< Built in C++, where a filter's `col` is always a column and never an alias.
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
};

/// The details of one kind of node, or none yet. A `std::variant` would cost a constant evaluation many calls an
/// access.
struct node_details {
    enum class holding : std::uint8_t { nothing, table, join, clauses };

    constexpr node_details() : nothing{} {}
    constexpr node_details(const table_details& given) : held{holding::table}, table{given} {}
    constexpr node_details(const join_details& given) : held{holding::join}, join{given} {}
    constexpr node_details(const select_clauses& given) : held{holding::clauses}, clauses{given} {}

    holding held = holding::nothing;
    union {
        bool nothing;
        table_details table;
        join_details join;
        select_clauses clauses;
    };
};

inline constexpr table_details blank_table{};
inline constexpr join_details blank_join{};
inline constexpr select_clauses blank_clauses{};

/// A source or a query. A SELECT stays one node, as the engine orders its clauses itself and it prints back as written.
struct node {
    using holding = node_details::holding;

    node_kind kind = node_kind::select;
    node_id input = no_node;
    node_id right = no_node;
    slice columns{};
    text database{};
    text name{};
    text alias{};
    expr_id arguments = no_expr;  ///< A list, unless the kind says otherwise.
    source_span span{};           ///< That of a join starts at its first keyword.

    bool passes_input = false;     ///< `SELECT *` of one source: its columns are that source's, and are not listed.
    bool open = false;             ///< It has further columns, whose names are not known.
    bool as_written_only = false;  ///< It uses syntax that the printer cannot give back.
    int size = 1;                  ///< Nodes below and in it with views expanded, up to the limit.
    int depth = 1;

    node_details details{};

    /// Those of another kind read as blank: a read has no WHERE, and a join no FINAL.
    constexpr const table_details& table() const {
        return details.held == holding::table ? details.table : blank_table;
    }
    constexpr const join_details& join() const { return details.held == holding::join ? details.join : blank_join; }
    constexpr const select_clauses& clauses() const {
        return details.held == holding::clauses ? details.clauses : blank_clauses;
    }

    /// Only those of its own kind can be changed.
    constexpr table_details& edit_table() {
        assert(kind < node_kind::join);
        if (details.held != holding::table) details = blank_table;
        return details.table;
    }
    constexpr join_details& edit_join() {
        assert(kind == node_kind::join || kind == node_kind::array_join);
        if (details.held != holding::join) details = blank_join;
        return details.join;
    }
    constexpr select_clauses& edit_clauses() {
        assert(kind >= node_kind::select);
        if (details.held != holding::clauses) details = blank_clauses;
        return details.clauses;
    }
};

/// Calls `visit` with each member of a node that holds an expression, for code that treats them all alike.
constexpr void for_each_clause(auto& n, const auto& visit) {
    if (n.arguments != no_expr) visit(n.arguments);
    if (n.details.held == node::holding::join && n.details.join.on != no_expr) visit(n.details.join.on);
    if (n.details.held != node::holding::clauses) return;
    auto& s = n.details.clauses;
    for (auto* clause : {&s.prewhere, &s.where, &s.group_by, &s.having, &s.qualify, &s.order_by, &s.limit_by,
                         &s.limit_by_count, &s.limit, &s.offset, &s.settings, &s.limit_by_offset, &s.captures})
        if (*clause != no_expr) visit(*clause);
}

}  // namespace pushdown::detail
