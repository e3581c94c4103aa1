#pragma once

#include "pushdown/pushdown.hpp"

/// What a generated header needs beyond the core.
namespace pushdown {

/// A table on which CREATE ROW POLICY has put a filter that no query shows.
template <class Definition>
struct under_row_policy : Definition {
    static constexpr void build(detail::workspace& w) {
        w.written.head.has_row_policy = true;
        Definition::build(w);
    }
};

/// A view whose text may have meant something else when it was created, and which is therefore never inlined.
template <class Definition>
struct kept_as_created : Definition {
    static constexpr void build(detail::workspace& w) {
        w.written.head.outlived_its_types = true;
        Definition::build(w);
    }
};

template <const auto&... Relations>
struct relation_set {};

/// Some tables and views, for `drift`.
template <const auto&... Relations>
inline constexpr relation_set<Relations...> relations{};

}  // namespace pushdown
