// expect: `sum` does not take a String
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.select(sum(col<"cents">));
#else
auto query = from<orders>.select(sum(toString(col<"cents">)));
#endif
