#pragma once

#include <cstdint>

#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// Why it is not known what an index makes of a condition.
enum class index_doubt : std::uint8_t {
    absent,
    constant_value,
    constant_type,
    far_date,
    function,
    function_alias,
    computed_constant,
    index_type,
    null_test,
    pattern,
    search,
    map_element,
    tokenizer,
};

constexpr index_doubt first_of(index_doubt a, index_doubt b) { return a == index_doubt::absent ? b : a; }

constexpr text words_for(index_doubt why) {
    switch (why) {
    case index_doubt::absent: return "another condition that it waits for may not get there";
    case index_doubt::constant_value: return "that depends on a constant whose value the model cannot tell";
    case index_doubt::constant_type: return "the engine may convert the key to the constant's type, which hides it";
    case index_doubt::far_date: return "the engine may refuse to put so distant a date through the key's function";
    case index_doubt::function: return "it is not known whether the engine sees through one of its functions";
    case index_doubt::function_alias: return "the table names a function by an alias, which the engine may not match";
    case index_doubt::computed_constant: return "the index has a computed constant, which the engine may not match";
    case index_doubt::index_type: return "the model does not know that type of index";
    case index_doubt::null_test: return "this version may read the test for NULL from a subcolumn";
    case index_doubt::pattern: return "that depends on what the engine extracts from the pattern";
    case index_doubt::search: return "that type of index serves only some forms of this test";
    case index_doubt::map_element: return "the index serves an element of a map only if a missing key cannot match";
    case index_doubt::tokenizer: return "that depends on the index's tokenizer and on the version";
    }
    return {};
}

}  // namespace pushdown::detail
