// expect: FINAL cannot stand on a subquery; put it on the table inside
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = subquery(from<orders>.final());
#else
auto query = subquery(from<orders>).final();
#endif
