// expect: `IP` is only in the key of CLICKS, so visits gets its default and folds different rows into one
#include "pushdown/ksql/ksql.hpp"

using namespace pushdown;

inline constexpr auto visits = table<"visits">(column<"IP", String>).engine(replacing_merge_tree()).order_by(col<"IP">);

#ifdef PUSHDOWN_TWIN
inline constexpr auto clicks = ksql::ddl<"CREATE STREAM clicks (ip STRING) WITH (KAFKA_TOPIC='c', FORMAT='JSON')">;
#else
inline constexpr auto clicks = ksql::ddl<"CREATE STREAM clicks (ip STRING KEY) WITH (KAFKA_TOPIC='c', FORMAT='JSON')">;
#endif
static_assert(ksql::feeds<clicks, visits>());
