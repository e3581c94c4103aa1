#pragma once

#include "pushdown/plan/behaviour.hpp"

namespace pushdown::detail {

/// What a rewritten query asks of the settings under which it is sent.
struct rewrite_demands {
    bool is_rewritten = false;
    bool changes_settings = false;  ///< Which `readonly = 1` forbids.
    bool varies = false;            ///< The query cache takes it for not deterministic.
    server_version server = default_version;

    bool operator==(const rewrite_demands&) const = default;
};

}  // namespace pushdown::detail
