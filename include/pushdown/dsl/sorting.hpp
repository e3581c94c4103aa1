#pragma once

#include "pushdown/dsl/choice.hpp"
#include "pushdown/dsl/expression.hpp"

/// The keys of an ORDER BY.
namespace pushdown {

namespace detail {

/// `desc_if` lowers several keys to one list, and each of them takes the words.
constexpr expr_id modified(plan& graph, expr_id key, const text& words, expr_id argument = no_expr) {
    const expr head{.kind = expr_kind::modifier, .name = words};
    if (graph[key].kind != expr_kind::list)
        return argument == no_expr ? graph.add(head, key) : graph.add(head, key, argument);
    list<expr_id> keys;
    for (const expr_id one : graph.operands(key)) keys.push(modified(graph, one, words, argument));
    return graph.add_list(keys);
}

constexpr void append_keys(const plan& graph, expr_id key, list<expr_id>& keys) {
    if (graph[key].kind != expr_kind::list) return void(keys.push(key));
    for (const expr_id one : graph.operands(key)) append_keys(graph, one, keys);
}

/// What may follow WITH FILL.
struct fill_bounds {
    expr_id from = no_expr;
    expr_id to = no_expr;
    expr_id step = no_expr;
    expr_id staleness = no_expr;
};

constexpr expr_id filled(plan& graph, expr_id key, const fill_bounds& bounds) {
    key = modified(graph, key, "WITH FILL");
    if (bounds.from != no_expr) key = modified(graph, key, "FROM", bounds.from);
    if (bounds.to != no_expr) key = modified(graph, key, "TO", bounds.to);
    if (bounds.step != no_expr) key = modified(graph, key, "STEP", bounds.step);
    return bounds.staleness == no_expr ? key : modified(graph, key, "STALENESS", bounds.staleness);
}

template <expr_id fill_bounds::* Member, class Value>
struct fill_bound : tree<Value> {
    using tree<Value>::tree;
    static constexpr void lower_into(workspace& w, fill_bounds& bounds) { bounds.*Member = Value::lower(w); }
};

}  // namespace detail

/// A sort key with keywords after it.
template <fixed_string Words, class Key>
struct sort_key : detail::tree<Key> {
    using detail::tree<Key>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return modified(w.written.graph, Key::lower(w), detail::text_of<Words>);
    }
};

/// Keys whose direction is chosen at run time.
template <class... Keys>
struct reversible_keys : detail::tree<detail::choice, Keys...> {
    using detail::tree<detail::choice, Keys...>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        const bool descends = w.take_choice();
        const detail::expr_id keys = detail::lower_over<Keys...>(w, {.kind = detail::expr_kind::list});
        return descends ? modified(w.written.graph, keys, "DESC") : keys;
    }
};

/// A key WITH FILL. A bound that is an empty `std::optional` is left out.
template <class Key, class... Bounds>
class filled_key : public detail::tree<Key, Bounds...> {
    using fill_bounds = detail::fill_bounds;

    template <detail::expr_id fill_bounds::* Member, class Value>
    constexpr auto bounded(const Value& value) const {
        using bound = detail::fill_bound<Member, detail::omissible_t<Value>>;
        return detail::appending<filled_key<Key, Bounds..., bound>, bound, Key, Bounds...>::made_of(
            *this, detail::lifted_or_omitted(value));
    }

public:
    using detail::tree<Key, Bounds...>::tree;

    [[nodiscard]] constexpr auto from(const auto& first) const { return bounded<&fill_bounds::from>(first); }
    [[nodiscard]] constexpr auto to(const auto& end) const { return bounded<&fill_bounds::to>(end); }
    [[nodiscard]] constexpr auto step(const auto& size) const { return bounded<&fill_bounds::step>(size); }
    [[nodiscard]] constexpr auto staleness(const auto& most) const { return bounded<&fill_bounds::staleness>(most); }

    static constexpr detail::expr_id lower(detail::workspace& w) {
        const detail::expr_id key = Key::lower(w);
        fill_bounds bounds;
        (Bounds::lower_into(w, bounds), ...);
        return filled(w.written.graph, key, bounds);
    }
};

inline namespace words {

template <expression Key>
constexpr Key asc(const Key& key) {
    return key;
}

template <expression Key>
constexpr auto desc(const Key& key) {
    return sort_key<"DESC", Key>{key};
}

/// All of the keys descending, or all ascending. Either way the query has the same type.
template <expression First, expression... More>
constexpr auto desc_if(bool descends, const First& first, const More&... more) {
    return reversible_keys<First, More...>{detail::choice{descends}, first, more...};
}

/// Of an expression, or of one with a direction.
template <detail::term Key>
constexpr auto nulls_first(const Key& key) {
    return sort_key<"NULLS FIRST", Key>{key};
}

/// `with_fill(col<"day">).from(first).to(end).step(std::chrono::days{1})`.
template <detail::term Key>
constexpr auto with_fill(const Key& key) {
    return filled_key<Key>{key};
}

}  // namespace words
}  // namespace pushdown
