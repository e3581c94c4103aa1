#pragma once

#include <range/v3/range_fwd.hpp>
#include <string_view>  // it is a view itself, and so declares std::ranges::view_base at a fraction of the cost of <ranges>

namespace pushdown::detail {

/// Makes a range a view for both range-v3 and the standard library, so that an rvalue of it can start a pipeline.
struct view_base : ranges::view_base, std::ranges::view_base {};

}  // namespace pushdown::detail
