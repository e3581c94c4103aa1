#pragma once

#include <cstdint>
#include <string_view>

#include "pushdown/analysis/indexes/token_filter.hpp"

/// `text`, the inverted index. What it serves depends on how it cuts a text into tokens.
namespace pushdown::detail {

enum class tokenizer : std::uint8_t { words, ngrams, sparse_grams, separators, whole_value, other };

/// Reads `(tokenizer = name ...)`.
constexpr tokenizer tokenizer_in(const text& arguments) {
    constexpr text label = "tokenizer";
    if (!arguments.contains(label)) return tokenizer::other;
    std::string_view name = arguments.from(arguments.find(label) + label.size).view();
    while (!name.empty() && (name[0] <= ' ' || name[0] == '=' || name[0] == '\'')) name.remove_prefix(1);
    constexpr std::string_view known[] = {"splitByNonAlpha", "ngrams", "sparseGrams", "splitByString", "array"};
    int place = 0;
    while (place < static_cast<int>(tokenizer::other) && !name.starts_with(known[place])) ++place;
    return static_cast<tokenizer>(place);
}

class text_index {
public:
    constexpr explicit text_index(const indexed_terms& index)
        : index_{index}, graph_{index.graph}, tokens_{tokenizer_in(index.arguments)} {}

    constexpr skip_use operator()(expr_id atom) const {
        const op role = graph_[atom].role;
        if (const comparison c = comparison_in(graph_, atom)) {
            if (index_.has_map_of(c.subject) && c.role != op::equals && c.role != op::not_equals)
                return skip_use::perhaps(index_doubt::map_element);
            return is_blank(c.constant) ? skip_use{} : by_equality(index_, c);
        }
        if (is_membership(role)) {
            const expr_id subject = graph_.operand(atom, 0);
            return graph_[subject].role == op::tuple ? skip_use::served(index_.has_member_of(subject))
                                                     : look_up(index_, subject, graph_.operand(atom, 1));
        }
        if (role == op::not_empty && index_.has_map_of(graph_.operand(atom, 0)))
            return skip_use::perhaps(index_doubt::map_element);
        if (finds_in_container(index_, atom)) return in_container(atom);
        return searches_indexed_text(index_, atom) ? search(atom) : skip_use{};
    }

private:
    static constexpr skip_use by_tokenizer = skip_use::perhaps(index_doubt::tokenizer);

    constexpr bool is_blank(expr_id id) const {
        const expr& e = graph_[id];
        return (e.is_string_literal() && e.name.empty()) || (e.role == op::array && e.operands.count == 0);
    }

    constexpr skip_use in_container(expr_id atom) const {
        const op role = graph_[atom].role;
        if (is_blank(graph_.operand(atom, 1))) return {};
        if (role != op::has_any && role != op::has_all) return skip_use::served();
        return skip_use::served(!graph_[graph_.operand(atom, 0)].is_constant() &&
                                index_.active.does(behaviours::array_tests_reach_text_index));
    }

    constexpr skip_use search(expr_id atom) const {
        switch (graph_[atom].role) {
        case op::has_token: return one_token(atom);
        case op::has_tokens: return skip_use::served();
        case op::has_phrase:
            return tokens_ == tokenizer::whole_value ? by_tokenizer
                                                     : skip_use::served(tokens_ != tokenizer::sparse_grams);
        case op::like:
        case op::not_like:
        case op::starts_with:
        case op::ends_with:
            return tokens_ == tokenizer::separators || tokens_ == tokenizer::whole_value
                       ? by_tokenizer
                       : skip_use{answer::yes, answer::unknown, index_doubt::pattern};
        case op::has_token_in_any_case:
        case op::not_ilike:
        case op::position: return {};
        default: return skip_use::perhaps(index_doubt::search);
        }
    }

    /// `hasToken` cuts at what is no letter or digit, so only an index that does the same may answer it.
    constexpr skip_use one_token(expr_id atom) const {
        const bool is_preprocessed = index_.arguments.contains("preprocessor");
        if (tokens_ == tokenizer::words)
            return is_preprocessed && graph_[atom].result.nullable ? by_tokenizer : skip_use::served();
        return skip_use::served(index_.active.does(behaviours::token_reaches_any_text_index));
    }

    const indexed_terms& index_;
    const plan_view& graph_;
    tokenizer tokens_;
};

}  // namespace pushdown::detail
