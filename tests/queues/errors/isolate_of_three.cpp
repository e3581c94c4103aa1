// expect-in-a-note: ISOLATE must be 0, 1 or 2
#include "pushdown/queues/typed.hpp"

using namespace pushdown::queues;

#ifdef PUSHDOWN_TWIN
inline constexpr queue batch{"batch", {.memory = 1_GiB, .isolate = 2}};
#else
inline constexpr queue batch{"batch", {.memory = 1_GiB, .isolate = 3}};
#endif
