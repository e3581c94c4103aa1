#pragma once

#include <type_traits>

#include "pushdown/dsl/clauses.hpp"
#include "pushdown/dsl/frozen.hpp"
#include "pushdown/dsl/sources.hpp"
#include "pushdown/dsl/static_plan.hpp"

namespace pushdown {

/// One SELECT. Each member adds a clause to this same SELECT and checks the names and types so far, so the order is
/// free as long as a join or an alias comes before its uses.
template <class Source, class... Clauses>
class select_query : public detail::tree<Source, Clauses...> {
    using select_clauses = detail::select_clauses;
    using join_kind = detail::join_kind;

    /// Names the query with one more clause, and so checks it. Done in the member that the user calls, that keeps the
    /// compiler's message short.
    template <class Clause>
    using with = detail::well_begun<select_query<Source, Clauses..., Clause>>::template then<
        detail::appending<select_query<Source, Clauses..., Clause>, Clause, Source, Clauses...>>;

    template <detail::select_draft::clause Member, class Condition>
    using filter = detail::over_terms<detail::filter_clause<Member, Condition>, Condition>;
    template <detail::select_draft::clause Member, class... Items>
    using listing = detail::over_terms<detail::list_clause<Member, Items...>, Items...>;
    template <join_kind Kind, class... Arrays>
    using array_join_for = detail::over_terms<detail::array_join_clause<Kind, Arrays...>, Arrays...>;

public:
    static constexpr bool is_query = true;
    using width = detail::columns_listed<(0 + ... + Clauses::width::value)>;
    using is_bare = std::bool_constant<(detail::modifies_source<Clauses> && ...)>;
    using detail::tree<Source, Clauses...>::tree;

    [[nodiscard]] constexpr auto final() const { return with<detail::final_clause>::made_of(*this); }

    /// A share of the rows, as `sample<0.1>()`, or about so many, as `sample<10'000>()`; and where the share starts.
    template <detail::literal_value Size, detail::literal_value Offset = 0>
    [[nodiscard]] constexpr auto sample() const {
        return with<detail::sample_clause<Size, Offset>>::made_of(*this);
    }

    /// Of a parameterised view: `arguments(as<"shop">(7U))`.
    template <fixed_string... Names, class... Values>
    [[nodiscard]] constexpr auto arguments(const named<Names, Values>&... given) const {
        return with<detail::arguments_clause<named<Names, Values>...>>::made_of(*this, given...);
    }

    /// A join takes any query, such as `from<users, "u">`, and a condition or `using_(columns...)`.
    template <matches Matches = matches::all, class Right, class On>
    [[nodiscard]] constexpr auto join(const Right& right, const On& on) const {
        return with<detail::join_for<join_kind::inner, Matches, Right, On>>::made_of(*this, right, on);
    }

    template <matches Matches = matches::all, class Right, class On>
    [[nodiscard]] constexpr auto left_join(const Right& right, const On& on) const {
        return with<detail::join_for<join_kind::left, Matches, Right, On>>::made_of(*this, right, on);
    }

    template <matches Matches = matches::all, class Right, class On>
    [[nodiscard]] constexpr auto right_join(const Right& right, const On& on) const {
        return with<detail::join_for<join_kind::right, Matches, Right, On>>::made_of(*this, right, on);
    }

    template <matches Matches = matches::all, class Right, class On>
    [[nodiscard]] constexpr auto full_join(const Right& right, const On& on) const {
        return with<detail::join_for<join_kind::full, Matches, Right, On>>::made_of(*this, right, on);
    }

    template <class Right>
    [[nodiscard]] constexpr auto cross_join(const Right& right) const {
        return with<detail::join_for<join_kind::cross, matches::all, Right>>::made_of(*this, right);
    }

    /// Makes the join before it GLOBAL.
    [[nodiscard]] constexpr auto global() const { return with<detail::global_clause>::made_of(*this); }

    /// Array columns, whose names then mean the element, and `as<"element">(array)`.
    template <class First, class... More>
    [[nodiscard]] constexpr auto array_join(const First& first, const More&... more) const {
        return with<array_join_for<join_kind::inner, First, More...>>::made_of(*this, first, more...);
    }

    template <class First, class... More>
    [[nodiscard]] constexpr auto left_array_join(const First& first, const More&... more) const {
        return with<array_join_for<join_kind::left, First, More...>>::made_of(*this, first, more...);
    }

    /// Expressions, `as<"name">(expression)` and `every_column`. A query without `select` is `SELECT *`.
    template <class First, class... More>
    [[nodiscard]] constexpr auto select(const First& first, const More&... more) const {
        return with<detail::over_terms<detail::select_clause<First, More...>, First, More...>>::made_of(*this, first,
                                                                                                        more...);
    }

    [[nodiscard]] constexpr auto distinct() const {
        return with<detail::flag_clause<&select_clauses::distinct>>::made_of(*this);
    }

    /// An operand of `&&` that has a `std::optional` in it applies only when that has a value. So in the other filters.
    template <class Condition>
    [[nodiscard]] constexpr auto where(const Condition& condition) const {
        return with<filter<&select_clauses::where, Condition>>::made_of(*this, condition);
    }

    template <class Condition>
    [[nodiscard]] constexpr auto where_if(bool applies, const Condition& condition) const {
        using clause = detail::over_terms<detail::switched_filter<Condition>, Condition>;
        return with<clause>::made_of(*this, parameter<bool>{applies}, condition);
    }

