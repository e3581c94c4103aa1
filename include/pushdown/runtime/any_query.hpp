#pragma once

namespace pushdown {

/// A query with a plan: one that the compiler has built, or one that was parsed or built at run time.
template <class T>
concept any_query = requires(const T& query) { plan_of(query); };

namespace detail {

/// A table or view of a catalog.
template <class T>
concept loaded_relation = requires(const T& loaded) { relation_in(loaded); };

}  // namespace detail
}  // namespace pushdown
