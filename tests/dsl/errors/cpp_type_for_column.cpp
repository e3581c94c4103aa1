// expect: a column takes a ClickHouse type, such as UInt32
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
inline constexpr auto shops = table<"shops">(column<"id", UInt32>);
#else
inline constexpr auto shops = table<"shops">(column<"id", unsigned>);
#endif
