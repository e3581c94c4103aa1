// expect: `dateDiff` takes 3 or 4 arguments, and is given 2
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.select(dateDiff(lit<"day">, col<"day">, today()));
#else
auto query = from<orders>.select(dateDiff(col<"day">, today()));
#endif
