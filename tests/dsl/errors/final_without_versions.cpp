// expect: log_lines is a MergeTree, which has no FINAL
#include "shop.hpp"

inline constexpr auto log_lines = table<"log_lines">(column<"at", DateTime>).order_by(col<"at">);

#ifdef PUSHDOWN_TWIN
auto query = from<orders>.final();
#else
auto query = from<log_lines>.final();
#endif
