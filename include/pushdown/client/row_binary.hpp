#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/client/byte_reader.hpp"
#include "pushdown/client/wire_column.hpp"
#include "pushdown/support/limits.hpp"

/// The format RowBinaryWithNamesAndTypes.
namespace pushdown::detail {

struct column_heading {
    std::string name;
    std::string type{};
};

/// Brackets in an Enum's labels or in a quoted name do not count.
inline int nesting_of(std::string_view type) {
    int depth = 0;
    int deepest = 0;
    char quote = 0;
    for (std::size_t i = 0; i < type.size(); ++i) {
        const char c = type[i];
        if (quote != 0) {
            if (c == '\\') ++i;
            if (c == quote) quote = 0;
        } else if (c == '\'' || c == '`') {
            quote = c;
        } else {
            depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
            deepest = std::max(deepest, depth);
        }
    }
    return deepest;
}

inline std::string read_type(byte_reader& in) {
    std::string type{in.string()};
    if (nesting_of(type) > limits::nesting)
        in.fail("a type is nested more than " + std::to_string(limits::nesting) + " deep");
    return type;
}

inline std::vector<column_heading> read_header(byte_reader& in) {
    if (!in.starts_row()) in.fail("the data is empty, and RowBinaryWithNamesAndTypes starts with a header");
    std::vector<column_heading> columns;
    for (std::size_t count = in.length(); count > 0; --count) columns.push_back({std::string{in.string()}});
    for (column_heading& column : columns) column.type = read_type(in);
    return columns;
}

inline std::string_view read_string(byte_reader& in, wire_column& column) {
    const std::string_view content = in.string();
    column.values.put_string(content);
    column.string_ends.put(column.values.size());
    return content;
}

/// Appends one value to its column.
inline void read_field(byte_reader& in, wire_column& column) {
    const auto read_parts = [&] {
        for (wire_column& part : column.parts) read_field(in, part);
    };
    switch (column.kind) {
    case wire_kind::nothing: in.fail("the data is damaged: the type Nothing has no value");
    case wire_kind::boolean: return column.values.put(in.flag());
    case wire_kind::string: read_string(in, column); return;
    case wire_kind::json_text:
        // The header does not say in which of its two forms JSON comes.
        if (const std::string_view object = read_string(in, column); !object.starts_with('{') || !object.ends_with('}'))
            in.fail("JSON is read as text, which needs the setting output_format_binary_write_json_as_string = 1");
        return;
    case wire_kind::nullable:
        if (in.flag()) return column.put_default();
        column.values.put(false);
        return read_parts();
    case wire_kind::array:
    case wire_kind::map: {
        std::size_t size = in.length();
        for (column.put_size(size); size > 0; --size) read_parts();
        return;
    }
    case wire_kind::tuple: return read_parts();
    default: return column.values.append(in.take(column.bytes));
    }
}

}  // namespace pushdown::detail
