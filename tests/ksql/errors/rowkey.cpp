// expect: its key is called `IP`; to have it in the value too, select `IP AS ROWKEY, AS_VALUE(IP) AS IP`
#include "pushdown/ksql/define.hpp"

using namespace pushdown;

inline constexpr auto clicks =
    ksql::ddl<"CREATE STREAM clicks (ip STRING KEY, n INT) WITH (KAFKA_TOPIC='c', FORMAT='JSON')">;

#ifdef PUSHDOWN_TWIN
inline constexpr auto events = ksql::ddl<"CREATE STREAM e AS SELECT ip ROWKEY, AS_VALUE(ip) ip FROM clicks", clicks>;
#else
inline constexpr auto events = ksql::ddl<"CREATE STREAM e AS SELECT AS_VALUE(ROWKEY) ip FROM clicks", clicks>;
#endif
