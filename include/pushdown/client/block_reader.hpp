#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "pushdown/client/matching.hpp"
#include "pushdown/client/wire_column.hpp"
#include "pushdown/connection/chunk_source.hpp"
#include "pushdown/runtime/statement.hpp"

namespace pushdown {

/// The formats that rows are read from. The first is RowBinaryWithNamesAndTypes.
enum class binary_format : std::uint8_t { row_binary, native };

namespace detail {

struct row_source {
    chunk_source bytes;
    binary_format format = binary_format::row_binary;
    row_use use = row_use::read;
    /// Asks again, with JSON as text. It is called before the first row or never.
    std::function<chunk_source()> with_json_as_text{};
};

chunk_source source_of(std::string whole);
chunk_source source_of(std::istream& in);

/// A setting of each format makes JSON come as text.
bool asks_for_json_text(const statement& sent, binary_format format);
statement asking_for_json_text(statement sent, binary_format format);

/// Reads a result into columns, some rows at a time. All but making rows of them is here, and so compiled once.
class block_reader {
public:
    /// Reads the first rows, and checks the columns against the row. Throws `error`, as `advance` does.
    block_reader(row_source source, const row_description& row);
    block_reader(const block_reader&) = delete;
    block_reader& operator=(const block_reader&) = delete;
    virtual ~block_reader();

    /// Takes it over. One function for all kinds of row, as each `shared_ptr` is dear to compile.
    static std::shared_ptr<block_reader> share(block_reader* made);

protected:
    /// False at the end.
    bool advance() { return ++row_ < rows_ || read_block(); }

    /// For the member whose value was being read.
    [[noreturn]] void refuse(std::size_t member, const std::logic_error& cause) const;

    std::vector<const wire_column*> columns_;  ///< For each member.
    std::size_t row_ = SIZE_MAX;

private:
    class decoder;

    bool read_block();

    std::unique_ptr<decoder> decoder_;
    std::size_t rows_ = 0;
};

}  // namespace detail
}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/client/block_reader.ipp"
#endif
