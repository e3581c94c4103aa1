#pragma once

#include <cstdint>

#include "pushdown/analysis/final.hpp"
#include "pushdown/analysis/key_search.hpp"
#include "pushdown/analysis/prediction.hpp"
#include "pushdown/print/expression_printer.hpp"

namespace pushdown::detail {

/// The range that literals give to an element of a key, or to a function of one.
struct bounded_subject {
    expr_id subject = no_expr;
    value_range range{};
};

constexpr bool is_countable(const value& v) { return v.kind == value_kind::integer || v.is_temporal(); }

/// The range in the subject's own units, closed where its values can be counted, as EXPLAIN prints it.
constexpr list<bounded_subject> key_ranges(const prediction& found, const table_read& read, range_of<expr_id> key,
                                           key_use arrival::* use) {
    const key_analysis matcher{found.terms, read.table->body, key, key_kind::ranges, read.active};
    list<bounded_subject> ranges;
    for (const arrival& a : read.arrivals) {
        const comparison c = comparison_in(found.terms, a.term);
        if ((a.*use).reaches != answer::yes || !c || c.role == op::not_equals ||
            matcher.over_key(c.subject).found != answer::yes)
            continue;
        value bound = constant_of(found.terms, c);
        const type& own = found.terms[c.subject].result;
        const bool in_own_units = own.is(type_family::date) ? bound.kind == value_kind::day
                                  : own.is(type_family::datetime)
                                      ? bound.kind == value_kind::second && !bound.wall_clock && own.bytes == 4
                                      : bound.kind == (own.is_integer() ? value_kind::integer : value_kind::string);
        if (!in_own_units) continue;
        op role = c.role;
        if (is_countable(bound) && role == op::less) --bound.integer, role = op::less_or_equals;
        if (is_countable(bound) && role == op::greater) ++bound.integer, role = op::greater_or_equals;
        int place = 0;
        while (place < ranges.size() && !same(found.terms, ranges[place].subject, c.subject)) ++place;
        if (place == ranges.size()) ranges.push({c.subject});
        ranges[place].range.restrict(role, bound);
    }
    return ranges;
}

constexpr void write_range(string_buffer& out, const plan_view& terms, const bounded_subject& bounded) {
    const auto write_end = [&out](const value& end) {
        end.kind == value_kind::string ? out << string_literal{end.string} : out << end.integer;
    };
    const value_range& range = bounded.range;
    out << shown{terms, bounded.subject} << " in " << (range.low.is_known() && !range.low_open ? '[' : '(');
    range.low.is_known() ? write_end(range.low) : static_cast<void>(out << "-Inf");
    out << ", ";
    range.high.is_known() ? write_end(range.high) : static_cast<void>(out << "+Inf");
    out << (range.high.is_known() && !range.high_open ? ']' : ')');
}

/// What one condition does to the search: it leaves an element of the key one value or a range, or it breaks the run.
struct search_part {
    enum { nothing, point, range, broken, unknown } kind = nothing;
    int place = none;
};

/// The engine drops from a set what the tested type cannot hold, and a call or a tuple may be any number of members.
constexpr bool has_uncounted_members(const plan_view& terms, expr_id membership) {
    const expr& set = terms[terms.operand(membership, 1)];
    if (terms[terms.operand(membership, 0)].result.is(type_family::tuple) ||
        (set.role != op::array && set.result.is_array()) ||
        (!set.result.is_known() && set.role != op::tuple && set.role != op::array))
        return true;
    for (const expr_id member : members_of(terms, membership))
        if (const value item = evaluator{terms}(member);
            item.kind == value_kind::null || outside_type(terms[terms.operand(membership, 0)].result, op::equals, item))
            return true;
    return false;
}

constexpr search_part search_part_of(const prediction& found, const arrival& a, const key_analysis& matcher) {
    const expr& e = found.terms[a.term];
    if (e.role == op::or_ && a.certain == answer::yes) return {search_part::broken};
    // The engine may keep as an OR what the model has folded.
    if (found.terms[found.predicates[a.predicate].term].role == op::or_ || e.role == op::not_)
        return {search_part::unknown};
    if (a.primary.reaches == answer::no) return {};
    const comparison c = comparison_in(found.terms, a.term);
    const bool listed = (e.role == op::in || e.role == op::global_in) && !e.uses(has::parameter | has::subquery);
    if (a.primary.reaches == answer::unknown || (!c && !listed)) return {search_part::unknown};
    const key_analysis::match m = matcher.over_key(c ? c.subject : found.terms.operand(a.term, 0));
    if (m.found != answer::yes || !m.exact) return {search_part::unknown};
    if (listed ? has_uncounted_members(found.terms, a.term)
               : found.terms[c.subject].result.is(type_family::other) && found.terms[c.constant].result.is_number())
        return {search_part::unknown};
    if (listed ? members_of(found.terms, a.term).size != 1 : c.role == op::not_equals) return {search_part::broken};
    return {listed || c.role == op::equals || c.role == op::not_distinct ? search_part::point : search_part::range,
            m.place};
}

/// The search is binary if the conditions describe one unbroken run of the key: single values, then at most one range.
constexpr key_search search_of(const prediction& found, const table_read& read) {
    const answer reaches = read.best([](const arrival& a) { return a.primary.reaches; });
    if (read.sample != answer::no) return key_search::unknown;
    if (reaches != answer::yes) return reaches == answer::no ? key_search::none : key_search::unknown;
    const list<expr_id> key = primary_key_of(*read.table);
    const key_analysis matcher{found.terms, read.table->body, key, key_kind::ranges, read.active};
    key_set points = 0;
    key_set ranges = 0;
    bool sure = read.may_get_more.empty();
    for (const arrival& a : read.arrivals) {
        const search_part part = search_part_of(found, a, matcher);
        if (part.kind == search_part::broken) return key_search::generic;
        sure = sure && part.kind != search_part::unknown;
        if (part.place != none) (part.kind == search_part::point ? points : ranges) |= key_bit(part.place);
    }
    const key_set first_loose = ~points & (points + 1);
    if (((points | ranges) & ~((first_loose - 1) | (first_loose & ranges))) == 0)
        return sure ? key_search::binary : key_search::unknown;
    // Two bounds that meet may count as a single value.
    for (const bounded_subject& bounded : key_ranges(found, read, key, &arrival::primary))
        sure = sure && (!bounded.range.is_point() || (points & key_bit(matcher.over_key(bounded.subject).place)) != 0);
    return sure ? key_search::generic : key_search::unknown;
}

}  // namespace pushdown::detail
