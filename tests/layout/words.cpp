// It compiles: the query words clash with nothing that a service has in scope.
#include <error.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <tuple>

#include "pushdown/pushdown.hpp"

// As clickhouse-cpp has them.
namespace clickhouse {
using UUID = std::pair<std::uint64_t, std::uint64_t>;
using Int64 = std::int64_t;
struct Type {};
}  // namespace clickhouse

using namespace std;
using namespace std::chrono;
using namespace clickhouse;
using namespace pushdown::words;

constexpr auto orders =
    ddl<"CREATE TABLE orders (at DateTime, shop UInt32, cents Int64) ENGINE = MergeTree ORDER BY at">;

pushdown::statement totals(const function<tuple<UUID, Int64, Type>()>& next) {
    const Int64 least_cents = max(get<1>(next()), abs(Int64{rank<int[2]>::value}));
    if (least_cents == 0) error(1, 0, "no cents");
    const auto query = from<orders>
                           .select(col<"shop">, as<"most">(max(abs(col<"cents">))), as<"orders">(count()))
                           .where(col<"at"> > now() - 24h && tuple_of(col<"shop">, col<"cents">) != pair{1, least_cents})
                           .group_by(col<"shop">)
                           .order_by(desc(col<"most">));
    static_assert(uses_primary_key<decltype(query)>());
    return to_statement(rewrite(query));
}
