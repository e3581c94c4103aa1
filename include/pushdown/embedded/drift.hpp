#pragma once

#include "pushdown/drift.hpp"
#include "pushdown/embedded/fetch.hpp"

namespace pushdown::embedded {

using pushdown::live_tables;

}  // namespace pushdown::embedded
