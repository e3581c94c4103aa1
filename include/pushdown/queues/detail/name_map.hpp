#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <unordered_map>

namespace pushdown::queues::detail {

/// Eight bytes a step, and inline: with `std::hash`, finding the queue is a third of the cost of admission.
struct name_hash {
    std::size_t operator()(std::string_view name) const noexcept {
        std::uint64_t hash = name.size();
        std::uint64_t word = 0;
        const auto mix = [&hash](std::uint64_t bits) { hash = (hash ^ bits ^ (hash >> 32)) * 0x9E3779B97F4A7C15; };
        if (name.size() < sizeof word) {
            for (const char c : name) word = word << 8 | static_cast<unsigned char>(c);
            mix(word);
        } else {
            for (std::size_t at = 0; at < name.size(); at += sizeof word) {
                std::memcpy(&word, name.data() + std::min(at, name.size() - sizeof word), sizeof word);
                mix(word);
            }
        }
        return hash;
    }
};

/// It does not own the names.
template <class Value>
using name_map = std::unordered_map<std::string_view, Value, name_hash>;

}  // namespace pushdown::queues::detail
