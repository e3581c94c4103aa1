// expect: the member `note` has a type that no column has
#include "pushdown/insert.hpp"

using namespace pushdown;

constexpr auto sales = table<"sales">(column<"id", Int32>, column<"note", String>);

struct sale {
    int id;
#ifdef PUSHDOWN_TWIN
    std::string_view note;
#else
    const char* note;
#endif
};

void add(any_connection& db, const std::vector<sale>& rows) { insert<sales>(db, rows); }
