#pragma once

#include <string>

#include "pushdown/print/query_printer.hpp"
#include "pushdown/runtime/statement.hpp"

/// The server fills in no parameter within the text of `additional_table_filters`. Such filters are sent as a parameter
/// themselves, with the values in them as quoted strings.
namespace pushdown::detail {

class filter_with_values final : public query_printer {
public:
    filter_with_values(string_buffer& sink, const plan_view& source, const named_texts& values)
        : query_printer{sink, source}, values_{values} {}

private:
    void print_parameter(const expr& e) override {
        const std::string& given = values_[e.index].second;
        const std::string content = e.result.is_array() ? given : unescaped(given);
        string_buffer declared;
        out << "CAST(" << string_literal{text{content}} << ", " << string_literal{(declared << e.result).str()} << ')';
    }

    const named_texts& values_;
};

/// The filters only save reading, so one that the server might find too long is left out.
inline std::string table_filters_with_values(const plan_view& graph, expr_id filters, const named_texts& values) {
    constexpr int longest = 16'000;
    std::string map = "{";
    for (const expr_id entry : graph.operands(filters)) {
        string_buffer condition;
        filter_with_values{condition, graph, values}.print_table_filter(graph.operand(entry, 0));
        if (condition.size() > longest) continue;
        append_quoted(map.append(map.size() > 1 ? "," : ""), graph[entry].name.view());
        append_quoted(map.append(":"), condition.view());
    }
    return map + '}';
}

}  // namespace pushdown::detail
