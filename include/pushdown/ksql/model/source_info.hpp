#pragma once

#include <cstdint>

#include "pushdown/ksql/model/spelling.hpp"
#include "pushdown/support/list.hpp"

namespace pushdown::ksql::detail {

enum class format : std::uint8_t { none, kafka, json, delimited };

inline constexpr text format_names[] = {"NONE", "KAFKA", "JSON", "DELIMITED"};

constexpr const text& name_of(format form) { return format_names[static_cast<int>(form)]; }

/// How a record's key, or its value, is written.
struct encoding {
    format form = format::none;
    char delimiter = ',';
    bool bare = false;  ///< A lone JSON column stands by itself, not in an object.
};

struct field {
    text name;
    type result;
    text definition{};  ///< Of a derived key column: the expression that its SELECT list names, for suggesting a fix.
};

/// Every source can be read as if these followed its own columns.
inline constexpr field pseudo_fields[] = {
    {"ROWTIME", types::int64}, {"ROWPARTITION", types::int32}, {"ROWOFFSET", types::int64}};
inline constexpr int pseudo_count = 3;

inline constexpr text system_names[] = {"ROWTIME", "ROWPARTITION", "ROWOFFSET", "WINDOWSTART", "WINDOWEND"};

/// Reserved in upper case only: `rowtime` between backquotes is an ordinary name.
constexpr bool is_system_name(const text& name) { return is_one_of(name, system_names) && !has_lower_case(name); }

/// A stream or table, as other statements and the contracts see it. It owns nothing.
struct source_info {
    text name{};
    bool is_table = false;
    text topic{};
    int partitions = 0;  ///< 0 where only the broker knows.
    encoding key{};
    encoding value{};
    range_of<field> fields{};  ///< The key columns, then the value columns.
    int key_count = 0;
    int timestamp = none;  ///< The field that gives a record its time.
    text statement{};
    range_of<source_info> inputs{};  ///< Kept only for a `constexpr` source, which has no pipeline around it.
    bool joins = false;
    text repartition{};  ///< Why its join needs a repartition topic. Empty if it needs none.

    constexpr range_of<field> keys() const { return {fields.data, key_count}; }
    constexpr range_of<field> values() const { return {fields.data + key_count, fields.size - key_count}; }
    constexpr text kind() const { return is_table ? text{"table"} : text{"stream"}; }

    /// Fields and pseudo fields are numbered together.
    constexpr int width() const { return fields.size + pseudo_count; }
    constexpr const field& at(int i) const { return i < fields.size ? fields[i] : pseudo_fields[i - fields.size]; }

    constexpr int find(const text& wanted) const {
        for (int i = 0; i < fields.size; ++i)
            if (fields.data[i].name.hash == wanted.hash && fields.data[i].name == wanted) return i;
        return none;
    }
    constexpr int find_readable(const text& wanted) const {
        int found = find(wanted);
        for (int i = 0; found == none && i < pseudo_count; ++i)
            if (pseudo_fields[i].name == wanted) found = fields.size + i;
        return found;
    }
};

/// Writes `ID INT KEY, V STRING`, marking the keys with `key_word`.
constexpr void write_fields(string_buffer& out, const source_info& source, const text& key_word = "KEY") {
    for (int i = 0; i < source.fields.size; ++i) {
        if (i > 0) out << ", ";
        out << sql_name{source.fields[i].name} << ' ' << sql_type{source.fields[i].result};
        if (i < source.key_count) out << ' ' << key_word;
    }
}

/// The select items that keep a key and copy it into the value: `IP AS ROWKEY, AS_VALUE(IP) AS IP`.
struct key_copy {
    text expression;  ///< Already spelled.
    text value_name;
    text key_name = "ROWKEY";

    friend constexpr string_buffer& operator<<(string_buffer& out, const key_copy& copy) {
        return out << copy.expression << " AS " << sql_name{copy.key_name} << ", AS_VALUE(" << copy.expression
                   << ") AS " << sql_name{copy.value_name};
    }
};

}  // namespace pushdown::ksql::detail
