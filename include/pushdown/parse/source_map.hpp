#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/parse/source_text.hpp"
#include "pushdown/support/source_span.hpp"

/// From spans to files, lines and columns.
namespace pushdown::detail {

/// A query's bytes are numbered as in its file. Those of a schema come after, file by file.
inline constexpr int first_schema_position = limits::source_bytes + 1;

/// A text whose bytes count from `first_position`. No place in it costs a pass over the whole.
class source_file {
public:
    explicit source_file(source_text whole, int first = 0) : source{std::move(whole)}, first_position{first} {
        if (source.text.size() >= locator::stride) landmarks_ = locator{{}, source.text}.landmarks();
    }

    location locate(source_span span) const {
        const source_span own{span.begin - first_position, span.end - first_position};
        if (source.origin) return source.origin(own);
        const std::size_t mark = std::min<std::size_t>(own.begin, source.text.size()) / locator::stride;
        return locator{source.name, source.text, mark == 0 ? locator::cursor{} : landmarks_[mark]}(own);
    }

    source_text source;
    int first_position;

private:
    std::vector<locator::cursor> landmarks_;
};

/// The files of a schema. They share one numbering, as ALTER mixes them in one plan.
class source_map {
public:
    const source_file& add(source_text source) {
        if (end_ + static_cast<long long>(source.text.size()) >= INT32_MAX)
            throw error{"the schema is too long: all its files must stay under 1.9 GiB", {source.name}};
        const int start = std::exchange(end_, end_ + static_cast<int>(source.text.size()) + 1);
        return files_.emplace_back(std::move(source), start);
    }

    /// Of the file in which the position lies, or `none`.
    int index_of(int position) const {
        const auto after = std::ranges::upper_bound(files_, position, {}, &source_file::first_position);
        return after == files_.begin() ? none : static_cast<int>(after - files_.begin()) - 1;
    }

    /// Nowhere, unless the span lies in one of the files.
    location locate(source_span span) const {
        const int index = index_of(span.begin);
        return index == none ? location{} : files_[index].locate(span);
    }

private:
    std::deque<source_file> files_;  ///< Plans point into their texts.
    int end_ = first_schema_position;
};

}  // namespace pushdown::detail
