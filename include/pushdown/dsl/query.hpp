#pragma once

#include <type_traits>

#include "pushdown/dsl/clauses.hpp"
#include "pushdown/dsl/frozen.hpp"
#include "pushdown/dsl/sources.hpp"
#include "pushdown/runtime/any_query.hpp"

namespace pushdown {

namespace detail {

template <static_query Query>
constexpr const relation& plan_of(const Query& /*query*/) {
    static_assert(well_formed<Query>::value);
    return frozen<Query>().head;
}

}  // namespace detail

/// One SELECT. Each member adds a clause to this same SELECT and checks the names and types so far, so the order is
/// free as long as a join or an alias comes before its uses.
template <class Source, class... Clauses>
class select_query : public detail::tree<Source, Clauses...> {
    using node = detail::node;
    using select_clauses = detail::select_clauses;
    using join_kind = detail::join_kind;

    template <class Clause>
    using plus = select_query<Source, Clauses..., Clause>;

    template <class Clause>
    constexpr auto with([[maybe_unused]] const auto&... operands) const {
        static_assert(detail::well_begun<plus<Clause>>::value);
        if constexpr (!plus<Clause>::has_values) {
            return plus<Clause>{};
        } else {
            using added = Clause::held;
            constexpr auto& extend = detail::extended<added, typename Source::held, typename Clauses::held...>;
            if constexpr (Clause::has_values)
                return plus<Clause>{detail::whole_storage{}, extend(*this, added{operands...})};
            else
                return plus<Clause>{detail::whole_storage{}, extend(*this, added{})};
        }
    }

public:
    static constexpr bool is_query = true;
    using width = detail::columns_listed<(0 + ... + Clauses::width::value)>;
    using is_bare = std::bool_constant<(detail::is_final<Clauses> && ...)>;
    using detail::tree<Source, Clauses...>::tree;

    [[nodiscard]] constexpr auto final() const { return with<detail::final_clause>(); }

    /// A join takes any query, such as `from<users, "u">`, and a condition or `using_(columns...)`.
    template <matches Matches = matches::all, class Right, class On>
        requires detail::terms<On>
    [[nodiscard]] constexpr auto join(const Right& right, const On& condition) const {
        return with<detail::join_clause<join_kind::inner, Matches, Right, On>>(right, condition);
    }

    template <matches Matches = matches::all, class Right, class On>
        requires detail::terms<On>
    [[nodiscard]] constexpr auto left_join(const Right& right, const On& condition) const {
        return with<detail::join_clause<join_kind::left, Matches, Right, On>>(right, condition);
    }

    template <matches Matches = matches::all, class Right, class On>
        requires detail::terms<On>
    [[nodiscard]] constexpr auto right_join(const Right& right, const On& condition) const {
        return with<detail::join_clause<join_kind::right, Matches, Right, On>>(right, condition);
    }

    template <matches Matches = matches::all, class Right, class On>
        requires detail::terms<On>
    [[nodiscard]] constexpr auto full_join(const Right& right, const On& condition) const {
        return with<detail::join_clause<join_kind::full, Matches, Right, On>>(right, condition);
    }

    template <class Right>
    [[nodiscard]] constexpr auto cross_join(const Right& right) const {
        return with<detail::join_clause<join_kind::cross, matches::all, Right>>(right);
    }

    /// Makes the join before it GLOBAL.
    [[nodiscard]] constexpr auto global() const { return with<detail::global_clause>(); }

    /// Array columns, whose names then mean the element, and `as<"element">(array)`.
    template <class First, class... More>
        requires detail::terms<First, More...>
    [[nodiscard]] constexpr auto array_join(const First& first, const More&... more) const {
        return with<detail::array_join_clause<join_kind::inner, First, More...>>(first, more...);
    }

    template <class First, class... More>
        requires detail::terms<First, More...>
    [[nodiscard]] constexpr auto left_array_join(const First& first, const More&... more) const {
        return with<detail::array_join_clause<join_kind::left, First, More...>>(first, more...);
    }

    /// Expressions, `as<"name">(expression)` and `every_column`. A query without `select` is `SELECT *`.
    template <class First, class... More>
        requires detail::terms<First, More...>
    [[nodiscard]] constexpr auto select(const First& first, const More&... more) const {
        return with<detail::select_clause<First, More...>>(first, more...);
    }

    [[nodiscard]] constexpr auto distinct() const {
        return with<detail::flag_clause<&select_clauses::distinct, true>>();
    }

    /// An operand of `&&` that has a `std::optional` in it applies only when that has a value. So in the other filters.
    template <class Condition>
        requires detail::terms<Condition>
    [[nodiscard]] constexpr auto where(const Condition& condition) const {
        return with<detail::filter_clause<&select_clauses::where, Condition>>(condition);
    }

