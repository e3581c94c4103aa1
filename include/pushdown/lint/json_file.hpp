#pragma once

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "pushdown/support/error.hpp"

namespace pushdown::detail {

/// Throws `error`. It has no limit on size, as the manifest of a large dbt project is beyond that for SQL.
inline nlohmann::json read_json(const std::filesystem::path& file) {
    std::ifstream in{file, std::ios::binary};
    std::error_code problem;
    std::string content(in && std::filesystem::is_regular_file(file, problem) ? std::filesystem::file_size(file) : 0,
                        '\0');
    if (!in.read(content.data(), static_cast<std::streamsize>(content.size())))
        throw error{"cannot read it: " + std::generic_category().message(errno), {file.string()}};
    try {
        return nlohmann::json::parse(content);
    } catch (const nlohmann::json::exception& refused) {
        throw error{std::string{"it is no JSON: "} + refused.what(), {file.string()}};
    }
}

/// Null where there is no such member.
inline const nlohmann::json& member_of(const nlohmann::json& object, std::string_view name) {
    static const nlohmann::json null;
    const auto found = object.find(name);
    return found == object.end() ? null : *found;
}

/// Empty where the member is no string.
inline std::string string_in(const nlohmann::json& object, const std::string& name) {
    const nlohmann::json& found = member_of(object, name);
    return found.is_string() ? found.get<std::string>() : std::string{};
}

}  // namespace pushdown::detail
