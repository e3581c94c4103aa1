#include "pushdown/client/block_reader.hpp"  // NOLINT(misc-header-include-cycle)

#include <exception>
#include <istream>
#include <optional>
#include <utility>

#include "pushdown/client/native_input.hpp"
#include "pushdown/client/row_binary.hpp"
#include "pushdown/support/linkage.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

class block_reader::decoder {
public:
    decoder(row_source source, const row_description& row)
        : row_{row}, format_{source.format}, use_{source.use}, in_{std::in_place, std::move(source.bytes)} {
        if (open(static_cast<bool>(source.with_json_as_text))) return;
        in_.reset();  // a connection may run one statement at a time
        in_.emplace(source.with_json_as_text());
        headings_.clear();
        columns_.clear();
        open(false);
    }

    /// For each member.
    const std::vector<const wire_column*>& columns() const { return by_member_; }
    const text& name_of(std::size_t member) const { return row_.members.data[member].name; }

    /// The number of rows now in the columns, which is 0 only at the end. After a failure, each call throws it again.
    std::size_t next() {
        if (failure_) std::rethrow_exception(failure_);
        if (rows_ == 0) {
            try {
                format_ == binary_format::native ? read_native() : read_row_binary();
            } catch (...) {
                failure_ = std::current_exception();
                if (rows_ == 0) throw;  // or the whole rows before the failure come first
            }
        }
        return std::exchange(rows_, 0);
    }

private:
    /// False if it may ask again, and must because of JSON.
    bool open(bool may_ask_again) {
        if (format_ == binary_format::native) return !in_->starts_row() || read_native_block(may_ask_again);
        for (column_heading& heading : read_header(*in_)) add_column(std::move(heading));
        match();
        const auto is_json = [](const column_heading& each) {
            return has_kind(wire_term_of(text{each.type}), wire_kind::json_text);
        };
        return !may_ask_again || std::ranges::none_of(headings_, is_json);
    }

    void add_column(column_heading heading) {
        const wire_term term = wire_term_of(text{heading.type});
        failure problem;
        if (has_kind(term, wire_kind::unreadable)) report_unreadable({text{heading.name}, text{heading.type}}, problem);
        throw_if_failed(problem);
        columns_.emplace_back(term);
        headings_.push_back(std::move(heading));
    }

    void match() {
        list<result_column> named;
        for (const column_heading& heading : headings_) named.push({text{heading.name}, text{heading.type}});
        failure problem;
        const list<int> places = match_result(row_, named, use_, problem);
        throw_if_failed(problem);
        by_member_.resize(columns_.size());
        for (int i = 0; i < places.size(); ++i) {
            columns_[i].check_enumerators(row_.members[places[i]].type, headings_[i].name);
            by_member_[places[i]] = &columns_[i];
        }
    }

    /// It goes on only while the next row is likely to be at hand, so as not to hold rows back.
    void read_row_binary() {
        constexpr std::size_t most_rows = 256;
        constexpr std::size_t usual_row = 1024;
        for (wire_column& column : columns_) column.clear();
        while ((rows_ == 0 || (rows_ < most_rows && in_->at_hand().size() > usual_row)) && in_->starts_row()) {
            for (wire_column& column : columns_) read_field(*in_, column);
            ++rows_;
        }
    }

    void read_native() {
        while (rows_ == 0 && in_->starts_row()) read_native_block(false);
    }

    bool read_native_block(bool may_ask_again) {
        const bool is_first = columns_.empty();
        const std::size_t count = in_->length();
        const std::size_t rows = in_->length();
        if (!is_first && count != columns_.size()) in_->fail("a block has other columns than the first");
        for (std::size_t i = 0; i < count; ++i) {
            column_heading heading{std::string{in_->string()}, read_type(*in_)};
            if (is_first)
                add_column(std::move(heading));
            else if (heading.name != headings_[i].name || heading.type != headings_[i].type)
                in_->fail("a block has other columns than the first");
            columns_[i].clear();
            if (rows > 0 && !native::read_prefix(*in_, columns_[i])) {
                if (may_ask_again) return false;
                in_->fail(
                    "JSON is read as text, which needs the setting output_format_native_write_json_as_string = 1");
            }
            native::read_column(*in_, rows, columns_[i]);
        }
        if (is_first) match();
        rows_ = rows;
        return true;
    }

    const row_description& row_;
    binary_format format_;
    row_use use_;
    std::optional<byte_reader> in_;
    std::vector<column_heading> headings_;
    std::vector<wire_column> columns_;
    std::vector<const wire_column*> by_member_;
    std::size_t rows_ = 0;
    std::exception_ptr failure_;
};

inline constexpr std::size_t source_piece_size = 64 << 10;

PUSHDOWN_INLINE chunk_source source_of(std::string whole) {
    return [bytes = std::move(whole), given = std::size_t{0}]() mutable {
        const std::string_view piece = std::string_view{bytes}.substr(given, source_piece_size);
        given += piece.size();
        return piece;
    };
}

PUSHDOWN_INLINE chunk_source source_of(std::istream& in) {
    return [&in, piece = std::string(source_piece_size, '\0')]() mutable {
        in.read(piece.data(), source_piece_size);
        if (in.bad()) throw error{"cannot read the result"};
        return std::string_view{piece.data(), static_cast<std::size_t>(in.gcount())};
    };
}

inline std::string_view json_text_setting(binary_format format) {
    return format == binary_format::native ? "output_format_native_write_json_as_string"
                                           : "output_format_binary_write_json_as_string";
}

PUSHDOWN_INLINE bool asks_for_json_text(const statement& sent, binary_format format) {
    return std::ranges::count(sent.settings, json_text_setting(format), &named_texts::value_type::first) > 0;
}

PUSHDOWN_INLINE statement asking_for_json_text(statement sent, binary_format format) {
    if (!asks_for_json_text(sent, format)) sent.settings.emplace_back(json_text_setting(format), "1");
    return sent;
}

PUSHDOWN_INLINE block_reader::block_reader(row_source source, const row_description& row)
    : decoder_{std::make_unique<decoder>(std::move(source), row)} {
    columns_ = decoder_->columns();
}

PUSHDOWN_INLINE block_reader::~block_reader() = default;

PUSHDOWN_INLINE std::shared_ptr<block_reader> block_reader::share(block_reader* made) {
    return std::shared_ptr<block_reader>{made};
}

PUSHDOWN_INLINE bool block_reader::read_block() {
    row_ = rows_ = 0;
    rows_ = decoder_->next();
    return rows_ > 0;
}

PUSHDOWN_INLINE void block_reader::refuse(std::size_t member, const std::logic_error& cause) const {
    throw error{string_of("cannot read the column `", decoder_->name_of(member), "`: ", cause_in(cause))};
}

}  // namespace pushdown::detail
