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
    static constexpr int choice_count = 0;
    using label = column_ref<"">;  ///< Its name in a SELECT list.
    using width = columns_listed<0>;
    using held = leaf;  ///< The base that holds its run-time values. Its type names no column and no function.

    constexpr void for_each_value(const auto& /*visit*/) const {}
    static constexpr unsigned variant() { return 0; }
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
    static constexpr int choice_count = (Held::choice_count + ...);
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

    /// See `choice`.
    constexpr unsigned variant() const {
        unsigned bits = 0;
        if constexpr (choice_count > 0) {
            boost::hana::unpack(children, [&bits, seen = 0](const Held&... child) mutable {
                ((bits |= child.variant() << seen, seen += Held::choice_count), ...);
            });
        }
        return bits;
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

/// Makes the node `Whole` of one whose children are `Earlier`, and of the operands of its new last child.
template <class Whole, class Added, class... Earlier>
struct appending {
    static constexpr Whole made_of([[maybe_unused]] const typename tree<Earlier...>::held& earlier,
                                   [[maybe_unused]] const auto&... operands) {
        using added = Added::held;
        if constexpr (Added::has_values)
            return {whole_storage{}, extended<added, typename Earlier::held...>(earlier, added{operands...})};
        else if constexpr (Whole::has_values)
            return {whole_storage{}, extended<added, typename Earlier::held...>(earlier, added{})};
        else
            return {};
    }
};

template <class... Children>
constexpr expr_id lower_over(workspace& w, const expr& head) {
    const expr_id operands[] = {Children::lower(w)..., no_expr};
    return w.written.graph.add(head, range_of<expr_id>{operands, sizeof...(Children)});
}

template <class T>
concept term = requires { T::has_values; };

template <class... Ts>
concept terms = (term<Ts> && ...);

/// Stands in for a part that was refused, so that the sentence about it is the only error.
struct refused_part : leaf {
    static constexpr void lower_into(auto&... /*anything*/) {}
};

/// What a check gives: `or_refused<Part>`.
template <bool Passed>
struct part_check {
    template <class Part>
    using or_refused = std::conditional_t<Passed, Part, refused_part>;
};

template <bool AllAreTerms>
struct term_check : part_check<AllAreTerms> {
    static_assert(AllAreTerms,
                  "pushdown: a plain C++ value stands where an expression is needed; write col<...> for a column, a "
                  "comparison for a filter, as<...>(value) to select a value, or raw<...>() for SQL text");
};

/// `Part`, unless one of its operands is no part of a tree, as a column's name in a string is not.
template <class Part, class... Operands>
using over_terms = term_check<terms<Operands...>>::template or_refused<Part>;

}  // namespace detail
}  // namespace pushdown
