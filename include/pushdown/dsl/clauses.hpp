#pragma once

#include "pushdown/dsl/expression.hpp"
#include "pushdown/dsl/select_draft.hpp"

/// The clauses of a typed SELECT. Each one's `lower_into` adds it to the draft.
namespace pushdown {

template <fixed_string Name, detail::literal_value Value>
struct setting_value : detail::leaf {
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<literal<Value>>(w,
                                                  {.kind = detail::expr_kind::binding, .name = detail::text_of<Name>});
    }
};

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

inline namespace words {

/// An entry of a SETTINGS clause: `setting<"final", 1>`.
template <fixed_string Name, detail::literal_value Value>
inline constexpr setting_value<Name, Value> setting{};

/// The `*` of a SELECT list that has more: `select(every_column.except(col<"url">), as<"week">(...))`.
inline constexpr star_term<> every_column{};

}  // namespace words

namespace detail {

template <bool select_clauses::* Member>
struct flag_clause : leaf {
    static constexpr void lower_into(workspace& /*w*/, select_draft& s) { s.clauses().*Member = true; }
};

template <class... Items>
struct select_clause : tree<Items...> {
    using width = columns_listed<sizeof...(Items)>;
    using tree<Items...>::tree;
    static constexpr void lower_into(workspace& w, select_draft& s) {
        w.written.graph.reserve(sizeof...(Items) + 8, 0);
        const named_column outputs[] = {{.name = Items::label::lower.name, .value = Items::lower(w)}...};
        s.select({outputs, sizeof...(Items)});
    }
};

template <select_draft::clause Member, class Condition>
struct filter_clause : tree<Condition> {
    using tree<Condition>::tree;
    static constexpr void lower_into(workspace& w, select_draft& s) { s.filter(Member, Condition::lower(w)); }
};

/// That of `where_if`.
template <class Condition>
struct switched_filter : tree<parameter<bool>, Condition> {
    using tree<parameter<bool>, Condition>::tree;
    static constexpr void lower_into(workspace& w, select_draft& s) {
        const expr_id flag = parameter<bool>::lower(w);
        s.filter_if(flag, Condition::lower(w));
    }
};

template <select_draft::clause Member, class... Items>
struct list_clause : tree<Items...> {
    using tree<Items...>::tree;
    static constexpr void lower_into([[maybe_unused]] workspace& w, [[maybe_unused]] select_draft& s) {
        (s.append(Member, Items::lower(w)), ...);
    }
};

template <class... Sets>
struct grouping_sets_clause : tree<Sets...> {
    using tree<Sets...>::tree;
    static constexpr void lower_into(workspace& w, select_draft& s) { (s.grouping_set(Sets::lower(w)), ...); }
};

template <grouping Kind>
struct subtotals_clause : leaf {
    static constexpr void lower_into(workspace& /*w*/, select_draft& s) { s.subtotals(Kind); }
};

/// A cursor as an expression. ClickHouse 25.8 and older may read a float's text as its neighbour, and a page would then
/// repeat or skip rows, so a float goes as its bits.
template <class T>
constexpr auto lifted_cursor(const T& given) {
    if constexpr (std::same_as<T, double>) {
        return fn<"reinterpretAsFloat64">(__builtin_bit_cast(std::uint64_t, given));
    } else if constexpr (std::same_as<T, float>) {
        return fn<"reinterpretAsFloat32">(__builtin_bit_cast(std::uint32_t, given));
    } else if constexpr (optional_like<T>) {
        return lifted(given ? std::optional{lifted_cursor(*given)} : std::nullopt);
    } else if constexpr (tuple_like<T>) {
        return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            return fn<"tuple">(lifted_cursor(get<Index>(given))...);
        }(std::make_index_sequence<std::tuple_size_v<T>>{});
    } else {
        return lifted(given);
    }
}

/// The same, but an empty `std::optional` stands for the first page.
template <class T>
constexpr auto cursor_or_omitted(const T& given) {
    if constexpr (optional_like<T>)
        return lifted_or_omitted(given ? std::optional{lifted_cursor(*given)} : std::nullopt);
    else
        return lifted_cursor(given);
}

template <class Cursor>
struct cursor_clause : tree<Cursor> {
    using tree<Cursor>::tree;
    static constexpr void lower_into(workspace& w, select_draft& s) { s.after(Cursor::lower(w)); }
};

/// The `Keys` are those of LIMIT BY.
template <select_draft::clause Member, class Count, class... Keys>
struct count_clause : tree<Count, Keys...> {
    using tree<Count, Keys...>::tree;
    static constexpr void lower_into(workspace& w, select_draft& s) {
        s.count(Member, Count::lower(w));
        (s.append(&select_clauses::limit_by, Keys::lower(w)), ...);
    }
};

template <class T>
concept whole_number = std::integral<T> && !std::same_as<T, bool>;

template <class T>
concept row_count =
    expression<T> || static_query<T> || whole_number<T> || (optional_like<T> && whole_number<typename T::value_type>);

/// A count that is omitted if it is an empty optional. The engine takes a negative one from the end, or refuses it.
template <class Count>
constexpr auto lifted_count(const Count& count) {
    bool is_negative = false;
    if constexpr (std::signed_integral<Count>)
        is_negative = count < 0;
    else if constexpr (optional_like<Count>)
        if constexpr (std::signed_integral<typename Count::value_type>) is_negative = count && *count < 0;
    if (is_negative) throw std::out_of_range{"pushdown: a LIMIT or an OFFSET is not negative"};
    return lifted_or_omitted(count);
}

template <bool IsRowCount>
struct count_check : part_check<IsRowCount> {
    static_assert(IsRowCount, "pushdown: LIMIT and OFFSET take an integer, or a std::optional of one");
};

template <select_draft::clause Member, class Count, class... Keys>
using count_for = over_terms<
    typename count_check<row_count<Count>>::template or_refused<count_clause<Member, omissible_t<Count>, Keys...>>,
    Keys...>;

}  // namespace detail
}  // namespace pushdown
