#pragma once

#include "pushdown/functions/evaluate.hpp"
#include "pushdown/functions/types/spelled.hpp"
#include "pushdown/plan/traversal.hpp"

/// Which terms are known to have a value for every row. A rewrite evaluates conditions on rows that they did not meet
/// as written, so all others stay where they are.
///
/// A function's entry lists its safe signatures, between `|`: a letter for each argument, of which the last may be
/// repeated by `*`. The tests run every signature on the extremes of every type.
namespace pushdown::detail {

constexpr bool is_machine_integer(const type& t) { return t.is_integer() && t.bytes <= 8; }
constexpr bool is_machine_number(const type& t) { return is_machine_integer(t) || t.is(type_family::floating); }

/// Date and DateTime, on which arithmetic wraps around. That on the wide ones can overflow.
constexpr bool is_narrow_moment(const type& t) {
    return t.is_temporal() && t.bytes == (t.is(type_family::date) ? 2 : 4);
}

/// A regular expression for an escape in a pattern of LIKE, as the first of some alternatives.
inline constexpr text any_escape = R"(\\.?|)";

class totality {
public:
    constexpr explicit totality(const plan_view& graph) : graph_{graph} {}

    /// Constant operands need no proof: the server computes them while it analyses the written query too.
    constexpr bool operator()(expr_id id) const {
        const expr& e = graph_.exprs[id];
        if (e.kind != expr_kind::call) return e.kind <= expr_kind::column || e.kind == expr_kind::member;
        if (e.callee->kind == function_kind::aggregate) return true;  // computed before any condition on it
        if (!is_total_call(id)) return false;
        for (const expr_id operand : graph_.operands(id))
            if (!graph_.exprs[operand].is_constant() && !(*this)(operand)) return false;
        return true;
    }

private:
    constexpr bool is_total_call(expr_id id) const {
        const expr& e = graph_.exprs[id];
        const range_of<expr_id> arguments = graph_.operands(id);
        if (is_comparison(e.role) || e.role == op::not_distinct) return compare(arguments[0], arguments[1]);
        if (is_membership(e.role)) return is_searchable(arguments[0], id);
        if (e.role == op::convert || e.role == op::cast) return converts(e, arguments);
        if (e.callee->rule == result_rule::branches || e.callee->rule == result_rule::common ||
            e.callee->rule == result_rule::coalesced)
            if (!is_of('q', id) || has_one_constant_value(e, arguments)) return false;
        const text& listed = e.callee->total_for;
        for (int first = 0, last = 0; first < listed.size; first = last + 1) {
            last = listed.find('|', first);
            if (fits(listed.data + first, last - first, arguments)) return true;
        }
        return false;
    }

    /// `if(x, 1, 1)` is a constant column to one part of the engine and not to another, which fails on it.
    constexpr bool has_one_constant_value(const expr& choice, range_of<expr_id> arguments) const {
        const expr_id last = arguments[arguments.size - 1];
        return choice.role == op::if_ && graph_[last].is_constant() &&
               same(graph_, last, arguments[arguments.size - 2]);
    }

    constexpr bool fits(const char* letters, int count, range_of<expr_id> arguments) const {
        const bool repeats = letters[count - 1] == '*';
        if (repeats ? arguments.size < count - 2 : arguments.size != count) return false;
        for (int i = 0; i < arguments.size; ++i)
            if (!is_of(letters[repeats && i > count - 2 ? count - 2 : i], arguments[i], arguments[0])) return false;
        return true;
    }

