#pragma once

#include <string_view>

namespace pushdown::detail {

/// What Grafana and its ClickHouse data source put in the place of a macro. `@0` and `@1` are its arguments.
struct grafana_macro {
    std::string_view name;
    std::string_view expansion;
};

inline constexpr grafana_macro grafana_macros[] = {
    {"__timeFilter", "@0 >= {from:DateTime} AND @0 <= {to:DateTime}"},
    {"__timeFilter_ms", "@0 >= {from:DateTime64(3)} AND @0 <= {to:DateTime64(3)}"},
    {"__dateFilter", "@0 >= {from:Date} AND @0 <= {to:Date}"},
    {"__dateTimeFilter", "@0 >= {from:Date} AND @0 <= {to:Date} AND @1 >= {from:DateTime} AND @1 <= {to:DateTime}"},
    {"__dt", "@0 >= {from:Date} AND @0 <= {to:Date} AND @1 >= {from:DateTime} AND @1 <= {to:DateTime}"},
    {"__timeFrom", "@0 >= {from:DateTime}"},
    {"__timeTo", "@0 <= {to:DateTime}"},
    {"__fromTime", "{from:DateTime}"},
    {"__toTime", "{to:DateTime}"},
    {"__fromTime_ms", "{from:DateTime64(3)}"},
    {"__toTime_ms", "{to:DateTime64(3)}"},
    {"__from", "{from:UInt64}"},
    {"__to", "{to:UInt64}"},
    // No finding depends on the width of the buckets.
    {"__timeInterval", "toStartOfInterval(toDateTime(@0), INTERVAL 60 second)"},
    {"__timeInterval_ms", "toStartOfInterval(toDateTime64(@0, 3), INTERVAL 60000 millisecond)"},
    {"__timeGroup", "toStartOfInterval(toDateTime(@0), INTERVAL 60 second)"},
    {"__interval_s", "60"},
    {"__interval_ms", "60000"},
    {"__range_s", "3600"},
    {"__range_ms", "3600000"},
    // With `All` selected it is `1=1`, which is what the viewer has then asked for.
    {"__conditionalAll", "@0"},
    {"__adHocFilters", "log_comment = ''"},
};

}  // namespace pushdown::detail
