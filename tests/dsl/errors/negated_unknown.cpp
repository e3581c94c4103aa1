// expect: nothing is known of the read of orders: only ClickHouse 26.7 was measured
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
constexpr auto server = profile{}.version(26, 7);
#else
constexpr auto server = profile{}.version(23, 8);
#endif

static_assert(!prunes_partitions<with<server>>(from<orders>.where(col<"cents"> > 0)));
