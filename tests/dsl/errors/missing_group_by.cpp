// expect: `shop` is neither aggregated nor in group_by
#include "shop.hpp"

constexpr auto totals = from<orders>.select(col<"shop">, sum(col<"cents">));

#ifdef PUSHDOWN_TWIN
auto text = to_sql(totals.group_by(col<"shop">));
#else
auto text = to_sql(totals);
#endif
