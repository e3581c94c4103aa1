#pragma once

#include "pushdown/support/list.hpp"

namespace pushdown::detail {

/// A growable array of values that never change. Outgrown blocks are kept, so a reference into the arena stays good
/// while more is added: code that reads one tree can build another beside it.
template <class T>
class arena {
public:
    constexpr arena() = default;
    arena(const arena&) = delete;
    arena& operator=(const arena&) = delete;
    constexpr ~arena() {
        delete[] data;
        for (const T* block : outgrown_) delete[] block;
    }

    constexpr int push(const T& value) {
        if (size == capacity_) reserve(size * 2 + 8);
        data[size] = value;
        return size++;
    }

    constexpr void reserve(int capacity) {
        if (capacity <= capacity_) return;
        T* grown = new T[capacity];
        for (int i = 0; i < size; ++i) grown[i] = data[i];
        if (capacity_ > 0) outgrown_.push(data);
        data = grown;
        capacity_ = capacity;
    }

    T* data = nullptr;
    int size = 0;

private:
    int capacity_ = 0;
    list<T*> outgrown_;
};

}  // namespace pushdown::detail
