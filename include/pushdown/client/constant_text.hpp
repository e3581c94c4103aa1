#pragma once

#include <cstddef>
#include <string_view>

#include "pushdown/dsl/frozen.hpp"

namespace pushdown::detail {

template <std::size_t Capacity>
struct bounded_text {
    bool failed = false;
    std::size_t size = 0;  ///< Beyond the capacity if the text did not fit.
    char chars[Capacity]{};
};

using query_writer = void (*)(string_buffer&, const workspace&, const relation&);

template <class Query, query_writer Write, std::size_t Capacity>
inline constexpr auto attempt_to_write = [] {
    workspace w;
    Query::build(w);
    string_buffer out;
    if (!w.problem.failed) Write(out, w, w.result());
    bounded_text<Capacity> made{w.problem.failed, out.view().size()};
    const char* const chars = out.view().data();
    for (std::size_t i = 0; i < made.size && made.size <= Capacity; ++i) made.chars[i] = chars[i];
    return made;
}();

/// What `Write` says of a query, in static storage. Most texts are short, and then the compiler builds the plan once.
template <class Query, query_writer Write>
inline constexpr std::string_view constant_text = [] {
    constexpr std::size_t usual = 1024;
    constexpr const auto& first = attempt_to_write<Query, Write, usual>;
    if constexpr (first.failed) static_assert(well_formed<Query>);
    constexpr const auto& whole = attempt_to_write<Query, Write, (first.size > usual ? first.size : usual)>;
    return std::string_view{whole.chars, whole.size};
}();

}  // namespace pushdown::detail
