// expect: 1:37: no table or view `orders`; list its C++ declaration after the SQL text
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
inline constexpr auto days = ddl<"CREATE VIEW days AS SELECT day FROM orders", orders>;
#else
inline constexpr auto days = ddl<"CREATE VIEW days AS SELECT day FROM orders">;
#endif
