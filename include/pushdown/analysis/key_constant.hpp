#pragma once

#include "pushdown/analysis/comparison.hpp"
#include "pushdown/functions/types/spelled.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/versions/behaviours.hpp"

/// An ordered index compares a key with a constant of another type only if it can convert the constant, or the key by a
/// cast that it knows to keep the order.
namespace pushdown::detail {

/// Whether a constant can be compared with the key itself, and whether it can be put through a function of the key.
struct constant_fit {
    answer with_key = answer::yes;
    answer through_function = answer::yes;
};

/// Whether the common type of a Decimal and a number is that Decimal.
constexpr bool decimal_holds(const type& decimal, const type& number) {
    const decimal_digits own = digits_of(decimal);
    if (number.is(type_family::decimal))
        return digits_of(number).capacity() <= own.capacity() && digits_of(number).scale <= own.scale;
    constexpr int digits_by_bytes[] = {0, 3, 5, 0, 10, 0, 0, 0, 20};
    if (!number.is_integer() || number.bytes > 8) return false;
    const int digits = number.base == types::int64.base ? 19 : digits_by_bytes[number.bytes];
    return digits + own.scale <= own.capacity();
}

/// A container cannot be cast in a way that keeps the order, so the constant's parts must fit the key's as they are.
constexpr answer container_holds(const type& key, const type& constant) {
    if (!key.is_known() || !constant.is_known()) return answer::unknown;
    if (constant.nullable && !key.nullable) return answer::no;
    if (key.is_array() && constant.is_array()) return container_holds(key.element(), constant.element());
    if (key.bare() == constant.bare()) return answer::yes;
    if (key.is_integer() && constant.is_integer())
        return answer_of(key.family == constant.family
                             ? constant.bytes <= key.bytes
                             : key.family == type_family::signed_integer && constant.bytes < key.bytes);
    if (key.is(type_family::map) && constant.is(type_family::map))
        return both(container_holds(as_map(key).key, as_map(constant).key),
                    container_holds(as_map(key).value, as_map(constant).value));
    const list<tuple_field> wanted = fields_of(key);
    const list<tuple_field> given = fields_of(constant);
    answer all = !wanted.empty() && wanted.size() == given.size() ? answer::yes : answer::unknown;
    for (int i = 0; i < wanted.size() && i < given.size(); ++i)
        all = both(all, container_holds(wanted[i].of, given[i].of));
    return all;
}

constexpr answer container_holds(const type& key, const plan_view& graph, expr_id constant) {
    const list<tuple_field> wanted = fields_of(key);
    if (graph[constant].role != op::tuple || graph[constant].operands.count != wanted.size())
        return container_holds(key, graph[constant].result);
    answer all = answer::yes;
    for (int i = 0; i < wanted.size(); ++i)
        all = both(all, container_holds(wanted[i].of, graph, graph.operand(constant, i)));
    return all;
}

/// A key of whole numbers beside a float.
constexpr constant_fit fit_of_real(const type& key, const comparison& c, const value& bound, const settings& active) {
    const answer is_held = bound.is_number() ? answer_of(!outside_type(key, op::equals, bound)) : answer::unknown;
    if (!active.does(behaviours::float_constant_is_narrowed)) return {answer_of(key.bytes <= 4), is_held};
    if (is_held != answer::no) return {is_held, is_held};
    const bool by_range = c.role != op::equals && c.role != op::not_equals && c.role != op::not_distinct;
    return {answer_of(by_range && !outside_type(key, op::less_or_equals, bound) &&
                      !outside_type(key, op::greater_or_equals, bound)),
            answer::no};
}

constexpr constant_fit fit_of_number(const plan_view& graph, const comparison& c, const settings& active) {
    const type& key = graph.exprs[c.subject].result;
    const expr& constant = graph.exprs[c.constant];
    const type& given = constant.result;
    if (given.family == type_family::decimal) return {answer::no, answer::yes};
    if (given.family == type_family::floating)
        return key.bytes > 8 ? constant_fit{answer::no, answer::unknown}
                             : fit_of_real(key, c, constant_of(graph, c), active);
    if (given.is_integer() && given.bytes > 8 && given.family != key.family) return {answer::unknown, answer::unknown};
    return {answer::yes,
            answer_of(constant.uses(has::parameter) || !outside_type(key, op::equals, constant_of(graph, c)))};
}

constexpr constant_fit fit_of_constant(const plan_view& graph, const comparison& c, const settings& active) {
    const type& key = graph.exprs[c.subject].result;
    const expr& constant = graph.exprs[c.constant];
    const type& given = constant.result;
    const bool is_real = given.family == type_family::floating;
    if (constant.role == op::identity || (is_real && equal_ignoring_case(constant.name, "nan")))
        return {answer::no, answer::no};
    if (given.is_string() || (given == key && given.is_known())) return {};
    const bool has_fraction = is_real || given.family == type_family::decimal;
    if (key.is_array() || key.family == type_family::tuple || key.family == type_family::map ||
        constant.role == op::tuple)
        return {container_holds(key, graph, c.constant), answer::unknown};
    if (key.is_integer()) return fit_of_number(graph, c, active);
    switch (key.family) {
    case type_family::decimal:
        if (!given.is_known()) return {answer::unknown, answer::unknown};
        return decimal_holds(key, given) ? constant_fit{} : constant_fit{answer::no, answer::unknown};
    case type_family::floating:
        if (given.family == type_family::decimal) return {answer::no, answer::no};
        return {answer_of(!given.is_integer() || given.bytes <= 4)};
    case type_family::datetime: return {answer_of(!has_fraction)};
    case type_family::other:
        return {given.family == type_family::other && given.base != key.base ? answer::unknown : answer::yes};
    case type_family::unknown: return has_fraction ? constant_fit{answer::unknown, answer::unknown} : constant_fit{};
    default: return {};
    }
}

}  // namespace pushdown::detail
