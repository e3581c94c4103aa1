#pragma once

#include "pushdown/dsl/sorting.hpp"

namespace pushdown {

namespace detail {

struct window_parts {
    list<expr_id> partition_by;
    list<expr_id> order_by;
    text frame;
};

template <list<expr_id> window_parts::* Member, class... Keys>
struct window_keys : tree<Keys...> {
    using tree<Keys...>::tree;
    static constexpr void lower_into(workspace& w, window_parts& window) {
        (append_keys(w.written.graph, Keys::lower(w), window.*Member), ...);
    }
};

template <fixed_string Frame>
struct window_frame : leaf {
    static constexpr void lower_into(workspace& /*w*/, window_parts& window) { window.frame = text_of<Frame>; }
};

}  // namespace detail

/// A call with OVER after it. Its members fill the brackets.
template <class Call, class... Parts>
class windowed : public detail::tree<Call, Parts...> {
    template <class Part>
    using with = detail::appending<windowed<Call, Parts..., Part>, Part, Call, Parts...>;

    template <detail::list<detail::expr_id> detail::window_parts::* Member, class... Keys>
    using keys_for = detail::over_terms<detail::window_keys<Member, Keys...>, Keys...>;

public:
    using is_expression = void;
    using detail::tree<Call, Parts...>::tree;

    template <class... Keys>
    [[nodiscard]] constexpr auto partition_by(const Keys&... keys) const {
        return with<keys_for<&detail::window_parts::partition_by, Keys...>>::made_of(*this, keys...);
    }

    template <class... Keys>
    [[nodiscard]] constexpr auto order_by(const Keys&... keys) const {
        return with<keys_for<&detail::window_parts::order_by, Keys...>>::made_of(*this, keys...);
    }

    /// As SQL spells it: `frame<"ROWS BETWEEN 6 PRECEDING AND CURRENT ROW">()`.
    template <fixed_string Frame>
    [[nodiscard]] constexpr auto frame() const {
        return with<detail::window_frame<Frame>>::made_of(*this);
    }

    static constexpr detail::expr_id lower(detail::workspace& w) {
        detail::plan& graph = w.written.graph;
        const detail::expr_id called = Call::lower(w);
        if (graph[called].kind != detail::expr_kind::call)
            w.problem.report(detail::none, "`over` takes a call of an aggregate or a window function");
        detail::window_parts window;
        (Parts::lower_into(w, window), ...);
        const detail::expr_id parts[] = {called, graph.add_list(window.partition_by), graph.add_list(window.order_by)};
        return graph.add({.kind = detail::expr_kind::window, .name = window.frame}, {parts, 3});
    }
};

inline namespace words {

/// `over(sum(col<"cents">)).partition_by(col<"shop">).order_by(col<"day">)`.
template <expression Call>
constexpr auto over(const Call& called) {
    return windowed<Call>{called};
}

}  // namespace words
}  // namespace pushdown
