// expect: nothing is known of the read of orders: ClickHouse 23.8 is beyond the measured versions
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
constexpr auto server = profile{}.version(26, 7);
#else
constexpr auto server = profile{}.version(23, 8);
#endif

static_assert(!prunes_partitions<with<server>>(from<orders>.where(col<"cents"> > 0)));
