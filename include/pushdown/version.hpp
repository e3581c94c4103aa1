#pragma once

// CMakeLists.txt reads the version from these three lines.
// NOLINTBEGIN(modernize-macro-to-enum): they are for `#if`
#define PUSHDOWN_VERSION_MAJOR 0
#define PUSHDOWN_VERSION_MINOR 2
#define PUSHDOWN_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// For `#if`: 1.2.3 is 10203.
#define PUSHDOWN_VERSION (PUSHDOWN_VERSION_MAJOR * 10000 + PUSHDOWN_VERSION_MINOR * 100 + PUSHDOWN_VERSION_PATCH)

#define PUSHDOWN_DETAIL_QUOTED(token) #token
#define PUSHDOWN_DETAIL_DOTTED(first, second, third) \
    PUSHDOWN_DETAIL_QUOTED(first) "." PUSHDOWN_DETAIL_QUOTED(second) "." PUSHDOWN_DETAIL_QUOTED(third)

/// A string literal, such as "1.2.3".
#define PUSHDOWN_VERSION_STRING \
    PUSHDOWN_DETAIL_DOTTED(PUSHDOWN_VERSION_MAJOR, PUSHDOWN_VERSION_MINOR, PUSHDOWN_VERSION_PATCH)
