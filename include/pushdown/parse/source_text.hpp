#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>

#include "pushdown/support/error.hpp"
#include "pushdown/support/limits.hpp"

namespace pushdown {

/// SQL and the name by which messages call it.
struct source_text {
    std::string name;
    std::string text;
    /// For a text that was made from another, as from a template: where a span of it was written.
    std::function<location(source_span)> origin{};
};

/// Throws `error` if the file cannot be read, or is beyond the limit.
inline source_text read_source(const std::filesystem::path& file) {
    std::error_code problem;
    if (std::filesystem::is_directory(file, problem))
        throw error{"this is a directory, and a file is needed", {file.string()}};
    if (const auto size = std::filesystem::file_size(file, problem); !problem && size > limits::source_bytes)
        throw error{"the file is longer than " + std::to_string(limits::source_bytes >> 20) + " MiB", {file.string()}};
    std::ifstream in{file, std::ios::binary};
    if (!in) throw error{"cannot read it: " + std::generic_category().message(errno), {file.string()}};
    std::ostringstream content;
    content << in.rdbuf();
    return {file.string(), std::move(content).str()};
}

}  // namespace pushdown
