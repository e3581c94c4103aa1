// expect: a plain C++ value stands where an expression is needed; write col<...> for a column
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.select(col<"day">);
#else
auto query = from<orders>.select("day");
#endif
