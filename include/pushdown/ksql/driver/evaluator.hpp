#pragma once

#include <compare>

#include "pushdown/ksql/driver/values.hpp"
#include "pushdown/ksql/model/operations.hpp"
#include "pushdown/ksql/model/statement.hpp"

namespace pushdown::ksql::detail {

/// Where the columns of an input begin in a query's row: the left one's, the right one's, then a made-up key.
inline int first_slot(const statement& query, node_id side) {
    int slot = 0;
    for (int before = 0; before < side && before < query.inputs.size(); ++before)
        slot += query.inputs[before].from.width();
    return slot;
}

/// Stands for the exception that the Java code of an expression would throw.
struct evaluation_failed {};

inline datum arithmetic(operation does, const datum& a, const datum& b, const type& result) {
    if (result.is_string()) return as_text(a) + as_text(b);  // Java spells a null out
    if (a.is_null() || b.is_null()) throw evaluation_failed{};
    const auto apply = [does](auto x, auto y, auto remainder) {
        switch (does) {
        case operation::plus: return x + y;
        case operation::minus: return x - y;
        case operation::multiply: return x * y;
        case operation::divide: return x / y;
        default: return remainder(x, y);
        }
    };
    if (!is_whole(result))
        return apply(a.get<double>(), b.get<double>(), [](double x, double y) { return std::fmod(x, y); });
    if (b == 0 && (does == operation::divide || does == operation::modulo)) throw evaluation_failed{};
    const wide_int exact = apply(wide_int{a.get<std::int64_t>()}, wide_int{b.get<std::int64_t>()}, std::modulus{});
    return wrapped(static_cast<std::uint64_t>(exact), result);
}

inline std::partial_ordering compare(const datum& a, const datum& b) {
    if (a.is_number_float() || b.is_number_float()) return a.get<double>() <=> b.get<double>();
    if (a.is_number()) return a.get<std::int64_t>() <=> b.get<std::int64_t>();
    if (a.is_string()) return a.get_ref<const std::string&>() <=> b.get_ref<const std::string&>();
    return a == b ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
}

/// ksqlDB has two truth values: a comparison with NULL is false, so its negation is true.
inline bool holds(operation does, const datum& a, const datum& b) {
    if (does == operation::not_distinct) return !holds(operation::distinct, a, b);
    if (a.is_null() || b.is_null()) return does == operation::distinct && a.is_null() != b.is_null();
    const std::partial_ordering order = compare(a, b);
    switch (does) {
    case operation::equals: return std::is_eq(order);
    case operation::less: return std::is_lt(order);
    case operation::less_or_equals: return std::is_lteq(order);
    case operation::greater: return std::is_gt(order);
    case operation::greater_or_equals: return std::is_gteq(order);
    default: return std::is_neq(order);
    }
}

inline datum converted(const datum& held, const type& to) {
    if (held.is_null() || held.is_array() || (held.is_boolean() && is_boolean(to))) return held;
    if (to.is_string()) return as_text(held);
    if (held.is_number()) return number_as(held, to);
    const std::string_view chars = trimmed(held.get_ref<const std::string&>());
    const auto begins = [chars](std::string_view word) {
        return !chars.empty() && equal_ignoring_case(text{chars}, text{word.substr(0, chars.size())});
    };
    if (is_boolean(to)) return begins("true") || begins("yes");
    if (auto number = parse_number(chars, to); number && std::isfinite(number->get<double>())) return *number;
    throw evaluation_failed{};
}

/// The results of a group's aggregates, by the calls that they stand for.
using aggregate_results = std::vector<std::pair<expr_id, datum>>;

/// Computes a query's expressions over one row.
class evaluator {
public:
    evaluator(const plan_view& graph, const statement& query, const row& columns,
              const aggregate_results* aggregates = nullptr)
        : graph_{graph}, query_{query}, columns_{columns}, aggregates_{aggregates} {}

    /// An expression that fails anywhere, by arithmetic on a NULL for one, is NULL as a whole.
    datum operator()(expr_id id) const {
        try {
            return compute(id);
        } catch (const evaluation_failed&) {
            return nullptr;
        }
    }

    row operator()(range_of<expr_id> ids) const {
        row results;
        results.reserve(ids.size);
        for (const expr_id id : ids) results.push_back((*this)(id));
        return results;
    }

