// expect: no column `dya` in orders; did you mean `day`?
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.where(col<"day"> == "2026-06-01");
#else
auto query = from<orders>.where(col<"dya"> == "2026-06-01");
#endif
