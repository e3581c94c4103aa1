#pragma once

#include "pushdown/analysis/verdict.hpp"
#include "pushdown/ksql/model/source_info.hpp"
#include "pushdown/support/failure.hpp"

/// What can be promised of a stream or table. The reason for a `no` ends in the fix.
namespace pushdown::ksql::detail {

/// Writes `` `A`, `B` ``.
constexpr void write_names(string_buffer& out, const auto& named, const auto& name_of_item) {
    for (int i = 0; i < named.size; ++i) out << (i > 0 ? text{", `"} : text{"`"}) << name_of_item(named[i]) << '`';
}

/// A name for a key column that gives its own to its copy.
constexpr string_buffer spare_key_name(const source_info& source, const text& value_name) {
    string_buffer name;
    source.key_count == 1 ? name << "ROWKEY" : name << value_name << "_KEY";
    while (name.str() == value_name || source.find(name.str()) != none) name << '_';
    return name;
}

/// How to get a key column into the value under `name`.
constexpr void write_copy_fix(string_buffer& why, const source_info& source, const field& key, const text& name) {
    string_buffer own_name;
    own_name << sql_name{key.name};
    const string_buffer spare = spare_key_name(source, name);
    const key_copy copy{key.definition.empty() ? own_name.str() : key.definition, name,
                        key.name == name ? spare.str() : key.name};
    why << (key.definition.empty() ? text{"; derive a source that selects `"} : text{"; select `"}) << copy << '`';
}

/// The key column called `name`, or failing that the one selected from a column of that name.
constexpr int find_key(const source_info& source, const text& name) {
    int found = none;
    for (int i = 0; i < source.key_count; ++i) {
        const text& origin = source.fields[i].definition;
        const int dot = origin.find('.');
        if (equal_ignoring_case(source.fields[i].name, name)) return i;
        if (equal_ignoring_case(dot < origin.size ? origin.from(dot + 1) : origin, name)) found = i;
    }
    return found;
}

constexpr suggestion closest_field(const source_info& source, const text& name) {
    suggestion hint{name};
    for (const field& column : source.fields) hint.offer(column.name);
    return hint;
}

constexpr verdict judge_key(const source_info& source, range_of<text> wanted) {
    string_buffer why;
    bool equal = wanted.size == source.key_count;
    for (int i = 0; equal && i < wanted.size; ++i) equal = wanted[i] == source.fields[i].name;
    why << source.name << (source.key_count == 0 ? text{" has no key"} : text{" is keyed by "});
    write_names(why, source.keys(), [](const field& key) { return key.name; });
    if (equal) return because(answer::yes, why);
    for (const text& name : wanted)
        if (source.find(name) == none)
            return because(answer::no, why, ", and has no column `", name, '`', closest_field(source, name));
    why << "; derive a source with `" << (source.is_table ? text{"GROUP BY "} : text{"PARTITION BY "});
    for (int i = 0; i < wanted.size; ++i) (i > 0 ? why << ", " : why) << sql_name{wanted[i]};
    return because(answer::no, why, wanted.empty() ? text{"NULL`"} : text{"`"});
}

constexpr verdict judge_value(const source_info& source, range_of<text> wanted) {
    string_buffer why;
    for (const text& name : wanted) {
        if (source.find(name) >= source.key_count) continue;
        const suggestion hint = closest_field(source, name);
        const int key = find_key(source, name);
        if (key == none || (equal_ignoring_case(hint.best(), name) && source.find(hint.best()) >= source.key_count))
            return because(answer::no, "the value of ", source.name, " has no column `", name, '`', hint);
        why << '`' << name << "` is only in the key of " << source.name;
        write_copy_fix(why, source, source.fields[key], name);
        return because(answer::no, why);
    }
    write_names(why << "the value of " << source.name << " has ", wanted, [](const text& name) { return name; });
    return because(answer::yes, why);
}

constexpr verdict judge_join(const source_info& source) {
    if (!source.joins) return because(answer::no, "the statement of ", source.name, " has no join");
    if (source.repartition.empty())
        return because(answer::yes, "both sides of the join in ", source.name, " are keyed by what it compares");
    return because(answer::no, "the join in ", source.name, " repartitions: ", source.repartition);
}

/// A statement that derives `name` from the source, with every key column in the value too.
constexpr void write_key_copying_statement(string_buffer& out, const source_info& source, const text& name) {
    out << (source.is_table ? text{"CREATE TABLE "} : text{"CREATE STREAM "}) << sql_name{name};
    if (source.value.form == format::kafka || source.value.form == format::none) out << " WITH (VALUE_FORMAT='JSON')";
    for (int i = 0; i < source.fields.size; ++i) {
        string_buffer column;
        column << sql_name{source.fields[i].name};
        out << (i == 0 ? text{" AS SELECT "} : text{", "});
        if (i < source.key_count)
            out << key_copy{column.str(), source.fields[i].name, spare_key_name(source, source.fields[i].name).str()};
        else
            out << column;
    }
    out << " FROM " << sql_name{source.name} << " EMIT CHANGES;";
}

}  // namespace pushdown::ksql::detail
