// expect: this C++ type is no ClickHouse value; pass a number, a string
#include "shop.hpp"

struct shop {
    unsigned id;
};
constexpr shop lisbon{7};

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.where(col<"shop"> == lisbon.id);
#else
auto query = from<orders>.where(col<"shop"> == lisbon);
#endif
