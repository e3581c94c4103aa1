#pragma once

#include <iostream>
#include <sstream>
#include <string>
#include <utility>

#include "pushdown/parse/files.hpp"

namespace pushdown::cli {

/// The file, or standard input for `-`.
inline source_text read_input(const std::string& path) {
    if (path != "-") return read_source(path);
    std::ostringstream all;
    all << std::cin.rdbuf();
    return {"<stdin>", std::move(all).str()};
}

}  // namespace pushdown::cli