    bool passes(expr_id condition) const { return condition == no_expr || (*this)(condition) == true; }

private:
    datum compute(expr_id id) const {
        const expr& e = graph_[id];
        if (e.kind == expr_kind::column) return columns_[first_slot(query_, e.node) + e.index];
        if (e.kind == expr_kind::literal) return literal(e);
        if (is_aggregate(e)) return std::ranges::find(*aggregates_, id, &aggregate_results::value_type::first)->second;
        return operation_of(e) < operation::as_value ? apply_operator(e, graph_.operands(id))
                                                     : apply_function(e, graph_.operands(id));
    }

    static datum literal(const expr& e) {
        if (is_null(e.result)) return nullptr;
        if (is_boolean(e.result)) return e.integer != 0;
        if (is_whole(e.result)) return static_cast<std::int64_t>(e.integer);
        if (e.result.is_string()) return std::string{e.name.view()};
        return parse_number(e.name.view(), types::float64).value_or(nullptr);
    }

    datum present(expr_id id) const {
        datum result = compute(id);
        if (result.is_null()) throw evaluation_failed{};
        return result;
    }

    datum apply_operator(const expr& e, range_of<expr_id> operands) const {
        const operation does = operation_of(e);
        const auto is_true = [this](expr_id id) { return present(id).get<bool>(); };
        switch (does) {
        case operation::or_: return std::ranges::any_of(operands, is_true);
        case operation::and_: return std::ranges::all_of(operands, is_true);
        case operation::not_: return !is_true(operands[0]);
        case operation::like: return matches(as_text(present(operands[0])), as_text(present(operands[1])));
        case operation::in:
            return std::any_of(operands.begin() + 1, operands.end(), [&, wanted = compute(operands[0])](expr_id item) {
                return holds(operation::equals, wanted, compute(item));
            });
        case operation::is_null: return compute(operands[0]).is_null();
        case operation::is_not_null: return !compute(operands[0]).is_null();
        case operation::negate: return arithmetic(operation::multiply, present(operands[0]), -1, e.result);
        case operation::element: return element(compute(operands[0]), present(operands[1]).get<std::int64_t>());
        case operation::cast: return converted(compute(operands[0]), e.result);
        case operation::case_:
            for (int i = 0; i + 1 < operands.size; i += 2)
                if (is_true(operands[i])) return compute(operands[i + 1]);
            return compute(operands[operands.size - 1]);
        default:
            if (does < operation::plus) return holds(does, compute(operands[0]), compute(operands[1]));
            return arithmetic(does, compute(operands[0]), compute(operands[1]), e.result);
        }
    }

    static datum element(const datum& array, std::int64_t position) {
        const auto size = static_cast<std::int64_t>(array.size());
        const std::int64_t index = position < 0 ? size + position : position - 1;
        return index >= 0 && index < size ? array[index] : datum{};
    }

    datum apply_function(const expr& e, range_of<expr_id> operands) const {
        row arguments;
        for (const expr_id id : operands) {  // a failure stops at an argument that is itself a function
            const bool shielded = graph_[id].kind == expr_kind::call && operation_of(graph_[id]) >= operation::as_value;
            arguments.push_back(shielded ? (*this)(id) : compute(id));
        }
        const operation does = operation_of(e);
        const auto nulls = std::erase(arguments, nullptr);
        if (does == operation::concat) {
            std::string whole;
            for (const datum& part : arguments) whole += as_text(part);
            return whole;
        }
        if (arguments.empty() || (nulls > 0 && does == operation::substring)) return nullptr;
        const datum& first = arguments[0];
        switch (does) {
        case operation::abs: return magnitude(first, e.result);
        case operation::len: return std::ssize(utf16_units(as_text(first)));
        case operation::trim: return std::string{trimmed(as_text(first))};
        case operation::substring:
            return substring(as_text(first), arguments[1].get<std::int64_t>(),
                             arguments.size() > 2 ? arguments[2].get<std::int64_t>() : INT32_MAX);
        default: return first;  // AS_VALUE, COALESCE, IFNULL
        }
    }

    static datum magnitude(const datum& number, const type& result) {
        return arithmetic(operation::multiply, number, std::signbit(number.get<double>()) ? -1 : 1, result);
    }

    const plan_view& graph_;
    const statement& query_;
    const row& columns_;
    const aggregate_results* aggregates_;
};

}  // namespace pushdown::ksql::detail
