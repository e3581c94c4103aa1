#pragma once

#include "pushdown/functions/table.hpp"
#include "pushdown/support/failure.hpp"

namespace pushdown::detail {

/// Whether two names are the same, letter case aside, but for one stretch of at most four characters.
constexpr bool differ_in_one_place(const text& written, const char* name, int size) {
    const char* const chars = written.data;
    const int shorter = size < written.size ? size : written.size;
    int same = 0;
    while (same < shorter && (chars[same] | 0x20) == (name[same] | 0x20)) ++same;
    for (int back = 1; same < shorter && (chars[written.size - back] | 0x20) == (name[size - back] | 0x20); ++back)
        ++same;
    return size + written.size - shorter - same <= 4;
}

/// The function that a misspelt name was meant to be, or nothing. To compare it with each name in full would take more
/// steps than the compiler allows.
constexpr string_buffer nearest_function(const text& written) {
    text stem = written;
    string_buffer combinators;
    for (text last = last_combinator_of(stem); !last.empty(); last = last_combinator_of(stem)) {
        stem = stem.first(stem.size - last.size);
        combinators = string_buffer{} << last << combinators;
    }
    for (const text& last : measured_functions::combinators) {
        if (written.size <= last.size || !equal_ignoring_case(written.from(written.size - last.size), last)) continue;
        if (const text base = written.first(written.size - last.size);
            find_function(base).kind == function_kind::aggregate)
            return string_buffer{} << normal_name(find_function(base), base, false) << last;
    }

    suggestion whole{written};
    suggestion aggregate{stem};
    const char initial = to_lower(written.empty() ? ' ' : written[0]);
    for (const char* at = measured_functions::names; *at != '\0'; ++at) {
        // Those with another initial are passed over at once.
        if (int size = 0; (*at | 0x20) == initial) {
            while (at[size] != ':') ++size;
            if (differ_in_one_place(written, at, size)) whole.offer({at, size});
            if (stem.size < written.size && differ_in_one_place(stem, at, size) &&
                function_name{at, at + size + 1}.entry().kind == function_kind::aggregate)
                aggregate.offer({at, size});
        }
        while (*at != ' ') ++at;
    }
    if (!aggregate.best().empty()) return string_buffer{} << aggregate.best() << combinators;
    return string_buffer{} << whole.best();
}

}  // namespace pushdown::detail
