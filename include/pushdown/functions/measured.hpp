#pragma once

#include "pushdown/versions/functions.hpp"

/// The generated half of the function table.
namespace pushdown::detail {

/// A name that some version of the engine knows: a record of `measured_functions::names`, such as `lcase:042>lower`.
struct function_name {
    const char* spelled = "";
    const char* facts = "";  ///< What follows the colon.

    constexpr explicit operator bool() const { return facts[0] != '\0'; }

    constexpr const function& entry() const {
        if (facts[0] == '\0') return unknown_function;
        return measured_functions::entries[(facts[0] - '0') * 100 + (facts[1] - '0') * 10 + (facts[2] - '0')];
    }
    constexpr bool is_in_any_case() const { return facts[3] != '='; }
    /// Whether a table or a view stores the original in the place of this alias: `substring` for `SUBSTR`.
    constexpr bool is_replaced_when_stored() const { return facts[3] == '>'; }

    /// The function's own name if this is an alias, or nothing.
    constexpr text original() const {
        int size = 0;
        while (facts[4 + size] != ' ') ++size;
        return {facts + 4, size};
    }
};

constexpr function_name find_function_name(const text& name) {
    using measured_functions::slot_count, measured_functions::slots;
    const char* const wanted = name.data;
    const int size = name.size;
    function_name in_other_case;
    for (unsigned slot = name.hash % slot_count; slots[slot] != 0; slot = (slot + 1) % slot_count) {
        const char* const spelled = measured_functions::names + (slots[slot] - 1);
        int same = 0;
        while (same < size && spelled[same] == wanted[same] && wanted[same] != ':') ++same;
        int alike = same;
        while (alike < size && spelled[alike] != ':' && to_lower(spelled[alike]) == to_lower(wanted[alike])) ++alike;
        if (alike < size || spelled[size] != ':') continue;
        const function_name found{spelled, spelled + size + 1};
        if (same == size) return found;
        if (found.is_in_any_case()) in_other_case = found;
    }
    return in_other_case;
}

}  // namespace pushdown::detail
