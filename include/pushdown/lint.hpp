#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/lint/finding.hpp"
#include "pushdown/report/explanation.hpp"

/// Findings in one query or view, without contracts. `lint/project.hpp` does the same for many files.
namespace pushdown {

/// Names of tables, as `database.name`.
using table_names = std::set<std::string, std::less<>>;

/// The findings of a query, and of the views that it reads. `without_versions` are the ReplacingMergeTree tables of
/// which you know that they hold each row once.
std::vector<finding> lint(const query& subject, const profile& assumed = {}, const table_names& without_versions = {});

/// The same for a view or a materialized view. A table has none. What a caller's own filter can mend is no finding.
std::vector<finding> lint(const relation_info& view, const profile& assumed = {},
                          const table_names& without_versions = {});

/// `explain`, with the findings that only `lint` looks for among its warnings.
explanation explain_with_findings(const query& subject, const profile& assumed = {});

std::span<const finding_kind> finding_kinds();

/// Throws `error` if there is none of that code.
const finding_kind& finding_kind_of(std::string_view code);

}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/lint.ipp"
#endif
