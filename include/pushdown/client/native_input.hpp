#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "pushdown/client/byte_reader.hpp"
#include "pushdown/client/native_format.hpp"
#include "pushdown/client/wire_column.hpp"

/// Reads a column in the Native format. Memory grows only with the bytes that come, whatever a count says.
namespace pushdown::detail::native {

/// False if JSON comes in another form than text.
inline bool read_prefix(byte_reader& in, const wire_column& column) {
    if (column.is_low_cardinality && in.number<std::uint64_t>() != dictionary_version)
        in.fail("a LowCardinality has an unknown version");
    if (column.kind == wire_kind::json_text) return in.number<std::uint64_t>() == json_as_text;
    return std::ranges::all_of(column.parts, [&](const wire_column& part) { return read_prefix(in, part); });
}

inline std::size_t checked_count(byte_reader& in, std::uint64_t count) {
    if (count > UINT32_MAX) in.fail("the data is damaged: a block has more than 2^32 values");
    return count;
}

inline void read_bytes(byte_reader& in, std::size_t count, byte_buffer& out) {
    while (count > 0) {
        const std::size_t step = std::clamp<std::size_t>(in.at_hand().size(), 1, count);
        out.append(in.take(step));
        in.forget_taken();
        count -= step;
    }
}

/// Short strings are copied in runs, as far as they are at hand.
inline void read_strings(byte_reader& in, std::size_t count, wire_column& column) {
    while (count > 0) {
        const std::string_view ahead = in.at_hand();
        const std::size_t before = column.values.size();
        std::size_t run = 0;
        for (; count > 0 && run < ahead.size(); --count) {
            const auto length = static_cast<unsigned char>(ahead[run]);
            if (length >= 0x80 || run + length >= ahead.size()) break;
            run += length + 1U;
            column.string_ends.put(before + run);
        }
        column.values.append(in.take(run));
        in.forget_taken();
        if (count == 0) return;
        const std::size_t length = in.length();
        column.values.put_length(length);
        in.forget_taken();
        read_bytes(in, length, column.values);
        column.string_ends.put(column.values.size());
        --count;
    }
}

inline void read_column(byte_reader& in, std::size_t count, wire_column& column);

inline void read_plain(byte_reader& in, std::size_t count, wire_column& column) {
    if (column.kind == wire_kind::string || column.kind == wire_kind::json_text) return read_strings(in, count, column);
    const bool has_ends = column.kind == wire_kind::array || column.kind == wire_kind::map;
    const int width = has_ends ? 8 : column.kind == wire_kind::nullable ? 1 : column.bytes;
    read_bytes(in, count * width, column.values);
    if (has_ends) {
        for (std::size_t row = 0; row < count; ++row)
            if (column.end_of(row) < column.begin_of(row))
                in.fail("the data is damaged: an Array ends before it begins");
        count = checked_count(in, column.begin_of(count));
    }
    for (wire_column& part : column.parts) read_column(in, count, part);
}

template <class Key>
void widen_keys(byte_reader& in, std::size_t count, std::size_t entries, byte_buffer& keys) {
    byte_buffer narrow;
    read_bytes(in, count * sizeof(Key), narrow);
    char* const wide = keys.add(count * sizeof(std::uint32_t));
    Key highest = 0;
    for (std::size_t row = 0; row < count; ++row) {
        const auto key = narrow.at<Key>(row);
        const auto widened = static_cast<std::uint32_t>(key);
        std::memcpy(wide + row * sizeof widened, &widened, sizeof widened);
        highest = std::max(highest, key);
    }
    if (highest >= entries) in.fail("the data is damaged: a LowCardinality has a key beyond its dictionary");
}

inline void read_dictionary(byte_reader& in, std::size_t count, wire_column& column) {
    const auto form = in.number<std::uint64_t>();
    if ((form & shared_dictionary) != 0 || (form & own_dictionary) == 0)
        in.fail("a LowCardinality comes without its dictionary");
    const std::size_t entries = checked_count(in, in.number<std::uint64_t>());
    const bool is_nullable = column.kind == wire_kind::nullable;
    read_plain(in, entries, is_nullable ? column.parts[0] : column);
    for (std::size_t entry = 0; is_nullable && entry < entries; ++entry) column.values.put(entry == 0);
    if (in.number<std::uint64_t>() != count)
        in.fail("the data is damaged: a LowCardinality has other rows than its block");
    switch (form & 0xFFU) {
    case 0: return widen_keys<std::uint8_t>(in, count, entries, column.keys);
    case 1: return widen_keys<std::uint16_t>(in, count, entries, column.keys);
    case 2: return widen_keys<std::uint32_t>(in, count, entries, column.keys);
    case 3: return widen_keys<std::uint64_t>(in, count, entries, column.keys);
    default: in.fail("the data is damaged: a LowCardinality has keys of no known width");
    }
}

inline void read_column(byte_reader& in, std::size_t count, wire_column& column) {
    if (count == 0) return;
    column.is_low_cardinality ? read_dictionary(in, count, column) : read_plain(in, count, column);
}

}  // namespace pushdown::detail::native
