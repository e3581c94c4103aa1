#pragma once

#include "pushdown/functions/preimage/value_set.hpp"

/// Texts that spell a number or a date: `toString(id) = '500'`, `formatDateTime(ts, '%Y-%m') >= '2026-02'`.
namespace pushdown::detail::preimages {

/// A date format whose texts are ordered as the numbers that a function gives.
struct date_format {
    text format;
    text shape;
    text function;
};

inline constexpr date_format date_formats[] = {{"%Y", "0000", "toYear"},
                                               {"%Y-%m", "0000-00", "toYYYYMM"},
                                               {"%Y%m", "000000", "toYYYYMM"},
                                               {"%Y/%m", "0000/00", "toYYYYMM"},
                                               {"%Y-%m-%d", "0000-00-00", "toYYYYMMDD"},
                                               {"%F", "0000-00-00", "toYYYYMMDD"},
                                               {"%Y%m%d", "00000000", "toYYYYMMDD"}};

/// The digits of a text that has this shape, as one number.
constexpr std::optional<wide_int> digits_in(const text& spelled, const text& shape) {
    if (spelled.size != shape.size) return std::nullopt;
    wide_int number = 0;
    for (int i = 0; i < shape.size; ++i) {
        if (shape[i] == '0' ? !is_digit(spelled[i]) : spelled[i] != shape[i]) return std::nullopt;
        if (shape[i] == '0') number = number * 10 + (spelled[i] - '0');
    }
    return number;
}

constexpr bool read_each(plan& graph, list<expr_id>& constants, const auto& read) {
    list<expr_id> numbers;
    for (const expr_id id : constants) {
        const std::optional<wide_int> number = graph[id].is_string_literal() ? read(graph[id].name) : std::nullopt;
        if (!number) return false;
        numbers.push(graph.add_integer(*number));
    }
    constants = numbers;
    return true;
}

/// The string of which a call takes the beginning, or `no_expr`.
constexpr expr_id beginning_of(const plan_view& graph, expr_id id) {
    const range_of<expr_id> arguments = graph.operands(id);
    const op role = graph[id].role;
    const bool from_first = role == op::substring && arguments.size == 3 && graph[arguments[1]].is_integer_literal() &&
                            graph[arguments[1]].integer == 1;
    return (from_first || role == op::left) && graph[arguments[0]].result.is(type_family::string) ? arguments[0]
                                                                                                  : no_expr;
}

struct formatted_moment {
    expr_id moment = no_expr;
    text format;
    expr_id zone = no_expr;
};

/// `formatDateTime`, or the first characters of `toString`.
constexpr formatted_moment formatted_by(const plan_view& graph, expr_id call) {
    const range_of<expr_id> arguments = graph.operands(call);
    if (const expr_id whole = beginning_of(graph, call); whole != no_expr) {
        const expr& length = graph[arguments[arguments.size - 1]];
        if (graph[whole].role != op::convert || graph[whole].operands.count != 1 || !length.is_integer_literal() ||
            !graph[graph.operand(whole, 0)].result.is_temporal())
            return {};
        return {graph.operand(whole, 0), length.integer == 4    ? text{"%Y"}
                                         : length.integer == 7  ? text{"%Y-%m"}
                                         : length.integer == 10 ? text{"%F"}
                                                                : text{}};
    }
    const type& own = graph[arguments[0]].result;
    // With a zone, a Date is formatted by way of a midnight.
    if (graph[call].role != op::format_moment || !graph[arguments[1]].is_string_literal() || !own.is_temporal() ||
        (own.is(type_family::date) && arguments.size > 2))
        return {};
    return {arguments[0], graph[arguments[1]].name, arguments.size > 2 ? arguments[2] : no_expr};
}

/// Turns a comparison of texts into one of the numbers that they spell, and says whether it could.
constexpr bool read_as_numbers(plan& graph, op role, expr_id& subject, list<expr_id>& constants) {
    const expr& e = graph[subject];
    const range_of<expr_id> arguments = graph.operands(subject);
    if (e.kind != expr_kind::call || !e.result.is(type_family::string) || arguments.empty()) return false;
    const type& own = graph[arguments[0]].result;
    if ((e.role == op::cast || e.role == op::convert) && own.is_integer() && own.bare() != types::boolean) {
        const bool read = role == op::equals && read_each(graph, constants, [](const text& spelled) {
                              const value number = number_from(spelled);
                              return number.kind == value_kind::integer ? std::optional{number.integer} : std::nullopt;
                          });
        if (read) subject = arguments[0];
        return read;
    }
    const auto [moment, format, zone] = formatted_by(graph, subject);
    for (const date_format& known : date_formats) {
        if (format != known.format ||
            !read_each(graph, constants, [&](const text& spelled) { return digits_in(spelled, known.shape); }))
            continue;
        subject = zone == no_expr ? add_call_of(graph, known.function, types::uint32, moment)
                                  : add_call_of(graph, known.function, types::uint32, moment, zone);
        return true;
    }
    return false;
}

}  // namespace pushdown::detail::preimages
