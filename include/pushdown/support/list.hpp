#pragma once

#include <type_traits>
#include <utility>
#include <vector>  // std::allocator and std::construct_at, for a fraction of what <memory> costs the compiler

namespace pushdown::detail {

/// The index that names nothing.
inline constexpr int none = -1;

/// A run of values that somebody else owns. Unlike `std::span`, it costs a constant evaluation one step an element.
template <class T>
struct range_of {
    const T* data = nullptr;
    int size = 0;

    constexpr const T* begin() const { return data; }
    constexpr const T* end() const { return data + size; }
    constexpr const T& operator[](int i) const { return data[i]; }
    constexpr bool empty() const { return size == 0; }
};

/// Built-in traits here and below: the library's cost a dozen instantiations for each type of element.
template <class T>
concept is_scalar = !__is_class(T);

/// Room for values. A constant evaluation pays dearly for each default construction, so only scalars, which need none,
/// come from `new[]`; they in turn are cheaper to assign than to construct.
template <class T>
constexpr T* allocate_room(int capacity) {
    if constexpr (is_scalar<T>)
        return new T[capacity];
    else
        return std::allocator<T>{}.allocate(static_cast<std::size_t>(capacity));
}

template <class T>
constexpr void free_room(T* room, [[maybe_unused]] int capacity) {
    if constexpr (is_scalar<T>)
        delete[] room;
    else
        std::allocator<T>{}.deallocate(room, static_cast<std::size_t>(capacity));
}

/// A growable array. `std::vector` costs seven times the steps, and parts of it are not constant on clang.
/// Do not make one in a branch of `?:`: in constant evaluation, g++ 12 destroys it too early.
template <class T>
class list {
public:
    constexpr list() = default;
    constexpr list(int count, const T& value) {
        reserve(count);
        if constexpr (is_scalar<T>)
            for (; size_ < count; ++size_) data_[size_] = value;
        else
            for (; size_ < count; ++size_) std::construct_at(data_ + size_, value);
    }
    constexpr list(const list& other) { append(other); }
    constexpr list(list&& other) noexcept { swap(other); }
    constexpr list& operator=(list other) noexcept {
        swap(other);
        return *this;
    }
    constexpr ~list() {
        if (capacity_ > 0) release();
    }

    constexpr int size() const { return size_; }
    constexpr int capacity() const { return capacity_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr T* begin() { return data_; }
    constexpr T* end() { return data_ + size_; }
    constexpr const T* begin() const { return data_; }
    constexpr const T* end() const { return data_ + size_; }
    constexpr T& operator[](int i) { return data_[i]; }
    constexpr const T& operator[](int i) const { return data_[i]; }
    constexpr T& back() { return data_[size_ - 1]; }
    constexpr const T& back() const { return data_[size_ - 1]; }
    constexpr operator range_of<T>() const { return {data_, size_}; }

    /// Adds a value and returns its index.
    constexpr int push(T value) {
        if (size_ == capacity_) reserve(size_ * 2 + (std::is_constant_evaluated() ? 16 : 4));
        if constexpr (is_scalar<T>)
            data_[size_] = value;
        else
            std::construct_at(data_ + size_, static_cast<T&&>(value));
        return size_++;
    }
    constexpr void append(range_of<T> values) {
        if (size_ + values.size > capacity_) reserve(size_ * 2 + values.size);
        if constexpr (is_scalar<T>)
            for (int i = 0; i < values.size; ++i) data_[size_++] = values.data[i];
        else
            for (int i = 0; i < values.size; ++i, ++size_) std::construct_at(data_ + size_, values.data[i]);
    }
    constexpr void insert(int at, T value) {
        push(static_cast<T&&>(value));
        for (int i = size_ - 1; i > at; --i) std::swap(data_[i], data_[i - 1]);
    }
    constexpr void erase(int at) {
        for (; at + 1 < size_; ++at) data_[at] = static_cast<T&&>(data_[at + 1]);
        pop();
    }
    constexpr void pop() { truncate(size_ - 1); }
    /// Keeps the first `size` values.
    constexpr void truncate(int size) {
        if constexpr (!__is_trivially_copyable(T))
            for (int i = size; i < size_; ++i) data_[i].~T();
        size_ = size;
    }

    constexpr bool contains(const T& value) const {
        for (int i = 0; i < size_; ++i)
            if (data_[i] == value) return true;
        return false;
    }

    constexpr void reserve(int capacity) {
        if (capacity <= capacity_) return;
        T* const grown = allocate_room<T>(capacity);
        const int size = size_;
        if constexpr (is_scalar<T>)
            for (int i = 0; i < size && i < capacity; ++i) grown[i] = data_[i];  // the second bound calms g++ -O3
        else
            for (int i = 0; i < size; ++i) std::construct_at(grown + i, static_cast<T&&>(data_[i]));
        if (capacity_ > 0) release();
        data_ = grown;
        size_ = size;
        capacity_ = capacity;
    }

private:
    constexpr void release() {
        if constexpr (!__is_trivially_copyable(T)) truncate(0);
        free_room(data_, capacity_);
    }

    constexpr void swap(list& other) noexcept {
        T* const data = data_;
        const int size = size_;
        const int capacity = capacity_;
        data_ = other.data_;
        size_ = other.size_;
        capacity_ = other.capacity_;
        other.data_ = data;
        other.size_ = size;
        other.capacity_ = capacity;
    }

    T* data_ = nullptr;
    int size_ = 0;
    int capacity_ = 0;
};

}  // namespace pushdown::detail
