#pragma once

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>
#include <type_traits>

#include "pushdown/dsl/workspace.hpp"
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

    constexpr void for_each_value(const auto& /*visit*/) const {}
};

/// Children without run-time values are all in their types, and are not stored.
struct unstored_children : leaf {
    constexpr unstored_children() = default;
    constexpr explicit unstored_children(const auto&... /*children*/) {}
};

template <class... Children>
struct stored_children {
    static constexpr bool has_values = true;
    using label = column_ref<"">;
    using width = columns_listed<0>;
    boost::hana::basic_tuple<Children...> children{};

    constexpr stored_children() = default;
    constexpr explicit stored_children(const Children&... given) : children{given...} {}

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
    using of = stored_children<Children...>;
};

/// The base of a node with these children.
template <class... Children>
using tree = storage<(Children::has_values || ...)>::template of<Children...>;

/// `Whole`, which has values, of the parts of `earlier` and one more.
template <class Whole, class... Parts>
constexpr Whole extended([[maybe_unused]] const auto& earlier, const auto& added) {
    if constexpr ((Parts::has_values || ...))
        return boost::hana::unpack(earlier.children, [&](const auto&... parts) { return Whole{parts..., added}; });
    else
        return Whole{Parts{}..., added};
}

template <class... Children>
constexpr expr_id lower_over(workspace& w, const expr& head) {
    const expr_id operands[] = {Children::lower(w)..., none};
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
