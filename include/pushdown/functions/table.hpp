#pragma once

#include "pushdown/functions/entries/aggregates.hpp"
#include "pushdown/functions/entries/containers.hpp"
#include "pushdown/functions/entries/conversions.hpp"
#include "pushdown/functions/entries/dates.hpp"
#include "pushdown/functions/entries/environment.hpp"
#include "pushdown/functions/entries/numbers.hpp"
#include "pushdown/functions/entries/operators.hpp"
#include "pushdown/functions/entries/strings.hpp"

namespace pushdown::detail {

constexpr auto over_families(const auto& use) {
    return use(entries::operators, entries::numbers, entries::conversions, entries::dates, entries::strings,
               entries::containers, entries::aggregates, entries::environment);
}

constexpr void for_each_described(const auto& visit) {
    const auto family = [&](const auto& functions) {
        for (const function& entry : functions) visit(entry);
    };
    over_families([&](const auto&... families) { (family(families), ...); });
}

inline constexpr unsigned described_count =
    over_families([](const auto&... families) { return (sizeof(families) + ...) / sizeof(function); });

/// The entries that are written by hand, by open addressing on the name's hash. Half of the slots stay empty.
struct described_slots {
    static constexpr unsigned count = 2 * described_count + 1;
    const function* at[count]{};

    constexpr described_slots() {
        for (const function*& slot : at) slot = &unknown_function;
        for_each_described([this](const function& entry) {
            unsigned slot = entry.name.hash % count;
            while (at[slot]->is_described) slot = (slot + 1) % count;
            at[slot] = &entry;
        });
    }
};
inline constexpr described_slots described_functions;

/// By the engine's own name, and no alias.
constexpr const function& find_described(const text& name) {
    for (unsigned slot = name.hash % described_slots::count;; slot = (slot + 1) % described_slots::count) {
        const function& entry = *described_functions.at[slot];
        if (!entry.is_described) return entry;
        if (entry.any_case ? equal_ignoring_case(entry.name, name) : entry.name == name) return entry;
    }
}

/// By any name in the engine's `system.functions`.
constexpr const function& find_listed(const text& name) {
    if (const function& described = find_described(name); described.is_described) return described;
    const function_name known = find_function_name(name);
    if (!known || known.original().empty()) return known.entry();
    const text own_name = known.original();
    const function& original = find_described(own_name);
    return original.is_described ? original : known.entry();
}

/// The combinator that a name ends with, or nothing.
constexpr text last_combinator_of(const text& name) {
    constexpr int longest_name = 64;
    if (name.size > longest_name) return {};
    for (const text& suffix : measured_functions::combinators)
        if (name.size > suffix.size && name[name.size - suffix.size] == suffix[0] && name.ends_with(suffix))
            return suffix;
    return {};
}

/// The entry for a name, or `unknown_function`.
constexpr const function& find_function(const text& name) {
    const function& listed = find_listed(name);
    if (listed.kind != function_kind::unknown) return listed;
    const text combinator = last_combinator_of(name);
    if (combinator.empty()) return listed;
    const text stem = name.first(name.size - combinator.size);
    const function& base = find_function(stem);
    if (base.kind != function_kind::aggregate) return listed;
    return base.determinism == determinism::pure ? entries::combined_aggregate : entries::opaque_aggregate;
}

/// The name that a call of `callee` goes by: in the engine's letter case, and in a table or a view as that is stored.
constexpr text normal_name(const function& callee, const text& written, bool is_stored) {
    if (equal_ignoring_case(callee.name, written) && (callee.any_case || callee.name == written)) return callee.name;
    const function_name known = find_function_name(written);
    if (!known) return written;
    if (known.original().empty()) return {known.spelled, written.size};
    return is_stored && known.is_replaced_when_stored() ? known.original() : written;
}

}  // namespace pushdown::detail
