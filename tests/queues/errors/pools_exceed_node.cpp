// expect-in-a-note: The pools exceed the memory of the node
#include "pushdown/queues/typed.hpp"

using namespace pushdown::queues;

inline constexpr queue web{"web", {.memory = 3_GiB}, to("app")};
inline constexpr queue batch{"batch", {.memory = 5_GiB}};

#ifdef PUSHDOWN_TWIN
inline constexpr node plan{8_GiB, web, batch};
#else
inline constexpr node plan{8_GiB - 1, web, batch};
#endif
