// expect: expected `)`, found `Date`
#include "pushdown/pushdown.hpp"

#ifdef PUSHDOWN_TWIN
constexpr auto visits = pushdown::ddl<"CREATE TABLE visits (day Date) ENGINE = MergeTree ORDER BY (day)">;
static_assert(pushdown::uses_primary_key(pushdown::sql<"SELECT * FROM visits WHERE day = '2026-06-01'", visits>));
#else
constexpr auto visits = pushdown::ddl<"CREATE TABLE visits (day Date) ENGINE = MergeTree ORDER BY (day Date)">;
#endif
