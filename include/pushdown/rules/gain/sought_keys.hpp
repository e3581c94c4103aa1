#pragma once

#include <cstdint>

#include "pushdown/rules/gain/predicate.hpp"

/// Often a row counts only if a term of it equals a value of some row elsewhere: of a join's other side, or of a page.
/// That is a predicate like any other, `sought(term)`, so it crosses steps, joins and unions by their facts alone. It
/// is never printed: at a table, a rule may turn it into a search for the values.
namespace pushdown::detail {

/// The first rows of a SELECT with ORDER BY and LIMIT. `page.hpp` makes them.
struct page_facts {
    expr_id rows = no_expr;      ///< How many it needs, with those that it skips.
    expr_id too_long = no_expr;  ///< That the server finds this too many, if only the server knows.
    bool descends = false;
    bool follows_key = false;  ///< Its first value is what it is sorted by, and what the table is.
    bool reads_ahead = false;  ///< The table's order does not settle the page's, so the engine reads far beyond it.
    bool is_buffered = false;  ///< A step below its sort looks at all rows.
    bool limits_by = false;
    bool is_joined = false;
    list<int> join_keys{};  ///< Among its values.
    int width = 0;          ///< Of the columns that decide which rows it has.
};

/// A page's search, once a read has asked for it.
struct shared_search {
    expr_id found = no_expr;
    list<int> values{};  ///< Those of the source that it finds.
    expr_id needless = no_expr;
    node_id weighing = no_node;  ///< The query behind `needless`, to whose `saving` each read adds its own.
    expr_id saving = no_expr;
};

/// The rows whose values are sought.
struct key_source {
    enum class kind : std::uint8_t {
        table,    ///< Among those of `read` that pass `rows`. `values` are over the read.
        page,     ///< Those of `query`, which is a page of `read` without its LIMIT. `values` are its first columns.
        one_row,  ///< That of the subquery `read`, as `query` gives it from a constant. `values` are comparisons with
                  ///< it.
    };

    kind is = kind::table;
    node_id read = no_node;
    node_id select = no_node;  ///< Whose FROM holds the read.
    node_id query = no_node;
    list<expr_id> values{};
    predicates rows{};
    page_facts page{};
    shared_search search{};
};

/// Its value is NULL for NULL, which equals nothing.
inline constexpr function sought_function{.name = "sought", .rule = result_rule::fixed};

constexpr expr_id add_sought(plan& graph, expr_id term, int source, int value) {
    const expr_id operands[] = {term, graph.add_integer(source), graph.add_integer(value)};
    return add_like(graph,
                    {.kind = expr_kind::call,
                     .name = sought_function.name,
                     .result = types::uint8.or_null(graph[term].result.nullable),
                     .callee = &sought_function},
                    {operands, 3});
}

constexpr bool is_sought(const expr& e) {
    return e.kind == expr_kind::call && e.callee->is_described && e.callee->name == sought_function.name;
}

/// Such a predicate, taken apart.
struct sought_key {
    predicate from;
    expr_id term = no_expr;
    int source = none;
    int value = none;
};

constexpr sought_key sought_in(const plan_view& graph, const predicate& n) {
    const auto number = [&](int place) { return static_cast<int>(graph[graph.operand(n.term, place)].integer); };
    return {n, graph.operand(n.term, 0), number(1), number(2)};
}

/// Whether a cast from one type to the other keeps each value that equals one of the other's.
constexpr bool match_exactly(const type& a, const type& b) {
    const auto is_plain_integer = [](const type& t) { return is_machine_integer(t) && t.bare() != types::boolean; };
    return has_exact_equality(a) && (a.bare() == b.bare() || (is_plain_integer(a) && is_plain_integer(b)));
}

}  // namespace pushdown::detail
