#pragma once

#include <fmt/color.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <range/v3/view/filter.hpp>
#include <range/v3/view/transform.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/report/explanation.hpp"

namespace pushdown {

enum class colours : bool { off, on };

namespace detail {

/// Draws an explanation as a tree, from the query down to its tables.
class tree_printer {
public:
    tree_printer(const explanation& subject, colours use)
        : subject_{subject}, use_{use}, children_(subject.layers.size()) {
        for (int i = 1; i < static_cast<int>(subject.layers.size()); ++i)
            children_[subject.layers[i].parent].push_back(i);
    }

    std::string run() && {
        if (!subject_.layers.empty()) print_layer(0, "", "");
        for (const warning& one : subject_.warnings) {
            const auto colour =
                one.severity == severity::wrong_rows ? fmt::terminal_color::red : fmt::terminal_color::yellow;
            out_ += fmt::format("\n{} [{}]: {}\n", styled(fg(colour) | fmt::emphasis::bold, to_string(one.severity)),
                                one.code, one.message);
        }
        if (subject_.is_version_assumed)
            out_ += fmt::format("\nFor ClickHouse {}, as no version was named.\n", subject_.version);
        return std::move(out_);
    }

private:
    std::string styled(fmt::text_style style, std::string_view words) const {
        return use_ == colours::on ? fmt::format(style, "{}", words) : std::string{words};
    }

    void print_layer(int index, const std::string& branch, const std::string& indent) {
        const layer_report& layer = subject_.layers[index];
        const std::vector<int>& below = children_[index];
        const std::string margin = indent + (below.empty() ? "   " : "│  ");
        out_ += branch + styled(fmt::emphasis::bold, layer.title) + '\n';
        for (const condition_report& line : layer.conditions)
            out_ += margin + condition_line(line, layer.read >= 0) + '\n';
        if (layer.read >= 0) print_read(subject_.reads[layer.read], margin);
        for (const int child : below) {
            const bool last = child == below.back();
            print_layer(child, indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "));
        }
    }

    std::string condition_line(const condition_report& line, bool at_table) const {
        const bool as_it_is = line.form == line.written || (at_table && !line.outcome.empty());
        std::string condition = as_it_is ? line.form : fmt::format("{}  becomes  {}", line.written, line.form);
        if (line.outcome.empty()) return condition;
        const auto colour = line.stopped                 ? fmt::terminal_color::red
                            : line.prunes == answer::yes ? fmt::terminal_color::green
                                                         : fmt::terminal_color::yellow;
        return fmt::format("{}  → {}", condition, styled(fg(colour), line.outcome));
    }

    static std::string projection_line(const projection_report& one) {
        if (one.serves == answer::no) return fmt::format("projection {} cannot serve: {}", one.name, one.obstacle);
        const char* const key = one.key.prunes == answer::yes  ? "its key prunes"
                                : one.key.prunes == answer::no ? "its key prunes nothing"
                                                               : "its key may prune";
        return fmt::format("projection {} {} serve, and {}{}{}", one.name, one.serves == answer::yes ? "can" : "may",
                           key, one.obstacle.empty() ? "" : ": ", one.obstacle);
    }

    void print_read(const read_report& read, const std::string& margin) {
        const std::vector<std::pair<std::string_view, const index_report*>> keys{
            {"Min-Max", &read.minmax}, {"Partition", &read.partition}, {"PrimaryKey", &read.primary_key}};
        auto lines = keys | ranges::views::filter([](const auto& key) { return !key.second->ranges.empty(); }) |
                     ranges::views::transform([](const auto& key) {
                         return fmt::format("{}: {}", key.first, fmt::join(key.second->ranges, " and "));
                     });
        for (const std::string& line : lines) out_ += margin + styled(fmt::emphasis::faint, line) + '\n';
        if (read.search == key_search::binary || read.search == key_search::generic)
            out_ += margin +
                    styled(fmt::emphasis::faint, read.search == key_search::binary
                                                     ? "PrimaryKey: binary search"
                                                     : "PrimaryKey: generic exclusion search") +
                    '\n';
        for (const projection_report& one : read.projections) out_ += margin + projection_line(one) + '\n';
        if (!read.doubt.empty()) out_ += margin + "unknown: " + read.doubt + '\n';
    }

    const explanation& subject_;
    colours use_;
    std::vector<std::vector<int>> children_;
    std::string out_;
};

}  // namespace detail

inline std::string to_text(const explanation& subject, colours use = colours::off) {
    return detail::tree_printer{subject, use}.run();
}

}  // namespace pushdown

template <>
struct fmt::formatter<pushdown::explanation> : fmt::formatter<fmt::string_view> {
    auto format(const pushdown::explanation& subject, auto& context) const {
        return fmt::formatter<fmt::string_view>::format(to_text(subject), context);
    }
};

template <>
struct fmt::formatter<pushdown::verdict> : fmt::formatter<fmt::string_view> {
    auto format(const pushdown::verdict& subject, auto& context) const {
        return fmt::formatter<fmt::string_view>::format(
            fmt::format("{}: {}", to_string(subject.value()), subject.reason()), context);
    }
};
