#include "pushdown/runtime/verdicts.hpp"  // NOLINT(misc-header-include-cycle)

#include "pushdown/analysis/judge.hpp"
#include "pushdown/support/linkage.hpp"

namespace pushdown::detail {

PUSHDOWN_INLINE verdict run_time_judge::query(const relation& subject, const claim& asked,
                                              const profile_data& assumed) {
    return judge(subject, asked, assumed);
}

PUSHDOWN_INLINE verdict run_time_judge::key_exposure(const relation& view, const text& name,
                                                     const qualified_name& table, const profile_data& assumed) {
    return judge_key_exposure(view, name, table, assumed);
}

PUSHDOWN_INLINE verdict run_time_judge::rename(const relation& view, const text& name, const qualified_name& table,
                                               const text& original) {
    return judge_rename(view, name, table, original);
}

PUSHDOWN_INLINE verdict run_time_judge::versions(const relation& table) { return judge_versions(table); }

}  // namespace pushdown::detail
