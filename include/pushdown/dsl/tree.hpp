#pragma once

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>
#include <type_traits>
#include <utility>

#include "pushdown/parse/workspace.hpp"
#include "pushdown/support/fixed_string.hpp"

/// What typed trees are made of. All that the analyses need is in a tree's type, so a contract holds whatever values it
/// carries. Each node's `lower` writes it down just as the parser would, and one binder then checks names and types for
/// both.
namespace pushdown {

template <fixed_string Name>
struct column_ref;

namespace detail {

template <int Count>
using columns_listed = std::integral_constant<int, Count>;

/// What a node says of itself is a member type where it can be: for g++ each static member is a symbol, named by the
/// whole tree.
struct leaf {
    static constexpr bool has_values = false;
    using label = column_ref<"">;  ///< Its name in a SELECT list.
    using width = columns_listed<0>;
    using held = leaf;  ///< The base that holds its run-time values. Its type names no column and no function.

    constexpr void for_each_value(const auto& /*visit*/) const {}
};

/// Children without run-time values are all in their types, and are not stored.
struct unstored_children : leaf {
    constexpr unstored_children() = default;
    constexpr explicit unstored_children(const auto&... /*children*/) {}
};

struct whole_storage {};

/// Stores only what each child holds, so trees of one shape share the code that copies, visits and destroys values.
template <class... Held>
struct stored_children {
    static constexpr bool has_values = true;
    using label = column_ref<"">;
    using width = columns_listed<0>;
    using held = stored_children;
    boost::hana::basic_tuple<Held...> children{};

    constexpr stored_children() = default;
    constexpr explicit stored_children(const Held&... given) : children{given...} {}
    constexpr stored_children(whole_storage /*tag*/, stored_children&& whole) : stored_children{std::move(whole)} {}

    /// In the order in which `lower` meets them.
    constexpr void for_each_value(const auto& visit) const {
        boost::hana::unpack(children, [&](const auto&... child) { (child.for_each_value(visit), ...); });
    }
};

/// Unlike `std::conditional_t`, it instantiates nothing for each node of a tree.
template <bool HasValues>
struct storage {
    template <class...>
    using of = unstored_children;
};
template <>
struct storage<true> {
    template <class... Children>
    using of = stored_children<typename Children::held...>;
};

/// The base of a node with these children.
template <class... Children>
using tree = storage<(Children::has_values || ...)>::template of<Children...>;

/// What a node holds, whose children hold `Earlier`, once it gets one more. It goes after a `whole_storage` tag.
template <class Added, class... Earlier>
constexpr auto extended([[maybe_unused]] const typename tree<Earlier...>::held& earlier, const Added& added) {
    using whole = stored_children<Earlier..., Added>;
    if constexpr ((Earlier::has_values || ...))
        return boost::hana::unpack(earlier.children, [&](const Earlier&... parts) { return whole{parts..., added}; });
    else
        return whole{Earlier{}..., added};
}

template <class... Children>
constexpr expr_id lower_over(workspace& w, const expr& head) {
    const expr_id operands[] = {Children::lower(w)..., no_expr};
    return w.written.graph.add(head, range_of<expr_id>{operands, sizeof...(Children)});
}

template <class T>
concept term = requires { T::has_values; };

template <bool AllAreTerms>
struct term_check {
    static_assert(AllAreTerms,
                  "pushdown: a plain C++ value stands where an expression is needed; write col<...> for a column, a "
                  "comparison for a filter, as<...>(value) to select a value, or raw<...>() for SQL text");
    static constexpr bool passed = AllAreTerms;
};

/// Refuses what is no part of a tree, such as a column's name in a string, with a sentence.
template <class... Ts>
concept terms = term_check<(term<Ts> && ...)>::passed;

}  // namespace detail
}  // namespace pushdown
