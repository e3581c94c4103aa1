#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/pushdown.hpp"
#include "pushdown/runtime/query_state.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

inline text kept_in(workspace& w, std::string_view chars) {
    string_buffer copy;
    return w.store.keep(copy << chars);
}

inline int checked_height(int height) {
    if (height > limits::expression_height)
        throw error{string_of("more than ", limits::expression_height,
                              " operators stand above each other; pass a long list to fn(\"or\", terms)")};
    return height;
}

}  // namespace pushdown::detail

/// Expressions whose shape and names are chosen at run time. They are lowered just as the typed trees are.
namespace pushdown::dynamic {

class term;
inline term fn(std::string function, std::vector<term> arguments);

/// Any typed expression or C++ value converts to it. In an operator with one of those, the term stands on the left.
class term {
public:
    using lowering = std::function<detail::expr_id(detail::query_state&)>;

    /// Its values are copied at once, so even a `std::string_view` need not outlive the term.
    template <operand T>
    term(const T& given) : term{lowering_of(detail::lifted(given)), 1} {}

    /// Throws `error` beyond the limit, before a term grows too deep for the stack.
    term(lowering lower, int height)
        : lower_{std::make_shared<const lowering>(std::move(lower))}, height_{detail::checked_height(height)} {}

    /// A term that is used twice is written twice, so a few lines can make a vast one.
    friend detail::expr_id lower_term(const term& t, detail::query_state& state) {
        if (state.work.written.graph.expr_count() > limits::expression_size)
            throw error{detail::string_of("the query has more than ", limits::expression_size, " terms")};
        return (*t.lower_)(state);
    }
    friend int height_of(const term& t) { return t.height_; }

    friend term operator==(const term& a, const auto& b) { return fn("equals", {a, b}); }
    friend term operator!=(const term& a, const auto& b) { return fn("notEquals", {a, b}); }
    friend term operator<(const term& a, const auto& b) { return fn("less", {a, b}); }
    friend term operator<=(const term& a, const auto& b) { return fn("lessOrEquals", {a, b}); }
    friend term operator>(const term& a, const auto& b) { return fn("greater", {a, b}); }
    friend term operator>=(const term& a, const auto& b) { return fn("greaterOrEquals", {a, b}); }
    friend term operator+(const term& a, const auto& b) { return fn("plus", {a, b}); }
    friend term operator-(const term& a, const auto& b) { return fn("minus", {a, b}); }
    friend term operator*(const term& a, const auto& b) { return fn("multiply", {a, b}); }
    friend term operator/(const term& a, const auto& b) { return fn("divide", {a, b}); }
    friend term operator%(const term& a, const auto& b) { return fn("modulo", {a, b}); }
    friend term operator&&(const term& a, const auto& b) { return fn("and", {a, b}); }
    friend term operator||(const term& a, const auto& b) { return fn("or", {a, b}); }
    term operator[](const term& key) const { return fn("arrayElement", {*this, key}); }
    term operator!() const { return fn("not", {*this}); }

private:
    template <class Tree>
    static lowering lowering_of(const Tree& tree) {
        named_texts values;
        detail::bind_values(values, tree);
        return [values = std::move(values), variant = tree.variant()](detail::query_state& state) {
            for (const auto& bound : values) detail::add_next_parameter(state.parameters) = bound.second;
            state.work.choices = variant;
            return Tree::lower(state.work);
        };
    }

    std::shared_ptr<const lowering> lower_;
    int height_;
};

}  // namespace pushdown::dynamic

namespace pushdown::detail {

inline dynamic::term term_over(expr_kind kind, std::string name, std::vector<dynamic::term> operands,
                               const function& callee = unknown_function) {
    int height = 0;
    for (const dynamic::term& operand : operands) height = std::max(height, height_of(operand));
    return {[kind, &callee, name = std::move(name), operands = std::move(operands)](query_state& state) {
                list<expr_id> ids;
                for (const dynamic::term& operand : operands) ids.push(lower_term(operand, state));
                return state.work.written.graph.add(
                    {.kind = kind, .name = kept_in(state.work, name), .callee = &callee}, ids);
            },
            height + 1};
}

}  // namespace pushdown::detail

namespace pushdown::dynamic {

/// The name may come from outside: it is looked up among the source's columns, and is never read as SQL.
inline term col(std::string name) {
    if (std::ranges::count(name, '.') > limits::nesting)
        throw error{detail::string_of("a column's name has more than ", limits::nesting, " dots")};
    return {[name = std::move(name)](detail::query_state& state) {
                return detail::name_lowering{kept_in(state.work, name)}(state.work);
            },
            1};
}

inline term fn(std::string function, std::vector<term> arguments) {
    return detail::term_over(detail::expr_kind::call, std::move(function), std::move(arguments));
}

/// Calls a function of one's own: `fn<price_band>({cents})`.
template <const function& Function>
term fn(std::vector<term> arguments) {
    return detail::term_over(detail::expr_kind::call, std::string{Function.name.view()}, std::move(arguments),
                             Function);
}

/// One expression in SQL, from the program's own text. It cannot reach beyond itself, as `a) OR (b` would.
inline term sql(std::string expression_text) {
    return {[source = std::move(expression_text)](detail::query_state& state) {
                detail::workspace& w = state.work;
                detail::token_stream tokens{kept_in(w, source).view(), w.store, w.problem};
                const detail::expr_id whole = detail::grammar::sql_parser{tokens, w.written.graph}.expression();
                if (!tokens.at_end()) tokens.expected("the end of the expression");
                throw_if_failed(w.problem, "<expression>", source);
                return whole;
            },
            1};
}

/// `set` is a range of values, or a `select`'s `as_term()`.
inline term in(const term& x, const term& set) { return fn("in", {x, set}); }
inline term not_in(const term& x, const term& set) { return fn("notIn", {x, set}); }

template <class T>
term in(const term& x, std::initializer_list<T> set) {
    return fn("in", {x, set});
}
template <class T>
term not_in(const term& x, std::initializer_list<T> set) {
    return fn("notIn", {x, set});
}

inline term asc(const term& key) { return key; }
inline term desc(const term& key) { return detail::term_over(detail::expr_kind::modifier, "DESC", {key}); }
inline term desc_if(bool descends, const term& key) { return descends ? desc(key) : key; }
inline term nulls_first(const term& key) {
    return detail::term_over(detail::expr_kind::modifier, "NULLS FIRST", {key});
}

/// What may follow WITH FILL. Each takes a term, a value, or an optional value.
struct fill_bounds {
    class bound {
    public:
        bound() = default;
        bound(const std::convertible_to<term> auto& given) : value_{term{given}} {}
        template <class T>
        bound(const std::optional<T>& given) {
            if (given) value_ = term{*given};
        }

        friend term after_key(const term& key, const char* words, const bound& one) {
            return one.value_ ? detail::term_over(detail::expr_kind::modifier, words, {key, *one.value_}) : key;
        }

    private:
        std::optional<term> value_;
    };

    bound from{};
    bound to{};
    bound step{};
    bound staleness{};
};

/// `with_fill(col("day"), {.from = first, .to = end})`.
inline term with_fill(const term& key, const fill_bounds& bounds = {}) {
    term filled = detail::term_over(detail::expr_kind::modifier, "WITH FILL", {key});
    filled = after_key(after_key(filled, "FROM", bounds.from), "TO", bounds.to);
    return after_key(after_key(filled, "STEP", bounds.step), "STALENESS", bounds.staleness);
}

}  // namespace pushdown::dynamic
