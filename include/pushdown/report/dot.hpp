#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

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

/// The same, with a line break at the last space that keeps each line short.
inline std::string dot_lines(std::string_view words) {
    constexpr std::size_t widest = 34;
    std::string lines;
    while (words.size() > widest) {
        const std::size_t space = std::min(words.rfind(' ', widest), words.find(' ', widest));
        if (space == std::string_view::npos) break;
        lines += dot_text(words.substr(0, space)) + "\\n";
        words.remove_prefix(space + 1);
    }
    return lines + dot_text(words);
}

/// Draws each layer as a row: its view or table, then its conditions. Each condition keeps to a column.
class dot_printer {
public:
    explicit dot_printer(const explanation& subject) : subject_{subject}, nodes_(subject.layers.size()) {}

    std::string run() && {
        out_ =
            "digraph pushdown {\n"
            "  graph [nodesep=0.3, ranksep=0.3, pad=0.15];\n"
            "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\", color=\"#8c959f\", "
            "margin=\"0.15,0.08\"];\n"
            "  edge [color=\"#57606a\", arrowsize=0.7];\n";
        for (int at = 0; at < static_cast<int>(subject_.layers.size()); ++at) print_layer(at);
        return std::move(out_) + "}\n";
    }

private:
    void print_layer(int at) {
        const layer_report& layer = subject_.layers[at];
        std::string row = fmt::format("layer_{}", at);
        out_ += fmt::format("  {} [label=\"{}\", shape={}, style=filled, fillcolor=\"#dde6f3\", group=layers];\n", row,
                            dot_lines(layer.title), layer.read >= 0 ? "cylinder" : "box");
        if (layer.parent >= 0)
            out_ += fmt::format("  layer_{} -> {} [arrowhead=none, penwidth=2];\n", layer.parent, row);
        for (int i = 0; const condition_report& line : layer.conditions) {
            const std::string name = fmt::format("condition_{}_{}", at, i++);
            print_condition(line, name, layer.parent);
            nodes_[at].emplace(line.id, name);
            row += " -> " + name;
        }
        if (!layer.conditions.empty()) out_ += fmt::format("  {{ rank=same; {} [style=invis]; }}\n", row);
    }

    void print_condition(const condition_report& line, const std::string& name, int above) {
        const std::string_view fill = line.stopped                 ? "#f8d0cc"
                                      : line.prunes == answer::yes ? "#cdebd0"
                                      : line.outcome.empty()       ? "white"
                                                                   : "#fcefc0";
        std::string label = dot_lines(line.starts ? line.written : line.form);
        if (!line.outcome.empty()) label += "\\n\\n" + dot_lines(line.outcome.substr(0, line.outcome.find(';')));
        out_ += fmt::format("  {} [label=\"{}\", fillcolor=\"{}\", group=condition_{}];\n", name, label, fill, line.id);
        while (above >= 0 && !nodes_[above].contains(line.id)) above = subject_.layers[above].parent;
        if (above >= 0) out_ += fmt::format("  {} -> {};\n", nodes_[above].at(line.id), name);
    }

    const explanation& subject_;
    std::vector<std::map<int, std::string>> nodes_;  ///< Of each layer, by condition.
    std::string out_;
};

}  // namespace detail

/// A Graphviz drawing: the views from the query down to the tables, and beside them each condition's path to its end.
inline std::string to_dot(const explanation& subject) { return detail::dot_printer{subject}.run(); }

}  // namespace pushdown
