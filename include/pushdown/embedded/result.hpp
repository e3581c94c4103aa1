#pragma once

#include "pushdown/connection/result.hpp"

namespace pushdown::embedded {

using result = query_result;
using row = text_row;

namespace detail {
using pushdown::detail::parse_tsv;
}  // namespace detail

}  // namespace pushdown::embedded
