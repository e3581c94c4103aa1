#pragma once

#include "pushdown/dsl/expression.hpp"
#include "pushdown/dsl/frozen.hpp"
#include "pushdown/dsl/select_draft.hpp"

/// What stands after a typed FROM: tables, views, subqueries and joins.
namespace pushdown {

template <fixed_string... Names>
struct shared_columns : detail::leaf {
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<column_ref<Names>...>(w, {.kind = detail::expr_kind::list});
    }
};

inline namespace words {

/// Which of its matches a row of a join gets: `left_join<matches::any>(...)`.
using matches = detail::strictness;

/// USING, in the place of a join's condition.
template <fixed_string First, fixed_string... More>
constexpr auto using_(const column_ref<First>& /*first*/, const column_ref<More>&... /*more*/) {
    return shared_columns<First, More...>{};
}

}  // namespace words

namespace detail {

template <const auto& Relation, fixed_string Alias>
struct relation_source : leaf {
    static constexpr node lower_source(workspace& /*w*/) {
        const relation& source = relation_of<Relation>;
        return {.kind = node_kind::read,
                .database = source.id.database,
                .name = source.id.name,
                .alias = text_of<Alias>,
                .details = table_details{.source = &source, .resolved = true}};
    }
};

/// It is a CTE if it has a `name`.
constexpr node subquery_node(workspace& w, node_id query, const text& alias, const text& name) {
    w.written.head.names_ctes = w.written.head.names_ctes || !name.empty();
    return {.kind = node_kind::subquery,
            .input = query,
            .name = name,
            .alias = alias,
            .details = table_details{.is_named_cte = !name.empty()}};
}

template <class Query, fixed_string Alias, fixed_string Name = "">
struct subquery_source : tree<Query> {
    using tree<Query>::tree;
    static constexpr node lower_source(workspace& w) {
        return subquery_node(w, Query::lower_query(w), text_of<Alias>, text_of<Name>);
    }
};

template <class Clause>
concept modifies_source = requires { typename Clause::is_of_source; };

struct final_clause : leaf {
    using is_of_source = void;
    static constexpr void lower_into(workspace& /*w*/, select_draft& s) { s.final(); }
};

template <literal_value Size, literal_value Offset>
struct sample_clause : leaf {
    using is_of_source = void;
    static constexpr void lower_into(workspace& /*w*/, select_draft& s) {
        s.sample(static_cast<double>(Size.value), static_cast<double>(Offset.value));
    }
};

template <class... Arguments>
struct arguments_clause : tree<Arguments...> {
    using is_of_source = void;
    using tree<Arguments...>::tree;
    static constexpr void lower_into([[maybe_unused]] workspace& w, [[maybe_unused]] select_draft& s) {
        (s.argument(Arguments::label::lower.name, Arguments::lower(w)), ...);
    }
};

struct global_clause : leaf {
    static constexpr void lower_into(workspace& /*w*/, select_draft& s) { s.global(); }
};

template <join_kind Kind, strictness Matches, class Right, class... Condition>
struct join_clause : tree<Right, Condition...> {
    using tree<Right, Condition...>::tree;
    static constexpr void lower_into(workspace& w, select_draft& s) {
        const node_id right = s.joinable(Right::lower_query(w), requires { requires Right::is_bare::value; });
        s.join(Kind, Matches, right, Condition::lower(w)...);
    }
};

template <bool IsQuery>
struct join_check : part_check<IsQuery> {
    static_assert(IsQuery, "pushdown: a join takes a query; write from<table> for a whole table or view");
};

template <join_kind Kind, strictness Matches, class Right, class... Condition>
using join_for = over_terms<
    typename join_check<static_query<Right>>::template or_refused<join_clause<Kind, Matches, Right, Condition...>>,
    Condition...>;

template <join_kind Kind, class... Arrays>
struct array_join_clause : tree<Arrays...> {
    using tree<Arrays...>::tree;
    static constexpr void lower_into(workspace& w, select_draft& s) {
        const expr_id elements[] = {s.aliased(Arrays::lower(w), Arrays::label::lower.name)...};
        s.array_join(Kind, {elements, sizeof...(Arrays)});
    }
};

}  // namespace detail
}  // namespace pushdown
