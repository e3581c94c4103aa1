#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "pushdown/client/native_format.hpp"
#include "pushdown/client/wire_column.hpp"

/// Writes a column in the Native format.
namespace pushdown::detail::native {

inline void write_prefix(byte_buffer& out, const wire_column& column) {
    if (column.is_low_cardinality) out.put(dictionary_version);
    if (column.kind == wire_kind::json_text) out.put(json_as_text);
    for (const wire_column& part : column.parts) write_prefix(out, part);
}

/// Takes the first value off the bytes of a column without parts. A string keeps its length.
inline std::string_view take_value(std::string_view& rest, const wire_column& column) {
    std::size_t size = column.bytes;
    if (column.kind == wire_kind::string) {
        std::size_t length = 0;
        do length |= std::size_t{static_cast<unsigned char>(rest[size]) & 0x7FU} << (7 * size);
        while ((rest[size++] & 0x80) != 0);
        size += length;
    }
    const std::string_view value = rest.substr(0, size);
    rest.remove_prefix(size);
    return value;
}

template <class Key>
void write_keys(byte_buffer& out, const std::vector<std::uint32_t>& keys) {
    char* room = out.add(keys.size() * sizeof(Key));
    for (const std::uint32_t key : keys) std::memcpy(std::exchange(room, room + sizeof(Key)), &key, sizeof(Key));
}

/// FNV-1a, which for the short values of a LowCardinality is quicker than `std::hash`.
struct short_hash {
    std::size_t operator()(std::string_view bytes) const {
        std::uint64_t sum = 0xCBF29CE484222325;
        for (const char byte : bytes) sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
        return sum;
    }
};

inline void write_dictionary(byte_buffer& out, const wire_column& column) {
    const bool is_nullable = column.kind == wire_kind::nullable;
    const wire_column& plain = is_nullable ? column.parts[0] : column;
    // As in the engine's own dictionaries, NULL and then the default come first.
    const std::string zeros(plain.kind == wire_kind::string ? 1 : plain.bytes, '\0');
    byte_buffer dictionary;
    if (is_nullable) dictionary.append(zeros);
    dictionary.append(zeros);
    std::uint32_t entries = is_nullable ? 2 : 1;
    std::unordered_map<std::string_view, std::uint32_t, short_hash> known{{zeros, entries - 1}};

    std::vector<std::uint32_t> keys;
    for (std::string_view rest = plain.values.view(); !rest.empty();) {
        const auto [entry, is_new] = known.try_emplace(take_value(rest, plain), entries);
        if (is_new) dictionary.append(entry->first), ++entries;
        keys.push_back(is_nullable && column.values.at<char>(keys.size()) != 0 ? 0 : entry->second);
    }
    if (keys.empty()) return;

    const unsigned width = entries <= UINT8_MAX ? 0 : entries <= UINT16_MAX ? 1 : 2;
    out.put(own_dictionary | width);
    out.put(std::uint64_t{entries});
    out.append(dictionary.view());
    out.put(std::uint64_t{keys.size()});
    (width == 0   ? write_keys<std::uint8_t>
     : width == 1 ? write_keys<std::uint16_t>
                  : write_keys<std::uint32_t>)(out, keys);
}

inline void write_column(byte_buffer& out, const wire_column& column) {
    if (column.is_low_cardinality) return write_dictionary(out, column);
    out.append(column.values.view());
    for (const wire_column& part : column.parts) write_column(out, part);
}

}  // namespace pushdown::detail::native
