#pragma once

/// Stands before each definition in an `.ipp` file. By default its header includes such a file. The CMake target
/// `pushdown::compiled` compiles each one once instead, and defines `PUSHDOWN_COMPILED` for those who link it.
#ifdef PUSHDOWN_COMPILED
#define PUSHDOWN_INLINE
#else
#define PUSHDOWN_INLINE inline
#endif
