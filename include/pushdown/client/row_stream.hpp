#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "pushdown/client/block_reader.hpp"
#include "pushdown/client/row_shape.hpp"
#include "pushdown/connection/view_base.hpp"

namespace pushdown {

namespace detail {

struct member_reader {
    const wire_column* const* column;
    std::size_t row;

    void operator()(auto&... members) { ((read_value(**column, row, members), ++column), ...); }
};

template <class Row>
class row_reader final : public block_reader {
public:
    explicit row_reader(row_source source) : block_reader{std::move(source), row_shape<Row>::description} { next(); }

    /// Each row overwrites the last, so its strings keep their memory.
    void next() {
        has_row = false;
        if (!advance()) return;
        member_reader reader{columns_.data(), row_};
        try {
            if constexpr (readable_row<Row>.is_yes()) row_shape<Row>::apply(current, reader);
        } catch (const std::logic_error& cause) {
            refuse(static_cast<std::size_t>(reader.column - columns_.data()), cause);
        }
        has_row = true;
    }

    Row current{};
    bool has_row = false;
};

}  // namespace detail

/// A view that can be walked once, and holds one row at a time. Its copies share their place in the result. Making it
/// and advancing it throw `error`.
template <class Row>
class row_stream : public detail::view_base {
public:
    class iterator {
    public:
        using iterator_concept = std::input_iterator_tag;
        using iterator_category = std::input_iterator_tag;
        using value_type = Row;
        using difference_type = std::ptrdiff_t;
        using reference = Row&;
        using pointer = Row*;

        iterator() = default;
        explicit iterator(detail::row_reader<Row>* reader) : reader_{reader} {}

        Row& operator*() const { return reader_->current; }
        Row* operator->() const { return &reader_->current; }
        iterator& operator++() {
            reader_->next();
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t /*end*/) const { return reader_ == nullptr || !reader_->has_row; }

    private:
        detail::row_reader<Row>* reader_ = nullptr;
    };

    row_stream() = default;
    explicit row_stream(chunk_source source) : row_stream{detail::row_source{std::move(source)}} {}
    explicit row_stream([[maybe_unused]] detail::row_source source) {
        static_assert(detail::affirmed<detail::readable_row<Row>>::value);
        if constexpr (detail::readable_row<Row>.is_yes())
            reader_ = detail::block_reader::share(new detail::row_reader<Row>{std::move(source)});
    }

    iterator begin() const { return iterator{static_cast<detail::row_reader<Row>*>(reader_.get())}; }
    std::default_sentinel_t end() const { return {}; }

    /// The rows that are left.
    std::vector<Row> to_vector() const {
        std::vector<Row> all;
        for (Row& row : *this) all.push_back(std::move(row));
        return all;
    }

private:
    std::shared_ptr<detail::block_reader> reader_;
};

}  // namespace pushdown
