#pragma once

#include <istream>
#include <memory>
#include <range/v3/view/facade.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/pushdown.hpp"

// Included from here, `get<"name">` has its message within the first lines.
#include "pushdown/client/typed_row.hpp"

#include "pushdown/client/row_of.hpp"

/// Typed rows from RowBinaryWithNamesAndTypes, whichever client brought the bytes.
namespace pushdown {

namespace detail {

template <class Row>
class row_decoder {
public:
    explicit row_decoder(chunk_source source) : in_{std::move(source)} {
        const std::vector<wire_column> header = read_header(in_);
        list<result_column> columns;
        for (const wire_column& column : header) {
            if (column.type == "?") in_.fail("the header has no type for `" + column.name + '`');
            columns.push({text{column.name}, text{column.type}});
        }
        failure problem;
        const list<int> places = match_columns<Row>(columns, problem);
        throw_if_failed(problem);
        for (int i = 0; i < columns.size(); ++i) steps_.push_back({readers[places[i]], wire_layout{columns[i].type}});
        advance();
    }

    /// Each row overwrites the last, so its strings keep their memory.
    void advance() {
        ended = true;
        if (!in_.starts_row()) return;
        for (const step& column : steps_) column.read(in_, column.layout, current);
        ended = false;
    }

    Row current{};
    bool ended = false;

private:
    using reader = void (*)(byte_reader&, const wire_layout&, Row&);

    struct step {
        reader read;
        wire_layout layout;
    };

    template <std::size_t Place>
    static void read_member(byte_reader& in, const wire_layout& layout, Row& row) {
        auto& member = row_shape<Row>::template member<Place>(row);
        codec<std::remove_reference_t<decltype(member)>>::read(in, layout, member);
    }

    static constexpr auto readers = []<std::size_t... Place>(std::index_sequence<Place...>) {
        return std::array<reader, sizeof...(Place)>{&read_member<Place>...};
    }(std::make_index_sequence<row_shape<Row>::size>{});

    byte_reader in_;
    std::vector<step> steps_;
};

}  // namespace detail

/// A view that can be walked once, and holds one row at a time. Making it and advancing it throw `error`.
template <class Row>
class row_stream : public ranges::view_facade<row_stream<Row>, ranges::finite> {
public:
    row_stream() = default;
    explicit row_stream(chunk_source source)
        : decoder_{std::make_shared<detail::row_decoder<Row>>(std::move(source))} {}

    /// The rows that are left.
    std::vector<Row> to_vector() {
        std::vector<Row> all;
        for (; !decoder_->ended; decoder_->advance()) all.push_back(std::move(decoder_->current));
        return all;
    }

private:
    friend ranges::range_access;

    struct cursor {
        using single_pass = std::true_type;
        detail::row_decoder<Row>* decoder = nullptr;

        Row& read() const { return decoder->current; }
        void next() { decoder->advance(); }
        bool equal(ranges::default_sentinel_t /*end*/) const { return decoder->ended; }
    };

    cursor begin_cursor() { return {decoder_.get()}; }

    std::shared_ptr<detail::row_decoder<Row>> decoder_;
};

/// `Row` is a `typed_row`, such as `row_of<decltype(query)>`, or a Hana struct. Names and types are checked at once.
template <class Row>
row_stream<Row> read_rows(chunk_source source) {
    return row_stream<Row>{std::move(source)};
}

template <class Row>
row_stream<Row> read_rows(std::string whole) {
    return row_stream<Row>{[bytes = std::move(whole), given = false]() mutable {
        return std::exchange(given, true) ? std::string_view{} : std::string_view{bytes};
    }};
}

/// The stream must outlive the rows.
template <class Row>
row_stream<Row> read_rows(std::istream& in) {
    constexpr std::size_t piece_size = 64 << 10;
    return row_stream<Row>{[&in, piece = std::string(piece_size, '\0')]() mutable {
        in.read(piece.data(), piece_size);
        if (in.bad()) throw error{"cannot read the result"};
        return std::string_view{piece.data(), static_cast<std::size_t>(in.gcount())};
    }};
}

}  // namespace pushdown
