#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/client/matching.hpp"
#include "pushdown/client/wire_column.hpp"
#include "pushdown/connection/chunk_source.hpp"
#include "pushdown/runtime/statement.hpp"

namespace pushdown::detail {

/// Makes an INSERT and its body in the Native format, one block at a time. All but taking rows apart is here, and so
/// compiled once.
class block_writer {
public:
    block_writer(const relation& table, const row_description& row);
    block_writer(const block_writer&) = delete;
    block_writer& operator=(const block_writer&) = delete;
    virtual ~block_writer();

    statement request(named_texts settings) const;

    /// Makes the first block at once, so that its faults are found before anything is sent. Empty if there is no row.
    chunk_source body();

    std::uint64_t rows_written() const { return earlier_rows_ + rows_; }

protected:
    /// Adds rows to the columns while `has_room()`. False if there are no more.
    virtual bool fill() = 0;

    bool has_room() const { return (rows_ >= rows_between_checks && rows_ % rows_between_checks != 0) || is_small(); }
    [[noreturn]] void refuse(const wire_column& column, const std::logic_error& cause) const;

    std::vector<wire_column> columns_;  ///< For each member.
    std::size_t rows_ = 0;

private:
    static constexpr std::size_t rows_between_checks = 32;

    bool is_small() const;
    std::string_view next_piece();

    std::string table_;
    named_texts headings_;
    byte_buffer out_;
    std::uint64_t earlier_rows_ = 0;
    bool has_more_ = true;
};

}  // namespace pushdown::detail

#ifndef PUSHDOWN_COMPILED
#include "pushdown/client/block_writer.ipp"
#endif
