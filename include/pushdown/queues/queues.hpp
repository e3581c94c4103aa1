#pragma once

// Resource queues for any client. Enforcing them on the embedded engine takes executor.hpp as well, and choosing a
// queue by what a query prunes takes routing.hpp.
#include "pushdown/queues/controller.hpp"
#include "pushdown/queues/execute.hpp"
#include "pushdown/queues/parse.hpp"
#include "pushdown/queues/typed.hpp"
#include "pushdown/queues/workloads.hpp"
