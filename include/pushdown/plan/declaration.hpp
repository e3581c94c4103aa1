#pragma once

#include <string_view>

#include "pushdown/plan/relation.hpp"

namespace pushdown::detail {

/// A table or view of a generated header: its CREATE statement, and what that alone does not say.
struct declaration {
    std::string_view sql;
    bool has_row_policy = false;
    bool outlived_its_types = false;
    bool has_profile = false;
    const profile* own_profile = nullptr;

    constexpr void mark(relation& written) const {
        written.has_row_policy = has_row_policy;
        written.outlived_its_types = outlived_its_types;
        written.has_profile = has_profile;
        written.own_profile = own_profile;
    }
};

}  // namespace pushdown::detail
