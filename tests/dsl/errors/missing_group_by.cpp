// expect: `shop` is neither aggregated nor in group_by
#include "shop.hpp"

constexpr auto totals = from<orders>.select(col<"shop">, sum(col<"cents">));

#ifdef PUSHDOWN_TWIN
auto by_shop = view<"by_shop">(totals.group_by(col<"shop">));
#else
auto by_shop = view<"by_shop">(totals);
#endif
