#pragma once

#include "pushdown/print/keywords.hpp"
#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/string_literal.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

constexpr bool is_plain_word(const text& name) {
    for (const char c : name)
        if (c != '_' && !is_digit(c) && (to_lower(c) < 'a' || to_lower(c) > 'z')) return false;
    return !name.empty() && !is_digit(name[0]);
}

/// Each of these prints its name so that it stays one name, whatever it holds.
struct field_name {
    text name;
    friend constexpr string_buffer& operator<<(string_buffer& out, const field_name& f) {
        return is_plain_word(f.name) ? out << f.name : write_quoted(out, f.name, '`');
    }
};

struct identifier {
    text name;
    friend constexpr string_buffer& operator<<(string_buffer& out, const identifier& id) {
        const bool reserved = clause_words.contains(id.name) || value_words.contains(id.name);
        return reserved ? write_quoted(out, id.name, '`') : out << field_name{id.name};
    }
};

}  // namespace pushdown::detail
