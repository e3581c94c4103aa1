// expect: no function `toStartOfWeak`; did you mean `toStartOfWeek`? Declare one of your own
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.select(fn<"toStartOfWeek">(col<"day">));
#else
auto query = from<orders>.select(fn<"toStartOfWeak">(col<"day">));
#endif
