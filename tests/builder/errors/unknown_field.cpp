// expect: the row has no column `revenu`; did you mean `revenue`?
#include "builder/schema.hpp"
#include "pushdown/rows.hpp"

using namespace pushdown;

double revenue_of(const row_of<decltype(from<shop::daily>)>& row) {
#ifdef PUSHDOWN_TWIN
    return row.get<"revenue">();
#else
    return row.get<"revenu">();
#endif
}
