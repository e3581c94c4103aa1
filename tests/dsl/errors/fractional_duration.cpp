// expect: an INTERVAL is a whole number of some unit
#include <chrono>

#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.where(col<"day"> >= today() - std::chrono::hours{36});
#else
auto query = from<orders>.where(col<"day"> >= today() - std::chrono::duration<double>{1.5});
#endif
