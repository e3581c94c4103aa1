#pragma once

#include "pushdown/pushdown.hpp"

namespace shop {

using namespace pushdown;

inline constexpr auto orders =
    table<"orders">(column<"day", Date>, column<"id", UInt64>, column<"customer", UInt32>, column<"country", String>,
                    column<"total", Float64>, column<"coupon", Nullable<String>>, column<"tags", Array<String>>)
        .engine(replacing_merge_tree())
        .partition_by(col<"day">)
        .order_by(col<"customer">, col<"day">, col<"id">);

inline constexpr auto customers =
    table<"customers">(column<"customer", UInt32>, column<"name", String>).order_by(col<"customer">);

inline constexpr auto current = view<"current">(from<orders>.final());
inline constexpr auto daily =
    view<"daily">(from<current>.select(col<"day">, as<"revenue">(sum(col<"total">))).group_by(col<"day">));
inline constexpr auto sample = view<"first_ten">(from<current>.limit(10));

}  // namespace shop