    template <class Condition>
        requires detail::terms<Condition>
    [[nodiscard]] constexpr auto where_if(bool applies, const Condition& condition) const {
        return where(detail::switched_filter<Condition>{parameter<bool>{applies}, condition});
    }

    template <class Condition>
        requires detail::terms<Condition>
    [[nodiscard]] constexpr auto prewhere(const Condition& condition) const {
        return with<detail::filter_clause<&select_clauses::prewhere, Condition>>(condition);
    }

    template <class... Keys>
        requires detail::terms<Keys...>
    [[nodiscard]] constexpr auto group_by(const Keys&... keys) const {
        return with<detail::list_clause<&select_clauses::group_by, Keys...>>(keys...);
    }

    [[nodiscard]] constexpr auto with_rollup() const {
        return with<detail::flag_clause<&select_clauses::groups, detail::grouping::rollup>>();
    }
    [[nodiscard]] constexpr auto with_cube() const {
        return with<detail::flag_clause<&select_clauses::groups, detail::grouping::cube>>();
    }
    [[nodiscard]] constexpr auto with_totals() const {
        return with<detail::flag_clause<&select_clauses::with_totals, true>>();
    }

    template <class Condition>
        requires detail::terms<Condition>
    [[nodiscard]] constexpr auto having(const Condition& condition) const {
        return with<detail::filter_clause<&select_clauses::having, Condition>>(condition);
    }

    /// Filters on window functions.
    template <class Condition>
        requires detail::terms<Condition>
    [[nodiscard]] constexpr auto qualify(const Condition& condition) const {
        return with<detail::filter_clause<&select_clauses::qualify, Condition>>(condition);
    }

    /// Expressions, `desc(key)` and `nulls_first(key)`.
    template <class... Keys>
        requires detail::terms<Keys...>
    [[nodiscard]] constexpr auto order_by(const Keys&... keys) const {
        return with<detail::list_clause<&select_clauses::order_by, Keys...>>(keys...);
    }

    /// At most `count` rows for each value of the keys.
    template <class Count, class First, class... More>
        requires detail::terms<First, More...>
    [[nodiscard]] constexpr auto limit_by(const Count& count, const First& first, const More&... more) const {
        return with<detail::limit_by_clause<Count, First, More...>>(detail::lifted(count), first, more...);
    }

    template <class Count>
    [[nodiscard]] constexpr auto limit(const Count& count) const {
        return with<detail::count_clause<&select_clauses::limit, Count>>(detail::lifted(count));
    }

    template <class Count>
    [[nodiscard]] constexpr auto offset(const Count& count) const {
        return with<detail::count_clause<&select_clauses::offset, Count>>(detail::lifted(count));
    }

    template <fixed_string... Names, detail::literal_value... Values>
    [[nodiscard]] constexpr auto settings(const setting_value<Names, Values>&... given) const {
        return with<detail::list_clause<&select_clauses::settings, setting_value<Names, Values>...>>(given...);
    }

    static constexpr detail::node_id lower_query(detail::workspace& w) {
        w.in_query = true;
        node s{.input = w.written.graph.add(Source::lower_source(w)), .details = select_clauses{.typed = true}};
        (Clauses::lower_into(w, s), ...);
        if (s.clauses().groups != detail::grouping::plain && s.clauses().group_by == detail::no_expr && !w.is_draft)
            w.problem.report(detail::none, "`with_rollup` and `with_cube` need a `group_by`");
        return w.written.graph.add(s);
    }

    static constexpr void build(detail::workspace& w) {
        w.written.head.root = lower_query(w);
        w.bind();
    }
};

/// Selects from the result of a query: `subquery(q)`, or with an alias, `subquery<"s">(q)`.
template <fixed_string Alias = "", static_query Query>
constexpr auto subquery(const Query& inner) {
    using source = detail::subquery_source<Query, Alias>;
    return select_query<source>{source{inner}};
}

/// `WITH name AS (query) SELECT * FROM name`, to be used as often as needed. The engine runs a CTE anew at each use, as
/// a subquery, and so it is printed.
template <fixed_string Name, static_query Query>
constexpr auto cte(const Query& inner) {
    using source = detail::subquery_source<Query, Name, Name>;
    return select_query<source>{source{inner}};
}

namespace detail {

template <const auto& Source, fixed_string Alias>
constexpr auto selecting_from() {
    if constexpr (static_query<decltype(Source)>)
        return subquery<Alias>(Source);
    else
        return select_query<relation_source<Source, Alias>>{};
}

}  // namespace detail

/// `SELECT * FROM` a table, a view or a query, each a `constexpr` variable with static storage.
template <const auto& Source, fixed_string Alias = "">
inline constexpr auto from = detail::selecting_from<Source, Alias>();

}  // namespace pushdown
