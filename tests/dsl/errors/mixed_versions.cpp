// expect: it holds on ClickHouse 26.7 but not on 26.5
#include "pushdown/pushdown.hpp"

using namespace pushdown;

constexpr auto hits = ddl<"CREATE TABLE hits (id UInt32, url String) ENGINE = MergeTree ORDER BY id">;
constexpr auto firsts = ddl<"CREATE VIEW firsts AS SELECT * FROM hits LIMIT 1 BY id", hits>;

#ifdef PUSHDOWN_TWIN
constexpr auto fleet = profile{}.versions({26, 7}, {26, 11});
#else
constexpr auto fleet = profile{}.versions({26, 5}, {26, 11});
#endif
static_assert(uses_primary_key<with<fleet>>(from<firsts>.where(col<"id"> == 7)));
