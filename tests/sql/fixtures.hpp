#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/print/query_printer.hpp"
#include "pushdown/report/json.hpp"

namespace sql_tests {

using harness::contains;
using names = std::vector<std::string>;

inline std::string corpus(const std::string& name) {
    return harness::read_file(harness::source_path("tests/sql/corpus/" + name + ".sql"));
}

inline const pushdown::catalog& shop() {
    static const auto loaded = pushdown::catalog::from_text(corpus("schema"));
    return loaded;
}

inline bool is_printable(const pushdown::query& subject) {
    return !plan_of(subject).body.nodes[plan_of(subject).root].as_written_only;
}

/// The query as the printer writes it. `to_sql` would give a parsed one back as it came.
inline std::string printed(const pushdown::query& subject) {
    pushdown::detail::string_buffer out;
    print_query(out, plan_of(subject).body, plan_of(subject).root);
    return std::string{out.view()};
}

/// The error that `action` throws.
pushdown::error refusal(const auto& action) {
    try {
        action();
    } catch (const pushdown::error& refused) {
        return refused;
    }
    FAIL("it was accepted");
    return pushdown::error{""};
}

inline names relation_names(const pushdown::catalog& schema) {
    names all;
    for (const auto& info : schema.relations()) all.push_back(info.name());
    return all;
}

inline names column_names(const pushdown::relation_info& info) {
    names all;
    for (const auto& column : info.columns()) all.push_back(column.name);
    return all;
}

/// `piece(0)` to `piece(count - 1)`, with the separator between them.
std::string joined(int count, std::string_view separator, const auto& piece) {
    std::string whole;
    for (int i = 0; i < count; ++i) whole.append(i > 0 ? separator : "").append(piece(i));
    return whole;
}

inline std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
    for (auto at = text.find(old_part); at != std::string::npos; at = text.find(old_part, at + new_part.size()))
        text.replace(at, old_part.size(), new_part);
    return text;
}

}  // namespace sql_tests
