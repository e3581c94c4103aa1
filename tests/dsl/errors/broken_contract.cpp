// expect: `sold_on = {p1:String}`, which sales turns into `lower(toString(day)) = {p1:String}`,
// expect: does not prune by the partition key (toYYYYMM(day)) of orders:
// expect: hides the order of day; expose day by a rename and filter on that
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
constexpr auto sales = view<"sales">(from<orders>.select(as<"sold_on">(col<"day">)));
#else
constexpr auto sales = view<"sales">(from<orders>.select(as<"sold_on">(lower(toString(col<"day">)))));
#endif

static_assert(prunes_partitions(from<sales>.where(col<"sold_on"> == "2026-06-01")));
