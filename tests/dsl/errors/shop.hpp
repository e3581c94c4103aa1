#pragma once

#include "pushdown/pushdown.hpp"

using namespace pushdown;

inline constexpr auto orders = table<"orders">(column<"shop", UInt32>, column<"day", Date>, column<"cents", Int64>)
                                   .engine(replacing_merge_tree())
                                   .partition_by(toYYYYMM(col<"day">))
                                   .order_by(col<"shop">, col<"day">);
