#pragma once

#include "pushdown/embedded/engine.hpp"
#include "pushdown/fetch.hpp"
#include "pushdown/pushdown.hpp"

namespace pushdown::embedded {

/// The connection takes no other statement until the rows are read to the end or destroyed.
using pushdown::fetch;

}  // namespace pushdown::embedded
