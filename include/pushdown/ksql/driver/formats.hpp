#pragma once

#include <string>
#include <vector>

#include "pushdown/ksql/driver/values.hpp"
#include "pushdown/ksql/model/source_info.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown::ksql::detail {

/// The fields of one line of CSV, or nothing if its quotes are broken.
inline std::optional<std::vector<std::string>> split_delimited(std::string_view line, char delimiter) {
    const auto ends_field = [&](std::size_t i) {
        return i == line.size() || line[i] == delimiter || line[i] == '\n' || line[i] == '\r';
    };
    std::vector<std::string> fields;
    for (std::size_t i = 0;; ++i) {
        std::string& current = fields.emplace_back();
        if (line.substr(i, 1) == "\"") {
            for (++i; line.substr(i, 1) != "\"" || line.substr(i, 2) == "\"\""; i += line[i] == '"' ? 2 : 1) {
                if (i == line.size()) return std::nullopt;
                current += line[i];
            }
            if (!ends_field(++i)) return std::nullopt;
        }
        while (!ends_field(i)) current += line[i++];
        if (i == line.size() || line[i] != delimiter) return fields;
    }
}

/// Quotes as ksqlDB's CSV library does, which is more often than it must: `-1` is quoted at the start of a line.
inline std::string delimited_field(const std::string& chars, char delimiter, bool first) {
    if (chars.empty()) return first ? R"("")" : "";
    const auto start = static_cast<unsigned char>(upper_case(chars.front()));
    const bool odd_start = first ? !is_digit(chars.front()) && (start < 'A' || start > 'Z') : start <= '#';
    const bool quoted = odd_start || static_cast<unsigned char>(chars.back()) <= ' ' ||
                        chars.find_first_of({delimiter, '"', '\n', '\r'}) != std::string::npos;
    string_buffer out;
    return quoted ? std::string{(out << in_quotes{text{chars}, '"'}).view()} : chars;
}

/// Reads and writes the key, or the value, of one source's records.
class codec {
public:
    static codec for_key(const source_info& source) { return {source, source.key, source.keys(), "key"}; }
    static codec for_value(const source_info& source) { return {source, source.value, source.values(), "value"}; }

    /// One value for each column, or nothing for null. Throws `error` for what ksqlDB could not read.
    std::optional<row> decode(const datum& data) const {
        if (data.is_null()) return std::nullopt;
        if (fields_.empty()) return row{};
        if (used_.form == format::delimited) return from_delimited(data);
        if (is_bare()) return row{coerced(data, fields_[0], fields_[0].result)};
        if (!data.is_object()) refuse("expected a JSON object, found ", excerpt(data));
        row columns;
        columns.reserve(fields_.size);
        for (const field& column : fields_)
            columns.push_back(coerced(member(data, column.name), column, column.result));
        return columns;
    }

    datum encode(row columns) const {
        if (columns.empty() || fields_.empty()) return nullptr;
        if (used_.form == format::delimited) return to_delimited(columns);
        if (is_bare()) return writable(std::move(columns[0]));
        datum object = datum::object();
        for (int i = 0; i < fields_.size; ++i)
            object[std::string{fields_[i].name.view()}] = writable(std::move(columns[i]));
        return object;
    }

private:
    codec(const source_info& source, encoding used, range_of<field> fields, text part)
        : source_{source.name}, used_{used}, fields_{fields}, part_{part} {}

    bool is_bare() const { return used_.bare || used_.form == format::kafka; }

    [[noreturn]] void refuse(const auto&... parts) const {
        string_buffer why;
        why << source_ << " cannot read this " << name_of(used_.form) << ' ' << part_ << ": ";
        throw error{std::string{(why << ... << parts).view()}};
    }

    static string_buffer excerpt(const datum& data) {
        constexpr std::size_t longest = 60;
        const std::string whole = data.dump(-1, ' ', true, datum::error_handler_t::replace);
        string_buffer out;
        out << '`' << std::string_view{whole}.substr(0, longest) << (whole.size() > longest ? text{"...`"} : text{"`"});
        return out;
    }

    /// A column also reads a member whose name, in upper case, is its own.
    static const datum& member(const datum& object, const text& name) {
        static const datum absent;
        if (const auto exact = object.find(name.view()); exact != object.end()) return *exact;
        for (const auto& [written, held] : object.get_ref<const datum::object_t&>())
            if (std::ranges::equal(written, name, {}, upper_case)) return held;
        return absent;
    }

    datum coerced(const datum& data, const field& column, const type& to) const {
        if (data.is_null() || (data.is_boolean() && is_boolean(to))) return data;
        if (to.is_string()) return as_text(data);
        if (data.is_number() && is_numeric(to)) return number_as(data, to);
        if (data.is_string() && is_numeric(to))
            if (auto number = parse_number(data.get_ref<const std::string&>(), to)) return *std::move(number);
        if (!data.is_array() || !to.is_array())
            refuse('`', column.name, "` is ", sql_type{column.result}, ", found ", excerpt(data));
        row elements;
        for (const datum& element : data) elements.push_back(coerced(element, column, to.element()));
        return elements;
    }

    row from_delimited(const datum& data) const {
        if (data.is_structured()) refuse("expected a string, found ", excerpt(data));
        const auto parts = split_delimited(as_text(data), used_.delimiter);
        if (!parts) refuse("a quote is misplaced in ", excerpt(data));
        if (std::ssize(*parts) != fields_.size)
            refuse("expected ", fields_.size, fields_.size == 1 ? text{" field"} : text{" fields"}, ", found ",
                   parts->size(), " in ", excerpt(data));
        row columns;
        for (int i = 0; i < fields_.size; ++i) {
            const std::string& part = (*parts)[i];
            if (part.empty())
                columns.emplace_back();
            else if (is_boolean(fields_[i].result))
                columns.emplace_back(equal_ignoring_case(text{part}, "true"));
            else
                columns.push_back(coerced(part, fields_[i], fields_[i].result));
        }
        return columns;
    }

    std::string to_delimited(const row& columns) const {
        std::string line;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (i > 0) line += used_.delimiter;
            if (!columns[i].is_null()) line += delimited_field(as_text(columns[i]), used_.delimiter, i == 0);
        }
        return line;
    }

    /// JSON has no NaN or infinity, so they are written as strings.
    static datum writable(datum held) {
        if (held.is_number_float() && !std::isfinite(held.get<double>())) return as_text(held);
        if (held.is_array())
            for (datum& element : held) element = writable(std::move(element));
        return held;
    }

    text source_;
    encoding used_;
    range_of<field> fields_;
    text part_;
};

}  // namespace pushdown::ksql::detail
