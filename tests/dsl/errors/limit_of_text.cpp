// expect: LIMIT and OFFSET take an integer
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.limit(std::optional{10});
#else
auto query = from<orders>.limit(std::optional{"10"});
#endif