    /// Capitals stand for constants.
    constexpr bool is_of(char letter, expr_id id, expr_id first = no_expr) const {
        const expr& e = graph_.exprs[id];
        const type& t = e.result;
        switch (letter) {
        case '.': return true;
        case 'p': return has_exact_equality(t) || t.is(type_family::floating);
        case 'q':  // Types that convert into each other without overflow.
            return is_machine_number(t) || is_narrow_moment(t) || t.is(type_family::string) ||
                   t.is(type_family::nothing);
        case 'n': return is_machine_number(t);
        case 'i': return is_machine_integer(t);
        case 's': return t.is(type_family::string);
        case 'f': return t.is(type_family::fixed_string);
        case 'w': return t.is_temporal();
        case 't': return is_narrow_moment(t);
        case 'c': return t.is(type_family::datetime);
        case 'a': return is_machine_integer(t.element()) || t.element().is(type_family::string);
        case 'e':
            return t.is(type_family::string) ? graph_[first].result.element().is(type_family::string)
                                             : is_machine_integer(t) && graph_[first].result.element().is_integer();
        case 'm': return as_map(t).key.bare() == types::string && as_map(t).value == types::string;
        case 'k':
            return as_map(t).key.bare() == types::string &&
                   (as_map(t).value.is(type_family::string) || is_machine_number(as_map(t).value));
        case 'T': return e.is_string_literal() && is_one_token(e.name);
        case 'I': return e.is_constant() && is_machine_integer(t);
        case 'P': return e.is_integer_literal() && e.integer > 0 && e.integer <= INT32_MAX;
        case 'B': return e.is_integer_literal() && e.integer >= 0 && e.integer <= 18;
        case 'S': return e.is_constant() && t.is(type_family::string);
        case 'V': return t.is(type_family::interval) && e.operands.count == 1 && is_of('P', graph_.operand(id, 0));
        case 'U': return e.is_string_literal() && !e.name.ends_with("nanosecond");
        case 'L': return e.is_string_literal() ? !e.name.ends_with("\\") : e.is_constant() && has_no_escapes(id);
        case 'W': return e.is_constant() && e.role == op::array && e.operands.count < 256 && is_of('a', id);
        default: return false;
        }
    }

    constexpr bool converts(const expr& call, range_of<expr_id> arguments) const {
        const type& from = graph_[arguments[0]].result;
        const type& to = call.result;
        for (int i = 1; i < arguments.size; ++i)
            if (!graph_[arguments[i]].is_constant()) return false;
        if (call.callee->total_for.empty() || (from.nullable && !to.nullable) || !is_of('p', arguments[0]))
            return false;
        if (from.bare() == to.bare() || to.is(type_family::string)) return true;
        if (is_machine_integer(from) || is_narrow_moment(from)) return is_machine_number(to) || is_narrow_moment(to);
        return from.is_temporal() && to.is_temporal() && to.bytes <= 4;
    }

    constexpr bool compare(expr_id a, expr_id b) const {
        if (graph_[a].role == op::tuple && graph_[b].role == op::tuple) {
            bool all = graph_[a].operands.count == graph_[b].operands.count;
            for (int i = 0; all && i < graph_[a].operands.count; ++i)
                all = compare(graph_.operand(a, i), graph_.operand(b, i));
            return all;
        }
        return compare(graph_[a].result, graph_[b].result) || reads_as(graph_[a], graph_[b].result) ||
               reads_as(graph_[b], graph_[a].result);
    }

    static constexpr bool compare(const type& a, const type& b) {
        const auto is_plain_number = [](const type& t) { return t.is_integer() || t.is(type_family::floating); };
        if ((is_plain_number(a) && is_plain_number(b)) || (a.is_string() && b.is_string())) return true;
        const auto counts_seconds = [](const type& moment, const type& number) {
            return moment.is(type_family::datetime) && is_narrow_moment(moment) && is_machine_integer(number);
        };
        if (counts_seconds(a, b) || counts_seconds(b, a)) return true;
        if (!has_exact_equality(a)) return false;
        if (!a.is_temporal() || !b.is_temporal()) return a.bare() == b.bare();
        // Nanoseconds end in 2262, before the other wide types do.
        return is_narrow_moment(a) || is_narrow_moment(b) ||
               a.base.starts_with("DateTime64(9") == b.base.starts_with("DateTime64(9");
    }

