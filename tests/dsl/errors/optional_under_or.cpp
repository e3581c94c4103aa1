// expect: a std::optional stands under `||`
// expect: say that with where_if
#include <optional>

#include "shop.hpp"

std::optional<int> least_cents;

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.where(col<"shop"> == 1 && col<"cents"> > least_cents);
#else
auto query = from<orders>.where(col<"shop"> == 1 || col<"cents"> > least_cents);
#endif
