// expect: the column `twice` is MATERIALIZED, so the server computes it
#include "pushdown/insert.hpp"

using namespace pushdown;

constexpr auto sales = table<"sales">(column<"id", Int32>, column<"twice", Int64>.materialized(col<"id">* lit<2>));

struct sale {
    int id;
#ifndef PUSHDOWN_TWIN
    std::int64_t twice = 0;
#endif
};

void add(any_connection& db) { insert<sales>(db, {sale{1}}); }
