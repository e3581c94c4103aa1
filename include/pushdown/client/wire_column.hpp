#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/client/byte_buffer.hpp"
#include "pushdown/client/member_type.hpp"
#include "pushdown/scalars/labels.hpp"

namespace pushdown::detail {

/// Some rows of one column, laid out as in the Native format. Every format is read into these, and rows are written to
/// them, so a C++ type needs to know no format. A value that it cannot hold throws a `std::logic_error`.
struct wire_column : wire_form {
    explicit wire_column(const wire_term& term);

    /// Numbers one after another; strings each after its length; a Nullable's flags; where each Array or Map ends.
    byte_buffer values;
    byte_buffer string_ends;  ///< Only where it is read.
    byte_buffer keys;         ///< A LowCardinality that was read holds each value once, and these say which is whose.
    bool is_low_cardinality;
    std::vector<wire_column> parts;
    label_table labels;

    void clear();
    std::size_t bytes_held() const;

    /// Throws `error` if a C++ enum in the member gives another number to one of the column's labels.
    void check_enumerators(const member_type& member, std::string_view column_name) const;

    std::size_t place_of(std::size_t row) const { return keys.size() == 0 ? row : keys.at<std::uint32_t>(row); }
    std::size_t begin_of(std::size_t row) const { return row == 0 ? 0 : end_of(row - 1); }
    std::size_t end_of(std::size_t row) const { return values.at<std::uint64_t>(row); }

    std::string_view string_at(std::size_t row) const {
        const char* start = values.data() + (row == 0 ? 0 : string_ends.at<std::size_t>(row - 1));
        while ((*start++ & 0x80) != 0) {
        }
        return {start, values.data() + string_ends.at<std::size_t>(row)};
    }

    int enum_number_at(std::size_t row) const {
        return bytes == 1 ? values.at<std::int8_t>(row) : values.at<std::int16_t>(row);
    }
    std::string_view label_at(std::size_t row) const { return labels[labels.place_of(enum_number_at(row))].name; }

    /// As the engine would print it.
    void read_text(std::size_t row, std::string& out) const;

    void put_text(std::string_view written);
    void put_enum_number(long long number);
    void put_default();

    /// Opens an Array or a Map, whose elements then go to the parts.
    void put_size(std::size_t size) {
        values.put(std::uint64_t{begin_of(values.size() / sizeof(std::uint64_t)) + size});
    }

    /// Days of a date, or ticks of a time.
    void put_count(std::int64_t count) {
        if (count < lowest_ || count > highest_) refuse_count();
        if (bytes == 2)
            values.put(static_cast<std::uint16_t>(count));
        else if (bytes == 4)
            values.put(static_cast<std::uint32_t>(count));
        else
            values.put(count);
    }

private:
    void set_limits();
    [[noreturn]] void refuse_count() const;

    std::int64_t lowest_ = 0;
    std::int64_t highest_ = 0;
};

/// Its message, to go on from a sentence that names the column.
inline std::string_view cause_in(const std::logic_error& refusal) {
    constexpr std::string_view opening = "pushdown: ";
    const std::string_view whole = refusal.what();
    return whole.substr(whole.starts_with(opening) ? opening.size() : 0);
}

}  // namespace pushdown::detail

#ifndef PUSHDOWN_COMPILED
#include "pushdown/client/wire_column.ipp"
#endif
