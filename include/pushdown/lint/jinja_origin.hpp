#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/lint/derived_text.hpp"

/// From a place in the SQL that dbt has compiled back to the model's own file. Jinja keeps no map, but what stands
/// between its tags comes through unchanged; what a tag has written is told at that tag.
namespace pushdown::detail {

class jinja_origin {
public:
    /// The model's template comes first, and then those of the ephemeral models that dbt has put into it.
    jinja_origin(std::string compiled, std::vector<shared_source> templates)
        : compiled_{std::move(compiled)}, templates_{std::move(templates)} {}

    location locate(source_span span) const {
        std::call_once(aligned_, [this] { align(); });
        auto [file, begin] = origin_of(span.begin);
        if (span.end <= span.begin) return file->locate({begin.begin, begin.begin});
        const auto [last_file, last] = origin_of(span.end - 1);
        return file->locate({begin.begin, last_file == file && last.end > begin.begin ? last.end : begin.end});
    }

private:
    struct literal {
        const source_file* file;
        source_span span;

        std::string_view view() const {
            return std::string_view{file->source.text}.substr(span.begin, span.end - span.begin);
        }
    };

    static std::size_t next_tag(std::string_view source, std::size_t from, std::string_view kinds = "{%#") {
        while ((from = source.find('{', from)) < source.size() - 1 &&
               kinds.find(source[from + 1]) == std::string_view::npos)
            ++from;
        return from < source.size() - 1 ? from : source.size();
    }

    static std::size_t end_of_tag(std::string_view source, std::size_t tag) {
        if (tag == source.size()) return tag;
        const char closing[] = {source[tag + 1] == '{' ? '}' : source[tag + 1], '}'};
        return std::min(source.find(std::string_view{closing, 2}, tag + 2), source.size() - 2) + 2;
    }

    /// Without white space at its ends, which a tag may strip. A WITH is cut off, as dbt puts ephemeral models after
    /// it.
    static void add_literal(const source_file& file, std::size_t begin, std::size_t end, bool cuts,
                            std::vector<literal>& out) {
        const std::string_view source = std::string_view{file.source.text}.substr(0, end);
        begin = source.find_first_not_of(" \t\n", begin);
        if (begin == std::string_view::npos) return;
        for (std::size_t at = begin; cuts && at + 4 < end; ++at) {
            if ((at > begin && source[at - 1] != '\n') || !equal_ignoring_case(text{source.substr(at, 4)}, "with"))
                continue;
            add_literal(file, begin, at, false, out);
            return add_literal(file, at + 4, end, false, out);
        }
        out.push_back({&file, {static_cast<int>(begin), static_cast<int>(source.find_last_not_of(" \t\n") + 1)}});
    }

    /// The longest literals find their places first. Those that are alike take their turns, and a loop repeats one.
    void align() const {
        std::vector<literal> literals;
        for (const shared_source& file : templates_) {
            const std::string_view source = file->source.text;
            for (std::size_t at = 0, tag = 0; at < source.size(); at = end_of_tag(source, tag))
                add_literal(*file, at, tag = next_tag(source, at), templates_.size() > 1, literals);
        }
        std::ranges::stable_sort(literals, [](const literal& a, const literal& b) {
            return std::pair{b.view().size(), b.view()} < std::pair{a.view().size(), a.view()};
        });
        constexpr std::size_t shortest_telling = 4;
        for (auto next = literals.begin(); next != literals.end() && next->view().size() >= shortest_telling;) {
            const std::string_view words = next->view();
            const auto alike_end =
                std::find_if(next, literals.end(), [&](const literal& other) { return other.view() != words; });
            for (std::size_t at = 0; (at = compiled_.find(words, at)) != std::string::npos; ++at) {
                if (!is_free(static_cast<int>(at), static_cast<int>(at + words.size()))) continue;
                placed_.emplace(at, *next);
                if (next + 1 != alike_end) ++next;
            }
            next = alike_end;
        }
    }

    bool is_free(int begin, int end) const {
        const auto after = placed_.lower_bound(end);
        return after == placed_.begin() ||
               std::prev(after)->first + std::ssize(std::prev(after)->second.view()) <= begin;
    }

    literal origin_of(int offset) const {
        const auto after = placed_.upper_bound(offset);
        literal before{templates_[0].get(), {0, 0}};
        if (after != placed_.begin()) {
            before = std::prev(after)->second;
            const int place = before.span.begin + offset - std::prev(after)->first;
            if (place < before.span.end) return {before.file, {place, place + 1}};
        }
        const std::string_view source = before.file->source.text;
        const std::size_t tag = source.empty() ? 0 : next_tag(source, before.span.end, "{");
        if (tag == source.size()) return {before.file, {before.span.end, before.span.end}};
        return {before.file, {static_cast<int>(tag), static_cast<int>(end_of_tag(source, tag))}};
    }

    std::string compiled_;
    std::vector<shared_source> templates_;
    mutable std::once_flag aligned_;  ///< Most models have no finding, and are never aligned.
    mutable std::map<int, literal> placed_;
};

}  // namespace pushdown::detail
