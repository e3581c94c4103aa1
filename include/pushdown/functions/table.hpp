#pragma once

#include "pushdown/functions/aggregates.hpp"
#include "pushdown/functions/containers.hpp"
#include "pushdown/functions/conversions.hpp"
#include "pushdown/functions/dates.hpp"
#include "pushdown/functions/environment.hpp"
#include "pushdown/functions/numbers.hpp"
#include "pushdown/functions/operators.hpp"
#include "pushdown/functions/strings.hpp"

namespace pushdown::detail {

constexpr void for_each_function(const auto& visit) {
    const auto family = [&](const auto& functions) {
        for (const function& entry : functions) visit(entry);
    };
    family(entries::operators);
    family(entries::numbers);
    family(entries::conversions);
    family(entries::dates);
    family(entries::strings);
    family(entries::containers);
    family(entries::aggregates);
    family(entries::environment);
}

/// Every entry, by open addressing on its name's hash.
struct function_slots {
    static constexpr unsigned count = 1021;
    const function* at[count]{};

    constexpr function_slots() {
        for (const function*& slot : at) slot = &unknown_function;
        for_each_function([this](const function& entry) {
            unsigned slot = entry.name.hash % count;
            while (at[slot]->kind != function_kind::unknown) slot = (slot + 1) % count;
            at[slot] = &entry;
        });
    }
};
inline constexpr function_slots function_table;

constexpr const function& find_listed(const text& name) {
    for (unsigned slot = name.hash % function_slots::count;; slot = (slot + 1) % function_slots::count) {
        const function& entry = *function_table.at[slot];
        if (entry.kind == function_kind::unknown) return entry;
        if (entry.any_case ? equal_ignoring_case(entry.name, name) : entry.name == name) return entry;
    }
}

/// The entry for a name, or `unknown_function`.
constexpr const function& find_function(const text& name) {
    const function& listed = find_listed(name);
    if (listed.kind != function_kind::unknown || name.size > 64) return listed;
    for (const text& suffix : entries::combinators) {
        if (!name.ends_with(suffix)) continue;
        const text stem = name.first(name.size - suffix.size);
        const function& base = find_function(stem);
        if (base.kind != function_kind::aggregate) break;
        return (suffix == "If" || suffix == "Distinct") && base.role == op::other ? base : entries::combined_aggregate;
    }
    return listed;
}

}  // namespace pushdown::detail
