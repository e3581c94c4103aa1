#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/parse/source_map.hpp"

namespace pushdown::detail {

using shared_source = std::shared_ptr<const source_file>;

inline shared_source share(source_text source) { return std::make_shared<const source_file>(std::move(source)); }

/// Makes a text of pieces of another, so that each place in it is told as a place in that one.
class derived_text {
public:
    explicit derived_text(shared_source original) : original_{std::move(original)} {}

    void copy(source_span part) {
        if (part.end > part.begin)
            put(std::string_view{original_->source.text}.substr(part.begin, part.end - part.begin), part, true);
    }

    /// Adds words that stand for a part of the original.
    void replace(source_span part, std::string_view words) { put(words, part, false); }

    source_text finish() && {
        const std::string name = original_->source.name;
        return {name, std::move(text_),
                [original = std::move(original_), pieces = std::move(pieces_)](source_span span) {
                    if (!span || pieces.empty()) return location{original->source.name};
                    const int begin = piece_at(pieces, span.begin).begin_of(span.begin);
                    const int end = span.end > span.begin ? piece_at(pieces, span.end - 1).end_of(span.end) : begin;
                    return original->locate({begin, std::max(begin, end)});
                }};
    }

private:
    struct piece {
        int start;
        source_span origin;
        bool is_copy;

        int begin_of(int offset) const {
            return is_copy ? std::min(origin.begin + offset - start, origin.end) : origin.begin;
        }
        int end_of(int offset) const { return is_copy ? begin_of(offset) : origin.end; }
    };

    static const piece& piece_at(const std::vector<piece>& pieces, int offset) {
        return *std::prev(std::ranges::upper_bound(pieces, offset, {}, &piece::start));
    }

    void put(std::string_view words, source_span origin, bool is_copy) {
        pieces_.push_back({static_cast<int>(text_.size()), origin, is_copy});
        text_ += words;
    }

    shared_source original_;
    std::string text_;
    std::vector<piece> pieces_;
};

}  // namespace pushdown::detail
