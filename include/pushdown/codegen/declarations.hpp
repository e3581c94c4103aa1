#pragma once

#include "pushdown/plan/declaration.hpp"
#include "pushdown/pushdown.hpp"

/// What a generated header needs beyond the core.
namespace pushdown {

class catalog;

/// A table on which CREATE ROW POLICY has put a filter that no query shows.
template <class Definition>
struct under_row_policy : Definition {
    static constexpr void build(detail::workspace& w) {
        w.written.head.has_row_policy = true;
        Definition::build(w);
    }
    static constexpr detail::declaration declared() {
        detail::declaration made = Definition::declared();
        return made.has_row_policy = true, made;
    }
};

/// A view whose text may have meant something else when it was created, and which is therefore never inlined.
template <class Definition>
struct kept_as_created : Definition {
    static constexpr void build(detail::workspace& w) {
        w.written.head.outlived_its_types = true;
        Definition::build(w);
    }
    static constexpr detail::declaration declared() {
        detail::declaration made = Definition::declared();
        return made.outlived_its_types = true, made;
    }
};

/// A table or view on a server of that profile, which then holds wherever a query of it is given none.
template <const profile& Profile, class Definition>
struct served_by : Definition {
    static constexpr void build(detail::workspace& w) {
        w.written.head.has_profile = true;
        w.written.head.own_profile = &Profile;
        Definition::build(w);
    }
    static constexpr detail::declaration declared() {
        detail::declaration made = Definition::declared();
        return made.has_profile = true, made.own_profile = &Profile, made;
    }
};

template <const auto&... Relations>
struct relation_set {};

/// Some tables and views, for `drift`.
template <const auto&... Relations>
inline constexpr relation_set<Relations...> relations{};

namespace detail {

/// The compiler parses none of them for this. `Catalog` is a parameter so that only those who call it need that class.
template <class Catalog, const auto&... Relations>
Catalog catalog_of(relation_set<Relations...> /*all*/, const char* database) {
    static_assert(requires { sizeof(Catalog); }, "pushdown: include <pushdown/catalog.hpp> for schema_catalog()");
    static constexpr declaration all[] = {std::remove_cvref_t<decltype(Relations)>::declared()...};
    return Catalog::from_declarations({all, sizeof...(Relations)}, database);
}

}  // namespace detail
}  // namespace pushdown
