#pragma once

#include "pushdown/analysis/key_condition.hpp"
#include "pushdown/plan/index_definition.hpp"

namespace pushdown::detail {

/// What a skip index makes of a condition. Unlike a key, it shows as soon as one atom suits it, even below an OR.
struct skip_use {
    answer reaches = answer::no;
    answer excludes = answer::no;

    constexpr void and_with(const skip_use& other) {
        *this = {either(reaches, other.reaches), either(excludes, other.excludes)};
    }
    constexpr void or_with(const skip_use& other) {
        *this = {either(reaches, other.reaches), both(excludes, other.excludes)};
    }
    constexpr skip_use at_most(answer certain) const { return {both(reaches, certain), both(excludes, certain)}; }
};

/// The expressions of a skip index, with an ALIAS column as what it stands for.
constexpr list<expr_id> indexed_by(const relation& table, const index_definition& index) {
    list<expr_id> parts;
    for (const expr_id id : table.body.operands(index.key)) {
        const expr& e = table.body.exprs[id];
        const bool is_alias =
            e.kind == expr_kind::column && e.index != none && columns_of(table)[e.index].kind == column_kind::alias;
        parts.push(is_alias ? unwrapped(table.body, columns_of(table)[e.index].value) : id);
    }
    return parts;
}

class skip_index_analysis {
public:
    constexpr skip_index_analysis(const plan_view& graph, const relation& table, const index_definition& index,
                                  const settings& active)
        : graph_{graph},
          table_{table.body},
          indexed_{indexed_by(table, index)},
          kind_{index.kind},
          arguments_{index.arguments},
          active_{active} {}

    constexpr skip_use operator()(expr_id condition) const {
        const skip_use use =
            judge_atoms(graph_, condition, false, [this](expr_id id, bool negated) { return atom(id, negated); });
        if (use.reaches != answer::no && use.excludes == answer::no && !is_shown_in_vain(condition)) return {};
        bool may_be_lost = hangs_on_constant(graph_, condition) || negates_constant(condition);
        for (const expr_id part : indexed_) may_be_lost = may_be_lost || has_alias(table_, part);
        return use.at_most(may_be_lost ? answer::unknown : answer::yes);
    }

private:
    static constexpr skip_use doubtful{answer::unknown, answer::unknown};
    static constexpr skip_use used(bool excludes) { return {answer::yes, answer_of(excludes)}; }

    /// Whether this version consults the index for a condition by which it cannot exclude anything.
    constexpr bool is_shown_in_vain(expr_id condition) const {
        const op role = graph_[condition].role;
        if (role == op::or_ || (role == op::not_ && graph_[graph_.operand(condition, 0)].role == op::and_))
            return active_.does(kind_ == index_kind::set ? behaviours::or_reaches_set_index
                                                         : behaviours::or_reaches_skip_index);
        return kind_ != index_kind::bloom_filter || active_.does(behaviours::inequality_reaches_bloom_filter);
    }

    /// Whether folding has left its mark below a NOT. Most kinds of index give up on `NOT (0 OR x != 1)`.
    constexpr bool negates_constant(expr_id condition) const {
        return any_term(graph_, condition, has::column, [this](expr_id id) {
            if (graph_[id].role != op::not_) return false;
            const expr& negated = graph_[graph_.operand(id, 0)];
            return negated.role == op::or_ && negated.operands.count == 1;
        });
    }

    constexpr bool is_indexed(expr_id id) const {
        return place_among(graph_, unwrapped(graph_, id), table_, indexed_) != none;
    }

    /// Whether the index is on this function of the term, as in `mapKeys(map)`.
    constexpr bool indexes_part_of(expr_id map, op part) const {
        for (const expr_id id : indexed_)
            if (table_[id].role == part && same(graph_, map, table_, table_.operand(id, 0))) return true;
        return false;
    }

    /// Whether the condition reads a subcolumn that is not itself indexed.
    constexpr bool takes_part(expr_id id) const {
        return any_term(graph_, id, has::column, [this](expr_id term) {
            return graph_.exprs[term].kind == expr_kind::member && !is_indexed(term);
        });
    }

    /// Whether the index may serve the atom in a way that the model does not know: by a test that nobody has described,
    /// or through a container that such a function makes.
    constexpr bool may_be_served(expr_id atom) const {
        return graph_[atom].uses(has::unknown_function) || any_term(graph_, atom, has::column, [&](expr_id id) {
                   const type& t = graph_[id].result;
                   return is_undescribed_call(graph_[id]) &&
                          (id == atom || (!t.is_number() && !t.is_string() && !t.is_temporal() && !is_indexed(id)));
               });
    }

