#include "pushdown/lint.hpp"  // NOLINT(misc-header-include-cycle)

#include <algorithm>

#include "pushdown/lint/registry.hpp"
#include "pushdown/support/linkage.hpp"

namespace pushdown {

namespace detail {

inline std::vector<finding> findings_of(const query& subject, query_role role, const profile& assumed,
                                        const table_names& without_versions, const auto& is_wanted) {
    lint_context context{subject, role, assumed, without_versions};
    for (const lint_check* check : lint_checks)
        if (is_wanted(*check)) context.run(*check);
    return std::move(context).findings();
}

inline bool any_check(const lint_check& /*check*/) { return true; }

}  // namespace detail

PUSHDOWN_INLINE std::vector<finding> lint(const query& subject, const profile& assumed,
                                          const table_names& without_versions) {
    return findings_of(subject, detail::query_role::query, assumed, without_versions, detail::any_check);
}

PUSHDOWN_INLINE std::vector<finding> lint(const relation_info& view, const profile& assumed,
                                          const table_names& without_versions) {
    using detail::query_role;
    const std::optional<query> subject = view.definition();
    if (!subject) return {};
    const detail::relation& head = relation_in(view);
    const query_role role = head.is_view()      ? query_role::view
                            : head.is_refreshed ? query_role::query
                                                : query_role::materialized_view;
    return findings_of(*subject, role, assumed, without_versions, detail::any_check);
}

PUSHDOWN_INLINE explanation explain_with_findings(const query& subject, const profile& assumed) {
    explanation found = explain(subject, assumed);
    const std::vector<warning> known = found.warnings;
    const auto is_about_this_form = [](const detail::lint_check& check) {
        return &check != &detail::checks::rewritable;
    };
    for (finding& one : findings_of(subject, detail::query_role::query, assumed, {}, is_about_this_form))
        if (std::ranges::find(known, one.code, &warning::code) == known.end())
            found.warnings.push_back({one.code, one.severity, one.message + "; " + one.fix, std::move(one.where)});
    return found;
}

PUSHDOWN_INLINE std::span<const finding_kind> finding_kinds() {
    static const std::vector<finding_kind> all = [] {
        std::vector<finding_kind> kinds;
        for (const detail::lint_check* check : detail::lint_checks) kinds.push_back(check->kind);
        std::ranges::sort(kinds, {}, [](const finding_kind& kind) { return std::pair{kind.severity, kind.code}; });
        return kinds;
    }();
    return all;
}

PUSHDOWN_INLINE const finding_kind& finding_kind_of(std::string_view code) {
    detail::suggestion hint{detail::text{code}};
    for (const finding_kind& kind : finding_kinds()) {
        if (kind.code == code) return kind;
        hint.offer(detail::text{kind.code});
    }
    throw error{detail::string_of("no finding has the code `", detail::text{code}, '`', hint)};
}

}  // namespace pushdown
