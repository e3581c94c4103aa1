#pragma once

#include <initializer_list>
#include <type_traits>

#include "pushdown/dsl/sentence.hpp"
#include "pushdown/dsl/verdicts.hpp"

namespace pushdown {

/// A verdict for `static_assert`. Testing one that does not hold stops the build with its reason, so it is not for
/// `if` or `||`: take those from `verdicts`. Where the answer is unknown, neither it nor its negation holds.
template <answer Answer, sentence Why>
struct contract {
    constexpr explicit operator bool() const {
        static_assert(detail::upheld < Why, Answer == answer::yes > ::value);
        return true;
    }
    constexpr contract<detail::opposite(Answer), Why> operator!() const { return {}; }
};

namespace detail {

/// The contract for a `constexpr` verdict with static storage.
template <const verdict& Verdict>
using contract_for = contract<Verdict.value(), sentence_from<Verdict.reason().size() + 1>(Verdict.reason())>;

/// What a contract holds for.
struct terms_of_contract {
    const profile* assumed = &default_profile;
    qualified_name table;
};

template <const profile& Profile>
struct profile_option {
    static constexpr void apply(terms_of_contract& to) { to.assumed = &Profile; }
};

template <const auto& Table>
struct table_option {
    static constexpr void apply(terms_of_contract& to) { to.table = relation_of<Table>.id; }
};

template <auto... Options>
inline constexpr terms_of_contract terms_of = [] {
    terms_of_contract made;
    (decltype(Options)::apply(made), ...);
    return made;
}();

template <claim_kind Kind, int Prefix = 1, fixed_string Index = "">
struct claiming {
    static constexpr claim about(const qualified_name& table) { return {Kind, Prefix, text_of<Index>, table}; }
};

template <class Recipe, class Claim, auto... Options>
inline constexpr verdict variant_verdict =
    judge_recipe<Recipe>(Claim::about(terms_of<Options...>.table), *terms_of<Options...>.assumed);

/// A contract holds, or its negation does, only if it does so for every variant.
constexpr verdict verdict_on_all(std::initializer_list<const verdict*> variants) {
    const verdict& first = **variants.begin();
    for (const verdict* other : variants)
        if (other->value() != first.value())
            return because(answer::unknown, "it depends on the direction, limit or cursor: ",
                           (first.is_yes() ? *other : first).reason());
    return first;
}

template <class Query, class Claim, auto... Options>
inline constexpr verdict query_verdict = []<unsigned... Variant>(std::integer_sequence<unsigned, Variant...>) {
    return verdict_on_all({&variant_verdict<variant_of<Query, Variant>, Claim, Options...>...});
}(all_variants<Query>{});
template <class Query, class Claim, auto... Options>
    requires(Query::choice_count == 0)
inline constexpr verdict query_verdict<Query, Claim, Options...> =
    judge_recipe<Query>(Claim::about(terms_of<Options...>.table), *terms_of<Options...>.assumed);

/// From version 14 on, g++ needs a struct behind the alias.
template <class Query, class Claim, auto... Options>
struct contract_on : std::type_identity<contract_for<query_verdict<Query, Claim, Options...>>> {};

template <class Query, class Claim, auto... Options>
using query_contract = typename contract_on<std::remove_cvref_t<Query>, Claim, Options...>::type;

template <const auto& View, fixed_string Column, auto... Options>
inline constexpr verdict exposure_verdict =
    judge_key_exposure(relation_of<View>, text_of<Column>, terms_of<Options...>.table,
                       data_for(relation_of<View>, *terms_of<Options...>.assumed));

template <const auto& View, fixed_string Column, fixed_string Original, auto... Options>
inline constexpr verdict rename_verdict =
    judge_rename(relation_of<View>, text_of<Column>, terms_of<Options...>.table, text_of<Original>);

template <const auto& Table>
inline constexpr verdict versions_verdict = judge_versions(relation_of<Table>);

template <class T>
concept contract_option = requires(terms_of_contract& terms) { T::apply(terms); };

}  // namespace detail

inline namespace words {

/// Options of a contract: the profile that it holds for, and the one table that it is about.
template <const profile& Profile>
inline constexpr detail::profile_option<Profile> with{};
template <const auto& Table>
inline constexpr detail::table_option<Table> on{};

// Each asserts what its namesake in `verdicts` says.

template <static_query Query, detail::contract_option auto... Options>
constexpr auto prunes_partitions() {
    return detail::query_contract<Query, detail::claiming<detail::claim_kind::prunes_partitions>, Options...>{};
}

template <static_query Query, detail::contract_option auto... Options>
constexpr auto uses_primary_key() {
    return detail::query_contract<Query, detail::claiming<detail::claim_kind::uses_primary_key>, Options...>{};
}

template <int Length, static_query Query, detail::contract_option auto... Options>
    requires(Length >= 1)
constexpr auto uses_key_prefix() {
    return detail::query_contract<Query, detail::claiming<detail::claim_kind::uses_key_prefix, Length>, Options...>{};
}

template <static_query Query, detail::contract_option auto... Options>
constexpr auto uses_skip_index() {
    return detail::query_contract<Query, detail::claiming<detail::claim_kind::uses_skip_index>, Options...>{};
}

template <fixed_string Index, static_query Query, detail::contract_option auto... Options>
constexpr auto uses_skip_index() {
    return detail::query_contract<Query, detail::claiming<detail::claim_kind::uses_skip_index, 1, Index>, Options...>{};
}

template <static_query Query, detail::contract_option auto... Options>
constexpr auto moves_to_prewhere() {
    return detail::query_contract<Query, detail::claiming<detail::claim_kind::moves_to_prewhere>, Options...>{};
}

template <static_query Query, detail::contract_option auto... Options>
constexpr auto final_once() {
    return detail::query_contract<Query, detail::claiming<detail::claim_kind::final_once>, Options...>{};
}

template <static_query Query, detail::contract_option auto... Options>
constexpr auto no_wrong_rows() {
    return detail::query_contract<Query, detail::claiming<detail::claim_kind::no_wrong_rows>, Options...>{};
}

// The same of a query at hand, whose values are not looked at. C++20 does not allow this form for a reference.

template <detail::contract_option auto... Options, static_query Query>
constexpr auto prunes_partitions(const Query& /*query*/) {
    return prunes_partitions<Query, Options...>();
}

template <detail::contract_option auto... Options, static_query Query>
constexpr auto uses_primary_key(const Query& /*query*/) {
    return uses_primary_key<Query, Options...>();
}

template <int Length, detail::contract_option auto... Options, static_query Query>
constexpr auto uses_key_prefix(const Query& /*query*/) {
    return uses_key_prefix<Length, Query, Options...>();
}

template <detail::contract_option auto... Options, static_query Query>
constexpr auto uses_skip_index(const Query& /*query*/) {
    return uses_skip_index<Query, Options...>();
}

template <fixed_string Index, detail::contract_option auto... Options, static_query Query>
constexpr auto uses_skip_index(const Query& /*query*/) {
    return uses_skip_index<Index, Query, Options...>();
}

template <detail::contract_option auto... Options, static_query Query>
constexpr auto moves_to_prewhere(const Query& /*query*/) {
    return moves_to_prewhere<Query, Options...>();
}

template <detail::contract_option auto... Options, static_query Query>
constexpr auto final_once(const Query& /*query*/) {
    return final_once<Query, Options...>();
}

template <detail::contract_option auto... Options, static_query Query>
constexpr auto no_wrong_rows(const Query& /*query*/) {
    return no_wrong_rows<Query, Options...>();
}

// Of a view or a table.

template <const auto& View, fixed_string Column, detail::contract_option auto... Options>
constexpr auto exposes_key() {
    return detail::contract_for<detail::exposure_verdict<View, Column, Options...>>{};
}

template <const auto& View, fixed_string Column, fixed_string Original, detail::contract_option auto... Options>
constexpr auto is_rename_of() {
    return detail::contract_for<detail::rename_verdict<View, Column, Original, Options...>>{};
}

template <const auto& Table>
constexpr auto versions_share_partition() {
    return detail::contract_for<detail::versions_verdict<Table>>{};
}

}  // namespace words
}  // namespace pushdown
