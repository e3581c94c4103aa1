#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "pushdown/check.hpp"
#include "pushdown/lint/finding.hpp"
#include "pushdown/parse/migration_files.hpp"
#include "pushdown/support/string_of.hpp"

/// What `check` needs to take directories, and to tell its results as findings.
namespace pushdown {

inline constexpr finding_kind contract_kinds[] = {
    {"contract",
     severity::reads_more,
     "A contract does not hold, or is unknown",
     "It is written above its query as `-- expect:`.",
     "Mend the cause, or change the contract",
     {}},
    {"unreadable",
     severity::reads_more,
     "A file of contracts that cannot be read",
     "None of its contracts is checked.",
     "Correct it",
     {}},
};

/// Of a contract that does not hold. It stands at the contract, and `via` is the cause.
inline finding to_finding(const checked_contract& broken) {
    const bool is_of_rows = broken.contract.starts_with("no_wrong_rows") || broken.contract.starts_with("final_once");
    return {"contract",
            is_of_rows ? severity::wrong_rows : severity::reads_more,
            broken.contract + (broken.result.is_no() ? " does not hold: " : " is unknown: ") +
                std::string{broken.result.reason()},
            {},
            broken.where,
            broken.cause};
}

/// Also one whose mark is misspelt, or that stands where it would not be checked.
inline bool has_contracts(std::string_view script) {
    detail::text_store store;
    detail::failure ignored;
    detail::failure misspelt;
    detail::token_stream tokens{script, store, ignored};
    for (int gap = 0; detail::expectations_in(script, gap, tokens.position(), misspelt).empty() && !misspelt.failed;
         gap = tokens.taken_end()) {
        if (tokens.at_end()) return ignored.failed && script.find("expect") != std::string_view::npos;
        tokens.skip();
    }
    return true;
}

struct contract_files {
    std::vector<std::filesystem::path> found;
    std::vector<std::filesystem::path> without_contracts;
};

/// The SQL files below a directory. Throws `error` if none has a contract.
inline contract_files contract_files_in(const std::filesystem::path& directory) {
    contract_files all;
    std::set<std::filesystem::path> seen;
    const auto search = [&](const auto& self, const std::filesystem::path& place) -> void {
        if (!seen.insert(weakly_canonical(place)).second) return;
        for (const std::filesystem::path& entry : detail::entries_of(place)) {
            if (is_directory(entry))
                self(self, entry);
            else if (detail::is_sql(entry))
                (has_contracts(read_source(entry).text) ? all.found : all.without_contracts).push_back(entry);
        }
    };
    search(search, directory);
    if (all.found.empty())
        throw error{"no .sql file in the directory has a contract; write `-- expect: prunes_partitions` above a query",
                    {directory.string()}};
    return all;
}

}  // namespace pushdown
