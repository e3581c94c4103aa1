#pragma once

#include <cstddef>
#include <string_view>

#include "pushdown/dsl/frozen.hpp"

namespace pushdown::detail {

/// `source` and `format` are as in `workspace`.
using query_writer = void (*)(string_buffer&, const relation& query, const text& source, const text& format);

template <std::size_t Capacity>
struct bounded_text {
    std::size_t size = 0;  ///< Beyond the capacity if the text did not fit.
    char chars[Capacity]{};

    constexpr bounded_text(query_writer write, const auto& built) {
        string_buffer out;
        if (!built.failed) write(out, built.head, built.source, built.format);
        size = out.view().size();
        const char* const written = out.view().data();
        for (std::size_t i = 0, end = size <= Capacity ? size : 0; i < end; ++i) chars[i] = written[i];
    }
};

template <class Query, query_writer Write, std::size_t Capacity>
inline constexpr bounded_text<Capacity> attempt_to_write{Write, frozen<Query>()};

/// What `Write` says of a query, in static storage. Most texts are short, and then the compiler writes them once.
template <class Query, query_writer Write>
inline constexpr std::string_view constant_text = [] {
    static_assert(well_formed<Query>::value);
    constexpr std::size_t usual = 1024;
    constexpr const auto& first = attempt_to_write<Query, Write, usual>;
    constexpr const auto& whole = attempt_to_write<Query, Write, (first.size > usual ? first.size : usual)>;
    return std::string_view{whole.chars, whole.size};
}();

}  // namespace pushdown::detail