    /// Whether a literal is sure to be a value of the type.
    static constexpr bool reads_as(const expr& literal, const type& t) {
        if (literal.kind != expr_kind::literal) return false;
        if (literal.result.is(type_family::nothing)) return has_exact_equality(t) || t.is(type_family::floating);
        if (t.is(type_family::decimal)) {
            string_buffer digits;
            return literal.result.is_integer() &&
                   (digits << literal.integer).size() <= digits_of(t).precision - digits_of(t).scale;
        }
        if (!literal.is_string_literal()) return false;
        if (t.is_temporal()) return is_moment(literal.name, t);
        if (t.is(type_family::enumeration)) return is_label(literal.name, t);
        return t.bare() == types::uuid && has_shape(literal.name, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx");
    }

    constexpr bool has_no_escapes(expr_id pattern) const {
        return graph_[pattern].role == op::replace_matches &&
               graph_[graph_.operand(pattern, 1)].name.starts_with(any_escape) &&
               graph_[graph_.operand(pattern, 2)].is_string_literal() && graph_[graph_.operand(pattern, 2)].name == "%";
    }

    static constexpr bool is_one_token(const text& word) {
        for (const char c : word)
            if (!is_digit(c) && (to_lower(c) < 'a' || to_lower(c) > 'z')) return false;
        return !word.empty();
    }

    static constexpr bool is_moment(const text& spelled, const type& t) {
        const bool fits = has_shape(spelled, "0000-00-00") ||
                          (t.is(type_family::datetime) && has_shape(spelled, "0000-00-00 00:00:00")) ||
                          (t.bytes == 8 && has_shape(spelled, "0000-00-00 00:00:00.000"));
        const auto within = [&](int at, std::string_view least, std::string_view most) {
            const std::string_view field = spelled.view().substr(at, least.size());
            return field >= least && field <= most;
        };
        return fits && within(0, "1900", "2261") && within(5, "01", "12") && within(8, "01", "31") &&
               (spelled.size == 10 || (within(11, "00", "23") && within(14, "00", "59") && within(17, "00", "59")));
    }

    /// In a shape, `0` is a digit and `x` a hexadecimal one.
    static constexpr bool has_shape(const text& spelled, const text& shape) {
        if (spelled.size != shape.size) return false;
        for (int i = 0; i < shape.size; ++i) {
            const char c = to_lower(spelled[i]);
            const bool fits = shape[i] == '0'   ? is_digit(c)
                              : shape[i] == 'x' ? is_digit(c) || (c >= 'a' && c <= 'f')
                                                : c == shape[i];
            if (!fits) return false;
        }
        return true;
    }

    static constexpr bool is_label(const text& name, const type& enumeration) {
        string_buffer entry;
        entry << '\'' << name << "' = ";
        return !name.contains('\'') && !name.contains('\\') && !enumeration.base.contains('\\') &&
               enumeration.base.contains(entry.str());
    }

    constexpr bool is_searchable(expr_id subject, expr_id membership) const {
        const expr& set = graph_[graph_.operand(membership, 1)];
        const type& own = graph_[subject].result;
        if (set.kind == expr_kind::subquery) return has_exact_equality(own) && own.bare() == set.result.bare();
        if (set.kind == expr_kind::parameter && set.result.is_array())
            return has_exact_equality(own) && compare(own, set.result.element());
        const bool is_one_tuple = graph_[subject].role == op::tuple && set.role == op::tuple &&
                                  set.operands.count > 0 &&
                                  graph_[graph_.operand(graph_.operand(membership, 1), 0)].role != op::tuple;
        if (is_one_tuple) return set.is_constant() && is_member(subject, graph_.operand(membership, 1));
        for (const expr_id member : members_of(graph_, membership))
            if (!graph_[member].is_constant() || !is_member(subject, member)) return false;
        return true;
    }

    /// A set converts its members to the subject's type, where a comparison would find a common one.
    constexpr bool is_member(expr_id subject, expr_id member) const {
        const type& own = graph_[subject].result;
        return compare(subject, member) && !own.is(type_family::fixed_string) &&
               (own.bare() != types::boolean || graph_[member].result.bare() == types::boolean);
    }

    const plan_view& graph_;
};

constexpr bool never_throws(const plan_view& graph, expr_id id) { return totality{graph}(id); }

}  // namespace pushdown::detail
