#pragma once

#include <utility>

#include "pushdown/dsl/tree.hpp"

/// What a parameter cannot say, such as a direction or the absence of a LIMIT, is a choice between two texts. A query
/// then has one variant for each combination of its choices, and its values say which of them is sent.
namespace pushdown::detail {

inline constexpr int most_choices = 4;

/// A variant is a number with one bit for each choice, in the order in which `lower` meets them.
struct choice {
    static constexpr bool has_values = true;
    static constexpr int choice_count = 1;
    using held = choice;
    bool is_taken = false;

    constexpr void for_each_value(const auto& /*visit*/) const {}
    constexpr unsigned variant() const { return is_taken ? 1 : 0; }
};

/// A term that may be left out, and then lowers to `no_expr`. Variant 0, which the checks see, has it.
template <class Term>
struct omissible : tree<choice, Term> {
    using tree<choice, Term>::tree;
    static constexpr expr_id lower(workspace& w) {
        const bool is_omitted = w.take_choice();
        const expr_id term = Term::lower(w);  // so that the later parameters keep their names
        return is_omitted ? no_expr : term;
    }
};

template <class Query, unsigned Variant>
struct chosen_form : Query {
    static constexpr void build(workspace& w) {
        w.choices = Variant;
        Query::build(w);
    }
};

/// The recipe of one variant.
template <class Query, unsigned Variant>
using variant_of = std::conditional_t<Variant == 0, Query, chosen_form<Query, Variant>>;

template <int Choices>
struct variant_numbers {
    static_assert(Choices <= most_choices,
                  "pushdown: a typed query has at most four of desc_if, optional limits, cursors and bounds of a fill; "
                  "give several keys to one desc_if, or use dynamic::from");
    using type = std::make_integer_sequence<unsigned, Choices <= most_choices ? 1U << Choices : 1>;
};

template <class Query>
using all_variants = variant_numbers<Query::choice_count>::type;

}  // namespace pushdown::detail
