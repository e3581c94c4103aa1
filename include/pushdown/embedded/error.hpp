#pragma once

#include "pushdown/connection/error.hpp"

namespace pushdown::embedded {

/// The engine refused a statement, or could not be started.
using error = clickhouse_error;

}  // namespace pushdown::embedded
