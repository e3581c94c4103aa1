#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/runtime/statement.hpp"

namespace pushdown {

/// The fields of one row, as text. NULL is `\N`.
using text_row = std::vector<std::string>;

namespace detail {

inline std::vector<text_row> parse_tsv(std::string_view text) {
    std::vector<text_row> rows;
    text_row fields;
    for (std::size_t end = 0; (end = text.find_first_of("\t\n")) != std::string_view::npos;) {
        fields.push_back(unescaped(text.substr(0, end)));
        if (text[end] == '\n') rows.push_back(std::exchange(fields, {}));
        text.remove_prefix(end + 1);
    }
    return rows;
}

}  // namespace detail

/// What a statement printed and what it cost.
class query_result {
public:
    query_result() = default;
    query_result(std::string text, std::uint64_t rows_read, std::uint64_t bytes_read, double seconds)
        : text_(std::move(text)), rows_read_(rows_read), bytes_read_(bytes_read), seconds_(seconds) {}

    const std::string& text() const& { return text_; }
    std::string text() && { return std::move(text_); }

    /// Rows and bytes read from storage, however many were returned.
    std::uint64_t rows_read() const { return rows_read_; }
    std::uint64_t bytes_read() const { return bytes_read_; }
    double seconds() const { return seconds_; }

    /// The rows of a TSV result, as a random-access view that may outlive it.
    auto rows() const {
        const auto all = std::make_shared<const std::vector<text_row>>(detail::parse_tsv(text_));
        return ranges::views::iota(0, static_cast<int>(all->size())) |
               ranges::views::transform([all](int i) { return (*all)[i]; });
    }

private:
    std::string text_;
    std::uint64_t rows_read_ = 0;
    std::uint64_t bytes_read_ = 0;
    double seconds_ = 0;
};

}  // namespace pushdown
