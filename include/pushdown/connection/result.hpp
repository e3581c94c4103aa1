#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/connection/view_base.hpp"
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

/// The rows of a TSV result, as a random-access view that may outlive it. A single row is given as a copy, which may in
/// turn outlive the view.
class text_rows : public detail::view_base {
public:
    text_rows() : text_rows{std::string_view{}} {}
    explicit text_rows(std::string_view tsv) : all_{new std::vector<text_row>(detail::parse_tsv(tsv))} {}

    auto begin() const { return all_->begin(); }
    auto end() const { return all_->end(); }
    std::size_t size() const { return all_->size(); }
    bool empty() const { return all_->empty(); }
    explicit operator bool() const { return !empty(); }

    text_row operator[](std::size_t index) const { return (*all_)[index]; }
    text_row at(std::size_t index) const { return all_->at(index); }
    text_row front() const { return all_->front(); }
    text_row back() const { return all_->back(); }

private:
    std::shared_ptr<const std::vector<text_row>> all_;
};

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

    text_rows rows() const { return text_rows{text_}; }

private:
    std::string text_;
    std::uint64_t rows_read_ = 0;
    std::uint64_t bytes_read_ = 0;
    double seconds_ = 0;
};

}  // namespace pushdown
