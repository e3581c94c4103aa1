#include "pushdown/client/block_writer.hpp"  // NOLINT(misc-header-include-cycle)

#include <utility>

#include "pushdown/client/native_output.hpp"
#include "pushdown/print/quoting.hpp"
#include "pushdown/support/error.hpp"
#include "pushdown/support/linkage.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

inline std::string in_backticks(const text& name) {
    string_buffer out;
    return std::string{write_quoted(out, name, '`').view()};
}

PUSHDOWN_INLINE block_writer::block_writer(const relation& table, const row_description& row)
    : table_{(table.id.database.empty() ? "" : in_backticks(table.id.database) + '.') + in_backticks(table.id.name)} {
    failure problem;
    const list<int> places = match_table(row, table, problem);
    throw_if_failed(problem);
    const range_of<named_column> declared = columns_of(table);
    for (int i = 0; i < places.size(); ++i) {
        const named_column& column = declared[places[i]];
        const auto& [name, spelled] = headings_.emplace_back(column.name.view(), string_of(column.result));
        columns_.emplace_back(wire_term_of(text{spelled})).check_enumerators(row.members[i].type, name);
    }
}

PUSHDOWN_INLINE block_writer::~block_writer() = default;

PUSHDOWN_INLINE statement block_writer::request(named_texts settings) const {
    std::string names;
    for (const auto& heading : headings_)
        names.append(names.empty() ? "" : ", ").append(in_backticks(text{heading.first}));
    // By default the server would cast to the types that the table has now, and put a default for a NULL.
    for (const char* lenience : {"input_format_native_allow_types_conversion", "input_format_null_as_default"})
        settings.emplace_back(lenience, "0");
    return {"INSERT INTO " + table_ + " (" + names + ") FORMAT Native", {}, std::move(settings)};
}

PUSHDOWN_INLINE chunk_source block_writer::body() {
    const std::string_view first = next_piece();
    if (first.empty()) return {};
    return [this, ready = first]() mutable { return ready.empty() ? next_piece() : std::exchange(ready, {}); };
}

PUSHDOWN_INLINE bool block_writer::is_small() const {
    constexpr std::size_t block_bytes = 1 << 20;
    std::size_t held = 0;
    for (const wire_column& column : columns_) held += column.bytes_held();
    return held < block_bytes;
}

/// A piece lacks the last byte of its block until the next block is made. So wherever the rows fail, the server has a
/// broken block, and cannot take the body for whole even if a proxy ends it properly.
PUSHDOWN_INLINE std::string_view block_writer::next_piece() {
    if (!has_more_) return {};
    has_more_ = fill();
    if (rows_ == 0) return {};
    const std::string held_back{out_.view().substr(out_.size() - (out_.size() > 0 ? 1 : 0))};
    out_.clear();
    out_.append(held_back);
    out_.put_length(columns_.size());
    out_.put_length(rows_);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        out_.put_string(headings_[i].first);
        out_.put_string(headings_[i].second);
        native::write_prefix(out_, columns_[i]);
        native::write_column(out_, columns_[i]);
        columns_[i].clear();
    }
    earlier_rows_ += std::exchange(rows_, 0);
    return out_.view().substr(0, out_.size() - (has_more_ ? 1 : 0));
}

PUSHDOWN_INLINE void block_writer::refuse(const wire_column& column, const std::logic_error& cause) const {
    const auto& [name, spelled] = headings_[&column - columns_.data()];
    throw error{string_of("row ", rows_written() + 1, " does not fit the column `", name, "`, which is ", spelled, ": ",
                          cause_in(cause))};
}

}  // namespace pushdown::detail
