#pragma once

#include <cstdint>

#include "pushdown/plan/plan.hpp"
#include "pushdown/plan/rewrite_demands.hpp"

namespace pushdown {
class profile;
}  // namespace pushdown

namespace pushdown::detail {

enum class relation_kind : std::uint8_t { table, view, materialized_view, distributed, merge, other };

/// What FINAL does with the rows of one sorting key.
enum class folding : std::uint8_t {
    no_final,
    replacing,
    collapsing,
    versioned_collapsing,
    summing,
    aggregating,
    other
};

inline constexpr text default_database = "default";

struct qualified_name {
    text database;  ///< Empty for the connection's own.
    text name;

    constexpr const text& database_or_default() const { return database.empty() ? default_database : database; }

    friend constexpr bool operator==(const qualified_name& a, const qualified_name& b) {
        return a.name == b.name && a.database_or_default() == b.database_or_default();
    }
    friend constexpr string_buffer& operator<<(string_buffer& out, const qualified_name& id) {
        return id.database.empty() ? out << id.name : out << id.database << '.' << id.name;
    }
};

/// `database.name` or `name`.
constexpr qualified_name split_name(const text& whole) {
    const int dot = whole.find('.');
    return dot == whole.size ? qualified_name{{}, whole} : qualified_name{whole.first(dot), whole.from(dot + 1)};
}

/// How `additional_table_filters` names a table: unquoted.
constexpr string_buffer table_filter_key(const qualified_name& id) {
    string_buffer key;
    return key << id;
}

/// A table, a view or a query (a view without a name). It owns nothing.
struct relation {
    qualified_name id;
    relation_kind kind = relation_kind::view;
    plan_view body{};
    int position = none;

    slice declared{};  ///< A table's columns. Those that a view declares become casts in its query when it is bound.
    node_id root = no_node;  ///< A view's query.
    text query_text{};       ///< The SELECT as written, if it was parsed.
    bool runs_as_definer = false;
    bool outlived_its_types = false;  ///< A view whose query may now give other types than it did at its creation.
    bool has_parameters = false;
    bool names_ctes = false;  ///< A node of it `is_named_cte`.
    rewrite_demands demands{};

    /// That of its schema, or of the first table that it reads which has one.
    bool has_profile = false;
    const profile* own_profile = nullptr;

    text engine;
    folding folds = folding::no_final;
    expr_id engine_arguments = no_expr;
    expr_id partition_by = no_expr;  ///< A list, as the next two.
    expr_id order_by = no_expr;
    expr_id primary_key = no_expr;  ///< Once bound, `order_by` if none was written.
    expr_id indexes = no_expr;      ///< A list, which `indexes_of` reads.
    text options{};                 ///< SAMPLE BY, TTL, SETTINGS and COMMENT, as written.
    expr_id projections = no_expr;  ///< A list, which `projections_of` reads.
    bool lists_keys = false;        ///< A dictionary whose layout lets the engine invert a lookup.
    bool has_row_policy = false;
    bool is_refreshed = false;  ///< A materialized view that runs by the clock, and not on each insert.
    bool is_stand_in = false;   ///< For a definition that could not be read. It has any column.
    /// Read nodes: the local table of a Distributed one, the children of a Merge, the TO of a view.
    id_range<node_id> targets{};

    constexpr bool is_view() const { return kind == relation_kind::view; }
    constexpr bool is_merge_tree() const { return engine.ends_with("MergeTree"); }
};

constexpr bool is_table(const plan_view& graph, node_id id) {
    return id != no_node && graph.nodes[id].table().resolved && !graph.nodes[id].table().source->is_view();
}

constexpr range_of<named_column> columns_of(const plan_view& graph, node_id id);

constexpr range_of<named_column> columns_of(const relation& source) {
    return source.declared.count > 0 || source.root == no_node ? source.body.columns_in(source.declared)
                                                               : columns_of(source.body, source.root);
}

/// The columns that a source offers or a query returns. Their `value`s belong to the node that lists them.
constexpr range_of<named_column> columns_of(const plan_view& graph, node_id id) {
    const node* at = graph.nodes + id;
    while (at->passes_input) at = graph.nodes + at->input;
    return at->table().resolved ? columns_of(*at->table().source) : graph.columns_in(at->columns);
}

/// The index of the column called `name`, or `none`. The search starts at `hint`: lists tend to name columns in order.
constexpr int find_column(range_of<named_column> columns, const text& name, int hint = 0) {
    const unsigned hash = name.hash;
    for (int i = hint; i < columns.size; ++i)
        if (columns.data[i].name.hash == hash && columns.data[i].name == name) return i;
    for (int i = 0; i < hint && i < columns.size; ++i)
        if (columns.data[i].name.hash == hash && columns.data[i].name == name) return i;
    return none;
}

/// Calls `visit` with each source under a FROM, left to right: reads, subqueries, and the joins themselves.
constexpr void for_each_source(const plan_view& graph, node_id from, const auto& visit) {
    if (from == no_node) return;
    const node_kind kind = graph.nodes[from].kind;
    if (kind == node_kind::join || kind == node_kind::array_join)
        for_each_source(graph, graph.nodes[from].input, visit);
    if (kind == node_kind::join) for_each_source(graph, graph.nodes[from].right, visit);
    visit(from);
}

/// A relation together with the plan that it points into.
struct owned_relation {
    plan graph;
    relation head;

    /// The relation as it stands now.
    constexpr const relation& get() {
        head.body = static_cast<const plan_view&>(graph);
        return head;
    }
};

}  // namespace pushdown::detail