    constexpr bool shares_a_column(expr_id id) const {
        return !all_columns(graph_, id, [this](const expr& used_column) {
            for (const expr_id part : indexed_)
                if (!all_columns(table_, part, [&](const expr& own) { return own.index != used_column.index; }))
                    return false;
            return true;
        });
    }

    constexpr skip_use atom(expr_id id, bool negated) const {
        if (!shares_a_column(id)) return {};
        if (kind_ == index_kind::minmax) {
            const key_use use = key_analysis{graph_, table_, indexed_, key_kind::ranges, active_}.atom(id, negated);
            return {use.reaches, use.excludes};
        }
        if (graph_[id].uses(has::subquery) && is_membership(graph_[id].role) &&
            !active_.use_index_for_in_with_subqueries)
            return {};
        if (kind_ == index_kind::set)
            return built_from(graph_, id, table_, indexed_) && !takes_part(id) ? used(true) : skip_use{};
        const bool by_words =
            kind_ == index_kind::tokenbf_v1 || kind_ == index_kind::ngrambf_v1 || kind_ == index_kind::text;
        if ((!by_words && kind_ != index_kind::bloom_filter) || may_be_served(id)) return doubtful;
        const op role = graph_[id].role;
        const skip_use use =
            by_words && !is_membership(role) && !comparison_in(graph_, id) ? searched(id) : hashed(id, by_words);
        const bool negative =
            role == op::not_equals || role == op::not_in || role == op::global_not_in || role == op::not_like;
        // The engine pushes NOT into these operators, and a text index knows no negative ones.
        if (kind_ == index_kind::text && negative != negated && inverse(role) != op::other)
            return use.reaches == answer::unknown ? use : skip_use{};
        return negative != negated ? skip_use{use.reaches} : use;
    }

    /// Whether the term is an element of a map whose keys or values are indexed.
    constexpr bool is_indexed_element(expr_id subject) const {
        return graph_[subject].role == op::element && graph_[graph_.operand(subject, 1)].is_constant() &&
               (indexes_part_of(graph_.operand(subject, 0), op::map_keys) ||
                indexes_part_of(graph_.operand(subject, 0), op::map_values));
    }

    /// An element of a map is found through an index on its keys or values, unless a missing key would match too.
    constexpr skip_use looked_up(expr_id subject, expr_id constant) const {
        if (is_indexed(subject)) return used(true);
        const bool listed = graph_[constant].role == op::tuple;
        if (graph_[subject].role == op::if_null && is_indexed(graph_.operand(subject, 0))) return doubtful;
        if (!is_indexed_element(subject) || (listed && kind_ != index_kind::bloom_filter && kind_ != index_kind::text))
            return {};
        for (const expr_id id : listed ? graph_.operands(constant) : range_of<expr_id>{&constant, 1}) {
            if (graph_[id].kind != expr_kind::literal) return doubtful;
            if (graph_[id].name.empty() && graph_[id].integer == 0)
                return graph_[id].is_string_literal() ? skip_use{} : doubtful;
        }
        return used(true);
    }

    /// `indexOf(a, x) > 0` and `indexOf(a, x) = 1` say that a has x.
    constexpr skip_use by_position(const comparison& c) const {
        const value place = constant_of(graph_, c);
        if (place.kind != value_kind::integer) return doubtful;
        const bool needs_element = !satisfies(c.role, place.integer > 0 ? -1 : place.integer < 0 ? 1 : 0);
        return needs_element && c.role != op::not_equals ? used(true) : skip_use{};
    }

    constexpr skip_use compared(const comparison& c, bool by_words) const {
        if (graph_[c.subject].role == op::index_of && is_indexed(graph_.operand(c.subject, 0)))
            return by_words ? skip_use{} : by_position(c);
        if (kind_ == index_kind::text && is_indexed_element(c.subject) && c.role != op::equals &&
            c.role != op::not_equals)
            return doubtful;
        if (kind_ == index_kind::text && is_blank(c.constant)) return {};
        if ((c.role != op::equals && c.role != op::not_equals) || graph_[c.subject].result.is_array()) return {};
        if (graph_[c.subject].result.base == types::float32.base &&
            graph_[c.constant].result.base == types::float64.base)
            return looked_up(c.subject, c.constant).at_most(answer::unknown);  // unless a Float32 holds the constant
        return outside_type(graph_[c.subject].result, op::equals, constant_of(graph_, c))
                   ? skip_use{}
                   : looked_up(c.subject, c.constant);
    }

    /// Tests for whole values, which all the Bloom filters share.
    constexpr skip_use hashed(expr_id id, bool by_words) const {
        const expr& e = graph_[id];
        if (const comparison c = comparison_in(graph_, id)) return compared(c, by_words);
        if (!is_membership(e.role)) return in_collection(id);
        if (by_words && e.uses(has::global_set) && kind_ != index_kind::text) return {};
        const expr_id subject = graph_.operand(id, 0);
        if (graph_[subject].role != op::tuple) return looked_up(subject, graph_.operand(id, 1));
        for (const expr_id member : graph_.operands(subject))
            if (is_indexed(member)) return by_words && kind_ != index_kind::text ? doubtful : used(true);
        return {};
    }

