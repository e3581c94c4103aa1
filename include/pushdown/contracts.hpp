#pragma once

/// Typed tables, views and queries, SQL parsed by the compiler, and contracts: all of `pushdown.hpp` but `rewrite` and
/// `push_down`, whose rules are a fifth of what it costs the compiler.

// Each is included before those that use it, which keeps the compilers' messages short.
// clang-format off
#include "pushdown/dsl/sentence.hpp"
#include "pushdown/dsl/types.hpp"
#include "pushdown/dsl/tree.hpp"
#include "pushdown/dsl/expression.hpp"
#include "pushdown/dsl/clauses.hpp"
#include "pushdown/dsl/sources.hpp"
#include "pushdown/dsl/query.hpp"
#include "pushdown/dsl/operators.hpp"
#include "pushdown/dsl/functions.hpp"
#include "pushdown/dsl/window.hpp"
#include "pushdown/dsl/raw.hpp"
#include "pushdown/dsl/set_operations.hpp"
#include "pushdown/dsl/table.hpp"
#include "pushdown/dsl/sql.hpp"
#include "pushdown/dsl/verdicts.hpp"
#include "pushdown/dsl/statement.hpp"
#include "pushdown/dsl/contract.hpp"
// clang-format on
#include "pushdown/version.hpp"
