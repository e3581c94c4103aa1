// expect: EVENTS must select its key: add `IP` to the SELECT list
#include "pushdown/ksql/define.hpp"

using namespace pushdown;

inline constexpr auto clicks = ksql::stream<"CLICKS">(ksql::key<"IP", String>, column<"N", Int32>,
                                                      ksql::with<"KAFKA_TOPIC", "c">, ksql::with<"FORMAT", "JSON">);

#ifdef PUSHDOWN_TWIN
inline constexpr auto events = ksql::stream<"EVENTS">(ksql::from<clicks>.select(col<"IP">, col<"N">));
#else
inline constexpr auto events = ksql::stream<"EVENTS">(ksql::from<clicks>.select(col<"N">));
#endif
