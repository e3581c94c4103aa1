#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/ksql/model/spelling.hpp"
#include "pushdown/support/read_number.hpp"

/// The values of columns, which behave as Java's do.
namespace pushdown::ksql::detail {

using datum = nlohmann::json;

/// Empty for a record's null key or null value.
using row = std::vector<datum>;

/// A record on its way through a query. `columns` holds the key's too, and the pseudo columns.
struct event {
    row key;
    row columns;
    std::int64_t timestamp = 0;
};

/// Overflow wraps around.
inline std::int64_t wrapped(std::uint64_t bits, const type& to) {
    return to == types::int32 ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
}

/// Rounds towards zero, and stops at the type's limits.
inline std::int64_t truncated(double number, const type& to) {
    if (std::isnan(number)) return 0;
    if (number <= static_cast<double>(lowest_of(to))) return static_cast<std::int64_t>(lowest_of(to));
    if (number >= static_cast<double>(highest_of(to))) return static_cast<std::int64_t>(highest_of(to));
    return static_cast<std::int64_t>(number);
}

inline datum number_as(const datum& number, const type& to) {
    if (!is_whole(to)) return number.get<double>();
    return number.is_number_float() ? truncated(number.get<double>(), to) : wrapped(number.get<std::uint64_t>(), to);
}

/// `1.0`, `0.001`, `1.0E7`.
inline std::string double_text(double number) {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
    const bool plain = number == 0 || (std::abs(number) >= 1e-3 && std::abs(number) < 1e7);
    std::array<char, 32> chars{};
    const auto notation = plain ? std::chars_format::fixed : std::chars_format::scientific;
    const std::string written{chars.data(), std::to_chars(chars.begin(), chars.end(), number, notation).ptr};
    const std::size_t exponent = written.find('e');
    std::string out = written.substr(0, exponent);
    if (out.find('.') == std::string::npos) out += ".0";
    return plain ? out : out + 'E' + std::to_string(std::stoi(written.substr(exponent + 1)));
}

inline std::string as_text(const datum& held) {
    if (held.is_string()) return held.get<std::string>();
    if (held.is_number_float()) return double_text(held.get<double>());
    if (!held.is_array()) return held.dump();
    std::string out = "[";
    for (std::size_t i = 0; i < held.size(); ++i) out += (i > 0 ? ", " : "") + as_text(held[i]);
    return out + ']';
}

inline std::string_view trimmed(std::string_view chars) {
    while (!chars.empty() && static_cast<unsigned char>(chars.front()) <= ' ') chars.remove_prefix(1);
    while (!chars.empty() && static_cast<unsigned char>(chars.back()) <= ' ') chars.remove_suffix(1);
    return chars;
}

inline std::optional<datum> parse_number(std::string_view chars, const type& to) {
    if (!is_whole(to)) chars = trimmed(chars);
    if (chars.starts_with('+') && !chars.starts_with("+-")) chars.remove_prefix(1);
    const auto read = [chars](auto& into) { return pushdown::detail::read_number(chars, into); };
    if (std::int64_t whole = 0; is_whole(to) && read(whole) && whole >= lowest_of(to) && whole <= highest_of(to))
        return datum(whole);
    if (double real = 0; !is_whole(to) && read(real) && (std::isfinite(real) || double_text(real) == chars))
        return datum(real);
    return std::nullopt;
}

/// Equal for equal keys and for no others, so that a key can index a map.
inline std::string identity_of(const row& key) {
    std::string out;
    for (const datum& part : key) {
        const std::string spelled = part.is_array() ? identity_of(part.get_ref<const row&>()) : as_text(part);
        out += part.is_null() ? "-" : std::to_string(spelled.size()) + ':' + spelled;
    }
    return out;
}

/// A string as Java counts it, in UTF-16 units. A character of two units is followed by an empty one.
inline std::vector<std::string_view> utf16_units(std::string_view chars) {
    std::vector<std::string_view> units;
    while (!chars.empty()) {
        const auto lead = static_cast<unsigned char>(chars.front());
        const std::size_t bytes = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        units.push_back(chars.substr(0, bytes));
        chars.remove_prefix(units.back().size());
        if (bytes == 4) units.emplace_back();
    }
    return units;
}

/// Counts from 1, or from the end if `position` is negative. Half a character becomes `?`.
inline std::string substring(std::string_view chars, std::int64_t position, std::int64_t length) {
    const auto units = utf16_units(chars);
    const std::int64_t size = std::ssize(units);
    const std::int64_t first = std::clamp<std::int64_t>(position < 0 ? size + position : position - 1, 0, size);
    const std::int64_t last = std::clamp(first + length, first, size);
    std::string out;
    for (std::int64_t i = first; i < last; ++i) {
        const bool cut = (i == first && units[i].empty()) || (i + 1 == last && units[i].size() == 4);
        out += cut ? "?" : units[i];
    }
    return out;
}

/// LIKE, without an escape character.
inline bool matches(std::string_view chars, std::string_view pattern) {
    auto have = utf16_units(chars);
    auto want = utf16_units(pattern);
    std::erase(have, "");
    std::erase(want, "");
    std::size_t at = 0;
    std::size_t next = 0;
    std::optional<std::pair<std::size_t, std::size_t>> retry;  // where the last `%` took up
    while (at < have.size()) {
        if (next < want.size() && want[next] == "%") {
            retry = {at, ++next};
        } else if (next < want.size() && (want[next] == "_" || want[next] == have[at])) {
            ++at, ++next;
        } else if (retry) {
            at = ++retry->first;
            next = retry->second;
        } else {
            return false;
        }
    }
    while (next < want.size() && want[next] == "%") ++next;
    return next == want.size();
}

}  // namespace pushdown::ksql::detail
