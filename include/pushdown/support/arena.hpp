#pragma once

#include "pushdown/support/list.hpp"

namespace pushdown::detail {

/// A growable array of values that never change. Outgrown blocks are kept, so a reference into the arena stays good
/// while more is added: code that reads one tree can build another beside it.
template <class T>
class arena {
    static_assert(__is_trivially_copyable(T));

public:
    constexpr arena() = default;
    arena(const arena&) = delete;
    arena& operator=(const arena&) = delete;
    constexpr ~arena() {
        if (capacity_ > 0) free_room(data, capacity_);
        for (int i = 0; i < outgrown_.size(); ++i) free_room(outgrown_[i].data, outgrown_[i].capacity);
    }

    constexpr int push(const T& value) {
        if (size == capacity_) reserve(size * 2 + 8);
        std::construct_at(data + size, value);
        return size++;
    }

    /// Room for `count` more, which the caller must assign.
    constexpr T* extend(int count)
        requires is_scalar<T>
    {
        if (size + count > capacity_) reserve(size * 2 + count + 8);
        size += count;
        return count == 0 ? nullptr : data + (size - count);
    }

    constexpr void reserve(int capacity) {
        if (capacity <= capacity_) return;
        if (std::is_constant_evaluated()) capacity += 128;  // there, room is free and moving is not
        T* const grown = allocate_room<T>(capacity);
        if constexpr (is_scalar<T>)
            for (int i = 0; i < size; ++i) grown[i] = data[i];
        else
            for (int i = 0; i < size; ++i) std::construct_at(grown + i, data[i]);
        if (capacity_ > 0) outgrown_.push({data, capacity_});
        data = grown;
        capacity_ = capacity;
    }

    T* data = nullptr;
    int size = 0;

private:
    struct block {
        T* data;
        int capacity;
    };

    int capacity_ = 0;
    list<block> outgrown_;
};

}  // namespace pushdown::detail
