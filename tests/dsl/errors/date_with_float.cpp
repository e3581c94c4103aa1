// expect: `day > 20605.5` compares Date with Float64; convert one side
#include "shop.hpp"

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.where(col<"cents"> > lit<20605.5>);
#else
auto query = from<orders>.where(col<"day"> > lit<20605.5>);
#endif
