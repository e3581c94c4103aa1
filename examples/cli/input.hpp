#pragma once

#include <iostream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/catalog.hpp"
#include "terminal.hpp"

namespace pushdown::cli {

/// The file, or standard input for `-`.
inline source_text read_input(const std::string& path) {
    if (path != "-") return read_source(path);
    std::ostringstream all;
    all << std::cin.rdbuf();
    return {"<stdin>", std::move(all).str()};
}

/// Warns of the files that it passes over.
inline catalog load_schema(const std::vector<std::string>& places, const std::string& database) {
    catalog loaded = catalog::from_files({places.begin(), places.end()}, database);
    for (const error& note : loaded.notes()) diagnose("warning", note.where(), note.cause());
    return loaded;
}

}  // namespace pushdown::cli
