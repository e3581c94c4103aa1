#pragma once

#include "pushdown/dsl/query.hpp"

namespace pushdown {

/// Queries under one operator. Wrap it in `subquery(...)` to filter, sort or limit the whole.
template <fixed_string Operator, class... Branches>
struct set_query : detail::tree<Branches...> {
    static constexpr bool is_query = true;
    using width = detail::columns_listed<(Branches::width::value + ...)>;
    using detail::tree<Branches...>::tree;

    static constexpr detail::node_id lower_query(detail::workspace& w) {
        const detail::expr_id branches =
            detail::lower_over<query_value<Branches>...>(w, {.kind = detail::expr_kind::list});
        return w.written.graph.add(detail::node{
            .kind = detail::node_kind::set_operation, .name = detail::text_of<Operator>, .arguments = branches});
    }

    static constexpr void build(detail::workspace& w) {
        w.written.head.root = lower_query(w);
        w.bind();
    }
};

inline namespace words {

template <static_query First, static_query Second, static_query... More>
constexpr auto union_all(const First& first, const Second& second, const More&... more) {
    static_assert(detail::well_formed<set_query<"UNION ALL", First, Second, More...>>::value);
    return set_query<"UNION ALL", First, Second, More...>{first, second, more...};
}

template <static_query First, static_query Second, static_query... More>
constexpr auto union_distinct(const First& first, const Second& second, const More&... more) {
    static_assert(detail::well_formed<set_query<"UNION DISTINCT", First, Second, More...>>::value);
    return set_query<"UNION DISTINCT", First, Second, More...>{first, second, more...};
}

template <static_query First, static_query Second>
constexpr auto intersect(const First& first, const Second& second) {
    static_assert(detail::well_formed<set_query<"INTERSECT", First, Second>>::value);
    return set_query<"INTERSECT", First, Second>{first, second};
}

template <static_query First, static_query Second>
constexpr auto except(const First& first, const Second& second) {
    static_assert(detail::well_formed<set_query<"EXCEPT", First, Second>>::value);
    return set_query<"EXCEPT", First, Second>{first, second};
}

}  // namespace words
}  // namespace pushdown
