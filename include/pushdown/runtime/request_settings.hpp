#pragma once

#include <utility>

#include "pushdown/plan/profile.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown::detail {

/// Throws `error` for a setting that verdicts depend on, as no contract has seen it.
inline statement with_settings(statement sent, named_texts settings) {
    for (const auto& given : settings)
        if (profile::heeds(given.first))
            throw error{"verdicts depend on `" + given.first + "`; put it in the query's own SETTINGS"};
    sent.settings = std::move(settings);
    return sent;
}

}  // namespace pushdown::detail