    constexpr skip_use in_collection(expr_id id) const {
        const expr& e = graph_[id];
        if (e.operands.count != 2) return {};
        const expr_id first = graph_.operand(id, 0);
        const expr_id second = graph_.operand(id, 1);
        if (e.role == op::array_exists && graph_[first].kind == expr_kind::lambda && is_indexed(second)) {
            const comparison c = comparison_in(graph_, graph_.operand(first, graph_[first].operands.count - 1));
            return c.role == op::equals && graph_[c.subject].kind == expr_kind::variable ? used(true) : skip_use{};
        }
        if ((e.role == op::has || e.role == op::has_any) && graph_[first].is_constant())
            return is_indexed(second) && (kind_ != index_kind::text || e.role == op::has) ? used(true) : skip_use{};
        if (!graph_[second].is_constant()) return {};
        const bool in_array =
            (e.role == op::has || e.role == op::has_any || e.role == op::has_all) && is_indexed(first);
        const bool in_keys = (e.role == op::has || e.role == op::has_key) && indexes_part_of(first, op::map_keys);
        return in_array || in_keys || (e.role == op::has_value && indexes_part_of(first, op::map_values)) ? used(true)
                                                                                                          : skip_use{};
    }

    /// Searches within a text, by its words or its n-grams.
    constexpr skip_use searched(expr_id id) const {
        const expr& e = graph_[id];
        if (kind_ == index_kind::text && e.role == op::not_empty && is_indexed_element(graph_.operand(id, 0)))
            return doubtful;
        if (e.operands.count != 2) return {};
        if (const skip_use whole = in_collection(id); whole.reaches != answer::no)
            return kind_ == index_kind::text && is_blank(graph_.operand(id, 1)) ? skip_use{} : whole;
        const expr_id subject = graph_.operand(id, 0);
        const expr& needle = graph_[graph_.operand(id, 1)];
        if (e.role == op::has_key_like && indexes_part_of(subject, op::map_keys)) return doubtful;
        if (e.role == op::has_token_in_any_case)
            return kind_ != index_kind::text && indexes_part_of(subject, op::lower) ? used(true) : skip_use{};
        if (!is_indexed(subject) && !is_indexed_element(subject)) return {};
        return needle.is_constant() ? searched_for(e, needle) : skip_use{};
    }

    constexpr skip_use searched_for(const expr& e, const expr& needle) const {
        if (e.role == op::has_token)
            return {answer::yes, kind_ == index_kind::ngrambf_v1 ? finds(needle, false, false, false) : answer::yes};
        if (e.role == op::has_tokens) return kind_ == index_kind::text ? used(true) : skip_use{};
        if (e.role == op::like || e.role == op::not_like) return {answer::yes, finds(needle, true, false, false)};
        if (e.role == op::starts_with || e.role == op::ends_with)
            return {answer::yes, finds(needle, false, e.role != op::starts_with, e.role == op::starts_with)};
        if (e.role == op::has_any_substring && kind_ != index_kind::text) return {answer::yes, answer::unknown};
        if (kind_ == index_kind::text) return e.role == op::not_ilike || e.role == op::position ? skip_use{} : doubtful;
        if (e.role != op::match) return {};
        const answer shown = needle.is_string_literal() ? has_required_text(needle.name) : answer::unknown;
        return {shown, both(shown, answer::unknown)};
    }

    constexpr bool is_blank(expr_id id) const {
        const expr& e = graph_[id];
        return (e.is_string_literal() && e.name.empty()) || (e.role == op::array && e.operands.count == 0);
    }

    /// Whether the needle holds a whole word or n-gram, without which the filter rules nothing out.
    constexpr answer finds(const expr& needle, bool has_wildcards, bool open_start, bool open_end) const {
        if (!needle.is_string_literal() || kind_ == index_kind::text) return answer::unknown;
        if (kind_ == index_kind::tokenbf_v1)
            return answer_of(has_whole_token(needle.name, has_wildcards, open_start, open_end));
        const int size =
            arguments_.size > 2 && is_digit(arguments_[1]) && !is_digit(arguments_[2]) ? arguments_[1] - '0' : 0;
        return size == 0 ? answer::unknown : answer_of(longest_run(needle.name, has_wildcards) >= size);
    }

    const plan_view& graph_;
    const plan_view& table_;
    list<expr_id> indexed_;
    index_kind kind_;
    text arguments_;
    const settings& active_;
};

}  // namespace pushdown::detail
