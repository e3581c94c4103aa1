#pragma once

#include <filesystem>
#include <vector>

#include "pushdown/parse/source_text.hpp"

namespace pushdown {

/// The files of a schema in the order in which they apply.
struct migration_order {
    std::vector<std::filesystem::path> files;
    std::vector<error> notes;  ///< On what looks like a migration and is passed over.
};

/// The file itself, or those below a directory that its tool would run. Rollbacks and hidden files are left out.
/// Throws `error` if a directory cannot be read, or has no migration.
migration_order find_migrations(const std::filesystem::path& place);

inline std::vector<std::filesystem::path> schema_files(const std::filesystem::path& place) {
    return find_migrations(place).files;
}

}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/parse/files.ipp"
#endif
