#pragma once

/// C++ types for the ClickHouse types that the standard library lacks. Each compares as the engine does, hashes, prints
/// with fmt and `to_string`, is made from its text, and is a value in a query and a member of a row.
/// They have a namespace of their own, as many programs have a `uuid` or an `int128` already.

#include "pushdown/scalars/addresses.hpp"
#include "pushdown/scalars/decimal.hpp"
#include "pushdown/scalars/enumeration.hpp"
#include "pushdown/scalars/uuid.hpp"
#include "pushdown/scalars/wide_integer.hpp"
