#pragma once

#include "pushdown/parse/token_stream.hpp"
#include "pushdown/plan/relation.hpp"

namespace pushdown::detail {

/// A name, or the `{name:Identifier}` that stands for one.
constexpr text read_name_part(token_stream& tokens) {
    if (!tokens.accept("{")) return tokens.name("a table's name");
    string_buffer whole;
    whole << '{' << tokens.name("a parameter's name") << ":Identifier}";
    for (const text& word : {text{":"}, text{"Identifier"}, text{"}"}}) tokens.expect(word);
    return tokens.store.keep(whole);
}

constexpr qualified_name read_table_name(token_stream& tokens) {
    const text first = read_name_part(tokens);
    return tokens.accept(".") ? qualified_name{first, read_name_part(tokens)} : qualified_name{{}, first};
}

}  // namespace pushdown::detail
