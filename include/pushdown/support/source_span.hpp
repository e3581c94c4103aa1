#pragma once

namespace pushdown {

/// A stretch of SQL text. A query and all the files of its catalog share one numbering of their bytes, so a span names
/// its file too; `locate` turns it into a `location`. What was built in C++ has none.
struct source_span {
    int begin = -1;
    int end = -1;  ///< Just after the last byte.

    constexpr explicit operator bool() const { return begin >= 0; }
    friend constexpr bool operator==(const source_span&, const source_span&) = default;
};

}  // namespace pushdown
