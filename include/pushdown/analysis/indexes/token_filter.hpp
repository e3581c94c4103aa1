#pragma once

#include "pushdown/analysis/indexes/whole_values.hpp"

/// `tokenbf_v1` and `ngrambf_v1`, which hold the hashes of a text's words or n-grams.
namespace pushdown::detail {

/// The text, or the map's keys or values, in which a call searches for a constant.
constexpr bool searches_indexed_text(const indexed_terms& index, expr_id atom) {
    const plan_view& graph = index.graph;
    if (graph[atom].operands.count != 2) return false;
    const expr_id subject = graph.operand(atom, 0);
    const expr& needle = graph[graph.operand(atom, 1)];
    if (!needle.is_constant() || needle.result == types::null) return false;
    switch (graph[atom].role) {
    case op::has_key_like: return index.has(op::map_keys, subject);
    case op::has_value_like: return index.has(op::map_values, subject);
    case op::has_token_in_any_case: return index.has(op::lower, subject);
    default: return index.has(subject) || index.has_map_of(subject);
    }
}

class token_filter {
public:
    constexpr token_filter(const indexed_terms& index, index_kind kind)
        : index_{index}, graph_{index.graph}, by_ngrams_{kind == index_kind::ngrambf_v1} {}

    constexpr skip_use operator()(expr_id atom) const {
        if (const comparison c = comparison_in(graph_, atom)) return by_equality(index_, c);
        if (is_membership(graph_[atom].role)) return membership(atom);
        if (finds_in_container(index_, atom)) return skip_use::served();
        return searches_indexed_text(index_, atom) ? search(graph_[atom].role, graph_[graph_.operand(atom, 1)])
                                                   : skip_use{};
    }

private:
    constexpr skip_use membership(expr_id atom) const {
        const expr_id subject = graph_.operand(atom, 0);
        const expr_id set = graph_.operand(atom, 1);
        if (graph_[atom].uses(has::global_set)) return {};
        if (graph_[subject].role == op::tuple)
            return index_.has_member_of(subject) ? skip_use::perhaps(index_doubt::search) : skip_use{};
        return graph_[set].role == op::tuple ? skip_use::served(index_.has(subject)) : look_up(index_, subject, set);
    }

    constexpr skip_use search(op role, const expr& needle) const {
        switch (role) {
        case op::has_token_in_any_case: return skip_use::served();
        case op::has_token: return by_ngrams_ ? shown(needle, false, false, false) : skip_use::served();
        case op::has_key_like:
        case op::has_value_like:
            return index_.active.does(behaviours::map_pattern_reaches_index) ? shown(needle, true, false, false)
                                                                             : skip_use::perhaps(index_doubt::search);
        case op::like:
        case op::not_like: return shown(needle, true, false, false);
        case op::starts_with: return shown(needle, false, false, true);
        case op::ends_with: return shown(needle, false, true, false);
        case op::has_any_substring: return {answer::yes, answer::unknown, index_doubt::pattern};
        case op::match:
            return skip_use{answer::yes, answer::unknown, index_doubt::pattern}.at_most(
                needle.is_string_literal() ? has_required_text(needle.name) : answer::unknown);
        default: return {};
        }
    }

    /// The index rules something out only if the needle holds a whole word or n-gram.
    constexpr skip_use shown(const expr& needle, bool has_wildcards, bool open_start, bool open_end) const {
        if (!needle.is_string_literal()) return {answer::yes, answer::unknown, index_doubt::constant_value};
        if (!by_ngrams_)
            return {answer::yes, answer_of(has_whole_token(needle.name, has_wildcards, open_start, open_end))};
        const text& given = index_.arguments;
        if (given.size <= 2 || !is_digit(given[1]) || is_digit(given[2]))
            return {answer::yes, answer::unknown, index_doubt::tokenizer};
        return {answer::yes, answer_of(longest_run(needle.name, has_wildcards) >= given[1] - '0')};
    }

    const indexed_terms& index_;
    const plan_view& graph_;
    bool by_ngrams_;
};

}  // namespace pushdown::detail