    template <class Condition>
    [[nodiscard]] constexpr auto prewhere(const Condition& condition) const {
        return with<filter<&select_clauses::prewhere, Condition>>::made_of(*this, condition);
    }

    template <class... Keys>
    [[nodiscard]] constexpr auto group_by(const Keys&... keys) const {
        return with<listing<&select_clauses::group_by, Keys...>>::made_of(*this, keys...);
    }

    /// Each set is a key or a `tuple(keys...)`, which may be empty.
    template <class First, class... More>
    [[nodiscard]] constexpr auto grouping_sets(const First& first, const More&... more) const {
        using clause = detail::over_terms<detail::grouping_sets_clause<First, More...>, First, More...>;
        return with<clause>::made_of(*this, first, more...);
    }

    [[nodiscard]] constexpr auto with_rollup() const {
        return with<detail::subtotals_clause<detail::grouping::rollup>>::made_of(*this);
    }
    [[nodiscard]] constexpr auto with_cube() const {
        return with<detail::subtotals_clause<detail::grouping::cube>>::made_of(*this);
    }
    [[nodiscard]] constexpr auto with_totals() const {
        return with<detail::flag_clause<&select_clauses::with_totals>>::made_of(*this);
    }

    template <class Condition>
    [[nodiscard]] constexpr auto having(const Condition& condition) const {
        return with<filter<&select_clauses::having, Condition>>::made_of(*this, condition);
    }

    /// Filters on window functions.
    template <class Condition>
    [[nodiscard]] constexpr auto qualify(const Condition& condition) const {
        return with<filter<&select_clauses::qualify, Condition>>::made_of(*this, condition);
    }

    /// Expressions, and what `dsl/sorting.hpp` makes of them.
    template <class... Keys>
    [[nodiscard]] constexpr auto order_by(const Keys&... keys) const {
        return with<listing<&select_clauses::order_by, Keys...>>::made_of(*this, keys...);
    }

    /// Only the rows that sort after the cursor: a value for each key of `order_by`, as a pair or a tuple if there are
    /// several. An empty `std::optional` gives the first page.
    template <class Cursor>
    [[nodiscard]] constexpr auto after(const Cursor& cursor) const {
        const auto values = detail::cursor_or_omitted(cursor);
        return with<detail::cursor_clause<std::remove_const_t<decltype(values)>>>::made_of(*this, values);
    }

    template <class First, class Second, class... More>
    [[nodiscard]] constexpr auto after(const First& first, const Second& second, const More&... more) const {
        using detail::lifted_cursor;
        return after(fn<"tuple">(lifted_cursor(first), lifted_cursor(second), lifted_cursor(more)...));
    }

    /// At most `count` rows for each value of the keys.
    template <class Count, class First, class... More>
    [[nodiscard]] constexpr auto limit_by(const Count& count, const First& first, const More&... more) const {
        using clause = detail::count_for<&select_clauses::limit_by_count, Count, First, More...>;
        return with<clause>::made_of(*this, detail::lifted_count(count), first, more...);
    }

    /// An empty `std::optional` leaves the clause out, here and in `offset` and `limit_by`.
    template <class Count>
    [[nodiscard]] constexpr auto limit(const Count& count) const {
        return with<detail::count_for<&select_clauses::limit, Count>>::made_of(*this, detail::lifted_count(count));
    }

    template <class Count>
    [[nodiscard]] constexpr auto offset(const Count& count) const {
        return with<detail::count_for<&select_clauses::offset, Count>>::made_of(*this, detail::lifted_count(count));
    }

    /// The LIMIT also keeps the rows that sort beside its last.
    [[nodiscard]] constexpr auto with_ties() const {
        return with<detail::flag_clause<&select_clauses::with_ties>>::made_of(*this);
    }

    template <fixed_string... Names, detail::literal_value... Values>
    [[nodiscard]] constexpr auto settings(const setting_value<Names, Values>&... /*given*/) const {
        return with<listing<&select_clauses::settings, setting_value<Names, Values>...>>::made_of(*this);
    }

    static constexpr detail::node_id lower_query(detail::workspace& w) {
        detail::select_draft s{w, Source::lower_source(w)};
        (Clauses::lower_into(w, s), ...);
        return s.finish();
    }

    static constexpr void build(detail::workspace& w) {
        w.written.head.root = lower_query(w);
        w.bind();
    }
};

inline namespace words {

/// Selects from the result of a query: `subquery(q)`, or with an alias, `subquery<"s">(q)`.
template <fixed_string Alias = "", static_query Query>
constexpr auto subquery(const Query& inner) {
    using source = detail::subquery_source<Query, Alias>;
    return select_query<source>{source{inner}};
}

/// `WITH name AS (query) SELECT * FROM name`, to be used as often as needed, also under another alias.
template <fixed_string Name, fixed_string Alias = Name, static_query Query>
constexpr auto cte(const Query& inner) {
    using source = detail::subquery_source<Query, Alias, Name>;
    return select_query<source>{source{inner}};
}

}  // namespace words

namespace detail {

template <const auto& Source, fixed_string Alias>
constexpr auto selecting_from() {
    if constexpr (static_query<decltype(Source)>)
        return subquery<Alias>(Source);
    else
        return select_query<relation_source<Source, Alias>>{};
}

}  // namespace detail

inline namespace words {

/// `SELECT * FROM` a table, a view or a query, each a `constexpr` variable with static storage.
template <const auto& Source, fixed_string Alias = "">
inline constexpr auto from = detail::selecting_from<Source, Alias>();

}  // namespace words
}  // namespace pushdown
