#pragma once

#include <utility>

#include "pushdown/plan/profile.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/support/error.hpp"

/// The settings of one request, which neither the contracts nor the rules have seen.
namespace pushdown::detail {

/// The first of them under which the statement might not return the rows of the query as it was written.
inline named_texts::const_iterator unsafe_setting(const statement& sent) {
    auto setting = sent.settings.begin();
    for (; setting != sent.settings.end(); ++setting) {
        rewrite_leeway leeway;
        if (sent.demands.is_rewritten) leeway.narrow_by(text{setting->first}, text{setting->second});
        if (!leeway.meets(sent.demands) || (sent.demands.is_rewritten && std::ssize(sent.sql) > leeway.max_query_size))
            break;
    }
    return setting;  // `find_if` would cost each typed query's file 9 MB for <algorithm>
}

/// For settings that were put into a statement after it was made.
inline void check_settings(const statement& sent) {
    if (const auto unsafe = unsafe_setting(sent); unsafe != sent.settings.end())
        throw error{"a rewritten query may return other rows under `" + unsafe->first +
                    "`; give the setting to `to_statement`, which then sends the query as it was written"};
}

/// `as_written()` gives the statement to fall back on. Throws `error` for a setting that the model follows.
statement with_settings(statement sent, named_texts settings, const auto& as_written) {
    for (const auto& given : settings)
        if (effect_of_setting(text{given.first}) == setting_effect::listed)
            throw error{"verdicts depend on `" + given.first + "`; put it in the query's own SETTINGS"};
    sent.settings = std::move(settings);
    if (unsafe_setting(sent) == sent.settings.end()) return sent;
    statement plain = as_written();
    plain.settings = std::move(sent.settings);
    return plain;
}

}  // namespace pushdown::detail
