#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "pushdown/report/explanation.hpp"

namespace pushdown {

namespace detail {

/// Text for a quoted Graphviz label, in which `\` and `&` would otherwise start escapes and entities.
inline std::string dot_text(std::string_view words) {
    std::string escaped;
    for (const char c : words) {
        if (c == '"' || c == '\\') escaped += '\\';
        escaped += c == '&' ? std::string{"&amp;"} : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
    }
    return escaped;
}

/// The node of the same condition in the nearest layer above, or nothing where the condition starts.
inline std::string dot_predecessor(const explanation& subject, int layer, int id) {
    for (layer = subject.layers[layer].parent; layer >= 0; layer = subject.layers[layer].parent) {
        const auto& lines = subject.layers[layer].conditions;
        for (std::size_t i = 0; i < lines.size(); ++i)
            if (lines[i].id == id) return fmt::format("condition_{}_{}", layer, i);
    }
    return {};
}

}  // namespace detail

/// A Graphviz drawing: the views from the query down to the tables, and beside them each condition's path to its end.
inline std::string to_dot(const explanation& subject) {
    std::string out =
        "digraph pushdown {\n  graph [fontname=Helvetica, nodesep=0.35, ranksep=0.35];\n"
        "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\", fillcolor=white];\n";
    const auto add = std::back_inserter(out);
    for (int at = 0; at < static_cast<int>(subject.layers.size()); ++at) {
        const layer_report& layer = subject.layers[at];
        fmt::format_to(add, "  layer_{} [label=\"{}\", shape={}, style=filled, fillcolor=\"#e3e8f0\"];\n", at,
                       detail::dot_text(layer.title), layer.read >= 0 ? "cylinder" : "box");
        if (layer.parent >= 0) fmt::format_to(add, "  layer_{} -> layer_{} [color=gray50];\n", layer.parent, at);
        for (std::size_t i = 0; i < layer.conditions.size(); ++i) {
            const condition_report& line = layer.conditions[i];
            const std::string name = fmt::format("condition_{}_{}", at, i);
            const std::string_view fill = line.stopped           ? "#f8d0cc"
                                          : line.prunes          ? "#cdebd0"
                                          : line.outcome.empty() ? "white"
                                                                 : "#fcefc0";
            const std::string outcome =
                line.outcome.empty() ? "" : "\\n" + detail::dot_text(line.outcome.substr(0, line.outcome.find(';')));
            fmt::format_to(add, "  {} [label=\"{}{}\", fillcolor=\"{}\"];\n", name,
                           detail::dot_text(line.starts ? line.written : line.form), outcome, fill);
            fmt::format_to(add, "  {{ rank=same; layer_{} -> {} [style=invis]; }}\n", at, name);
            if (const std::string from = detail::dot_predecessor(subject, at, line.id); !from.empty())
                fmt::format_to(add, "  {} -> {};\n", from, name);
        }
    }
    return out + "}\n";
}

}  // namespace pushdown
