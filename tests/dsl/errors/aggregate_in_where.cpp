// expect: `count() > 9` has an aggregate, so it belongs in HAVING
#include "shop.hpp"

constexpr auto shops = from<orders>.select(col<"shop">).group_by(col<"shop">);

#ifdef PUSHDOWN_TWIN
auto query = shops.having(count() > lit<9>);
#else
auto query = shops.where(count() > lit<9>);
#endif
