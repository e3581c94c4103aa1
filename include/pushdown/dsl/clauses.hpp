#pragma once

#include "pushdown/dsl/expression.hpp"
#include "pushdown/dsl/filter.hpp"

/// The clauses of a typed SELECT. Each one's `lower_into` adds it to the node.
namespace pushdown {

template <fixed_string Name, detail::literal_value Value>
struct setting_value : detail::leaf {
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<literal<Value>>(w,
                                                  {.kind = detail::expr_kind::binding, .name = detail::text_of<Name>});
    }
};

/// An entry of a SETTINGS clause: `setting<"final", 1>`.
template <fixed_string Name, detail::literal_value Value>
inline constexpr setting_value<Name, Value> setting{};

template <fixed_string... Omitted>
struct star_term : detail::leaf {
    template <fixed_string... Names>
    [[nodiscard]] constexpr auto except(const column_ref<Names>&... /*omitted*/) const {
        return star_term<Omitted..., Names...>{};
    }

    static constexpr detail::expr_id lower(detail::workspace& w) {
        detail::plan& graph = w.written.graph;
        if constexpr (sizeof...(Omitted) == 0) {
            return graph.add(detail::expr{.kind = detail::expr_kind::star});
        } else {
            const detail::expr_id names[] = {
                graph.add({.kind = detail::expr_kind::identifier, .name = detail::text_of<Omitted>})...};
            return graph.add(
                {.kind = detail::expr_kind::star},
                graph.add({.kind = detail::expr_kind::modifier, .name = "EXCEPT"}, {names, sizeof...(Omitted)}));
        }
    }
};

/// The `*` of a SELECT list that has more: `select(every_column.except(col<"url">), as<"week">(...))`.
inline constexpr star_term<> every_column{};

namespace detail {

template <auto Member, auto Value>
struct flag_clause : leaf {
    static constexpr void lower_into(workspace& /*w*/, node& s) { s.edit_clauses().*Member = Value; }
};

constexpr slice add_outputs(plan& graph, const text* const* names, const expr_id* values, int count) {
    const slice added{graph.column_count(), count};
    graph.reserve(0, count);
    for (int i = 0; i < count; ++i) graph.add_column({.name = *names[i], .value = values[i]});
    return added;
}

template <class... Items>
struct select_clause : tree<Items...> {
    using width = columns_listed<sizeof...(Items)>;
    using tree<Items...>::tree;
    static constexpr void lower_into(workspace& w, node& s) {
        w.written.graph.reserve(sizeof...(Items) + 8, 0);
        const expr_id values[] = {Items::lower(w)...};
        const text* const names[] = {&Items::label::lower.name...};
        if (s.columns.count > 0)
            w.problem.report(
                none, "the query has its `select` already; wrap it in `subquery(...)` to select from its result");
        s.columns = add_outputs(w.written.graph, names, values, sizeof...(Items));
    }
};

template <expr_id select_clauses::* Member, class Condition>
struct filter_clause : tree<Condition> {
    using tree<Condition>::tree;
    static constexpr void lower_into(workspace& w, node& s) {
        expr_id& filter = s.edit_clauses().*Member;
        filter = as_filter(w, Condition::lower(w), filter);
    }
};

/// Further items are appended to the earlier ones.
template <auto Member, class... Items>
struct list_clause : tree<Items...> {
    using tree<Items...>::tree;
    static constexpr void lower_into(workspace& w, node& s) { lower_into(w, s.edit_clauses()); }
    static constexpr void lower_into(workspace& w, auto& holder) {
        list<expr_id> all;
        all.append(w.written.graph.operands(holder.*Member));
        (all.push(Items::lower(w)), ...);
        // A table may have the empty key, but a SELECT has no empty clause.
        if (!all.empty() || !requires { holder.group_by; }) holder.*Member = w.written.graph.add_list(all);
    }
};

template <class T>
concept row_count = expression<T> || static_query<T> || (std::integral<T> && !std::same_as<T, bool>);

template <expr_id select_clauses::* Member, class Count>
struct count_clause : tree<lifted_t<Count>> {
    static_assert(row_count<Count>, "pushdown: LIMIT and OFFSET take an integer; give an optional one its value_or");
    using tree<lifted_t<Count>>::tree;
    static constexpr void lower_into(workspace& w, node& s) {
        if (s.clauses().*Member != no_expr)
            w.problem.report(none,
                             "the query has that LIMIT or OFFSET already; wrap it in `subquery(...)` for another");
        s.edit_clauses().*Member = lifted_t<Count>::lower(w);
    }
};

template <class Count, class... Keys>
struct limit_by_clause : tree<lifted_t<Count>, Keys...> {
    using tree<lifted_t<Count>, Keys...>::tree;
    static constexpr void lower_into(workspace& w, node& s) {
        count_clause<&select_clauses::limit_by_count, Count>::lower_into(w, s);
        list_clause<&select_clauses::limit_by, Keys...>::lower_into(w, s);
    }
};

}  // namespace detail
}  // namespace pushdown
