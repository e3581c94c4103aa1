// expect: a join takes a query; write from<table> for a whole table or view
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders, "a">.join(from<orders>, using_(col<"shop">));
#else
auto query = from<orders, "a">.join(orders, using_(col<"shop">));
#endif
