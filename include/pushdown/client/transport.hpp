#pragma once

#include <fmt/format.h>

#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "pushdown/runtime/request_settings.hpp"

/// A statement in the forms that ClickHouse's clients take. None of them is needed to include this.
namespace pushdown {

namespace detail {

inline void append_url_encoded(std::string& out, std::string_view content) {
    for (const char c : content) {
        const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (is_letter || (c >= '0' && c <= '9') || c == '-' || c == '_' || c == '.')
            out += c;
        else
            fmt::format_to(std::back_inserter(out), "%{:02X}", static_cast<unsigned char>(c));
    }
}

}  // namespace detail

/// What follows the `?` in a request to the HTTP interface. POST `sent.sql` as its body.
inline std::string to_query_string(const statement& sent, std::string_view format = "RowBinaryWithNamesAndTypes") {
    detail::check_settings(sent);
    std::string out = "default_format=";
    detail::append_url_encoded(out, format);
    const auto add = [&out](std::string_view prefix, const named_texts& all) {
        for (const auto& [name, value] : all) {
            detail::append_url_encoded(out.append(prefix), name);
            detail::append_url_encoded(out.append("="), value);
        }
    };
    add("&param_", sent.parameters);
    add("&", sent.settings);
    return out;
}

/// For clickhouse-cpp: `client.Execute(to_native<clickhouse::Query>(sent))`.
template <class NativeQuery>
NativeQuery to_native(const statement& sent) {
    constexpr unsigned refuse_if_unknown = 1;  // QuerySettingsField::IMPORTANT
    detail::check_settings(sent);
    NativeQuery made(sent.sql);
    for (const auto& [name, value] : sent.parameters)
        made.SetParam(name, value == detail::escaped_null ? std::nullopt : std::optional{detail::unescaped(value)});
    for (const auto& [name, value] : sent.settings) made.SetSetting(name, {value, refuse_if_unknown});
    return made;
}

}  // namespace pushdown
