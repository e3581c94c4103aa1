#pragma once

#if !__has_include(<nlohmann/json.hpp>)
#error "pushdown/embedded needs nlohmann-json. On Debian and Ubuntu: apt install nlohmann-json3-dev"
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pushdown::embedded {

/// How many parts or granules are left of how many there were.
struct selection {
    std::uint64_t selected = 0;
    std::uint64_t initial = 0;

    bool operator==(const selection&) const = default;
};

/// One entry under `Indexes` in EXPLAIN.
struct index_use {
    std::string type;  ///< Min-Max, Partition, PrimaryKey, Skip, Statistics...
    std::string name;  ///< of a skip index
    std::vector<std::string> keys;
    std::string condition;         ///< `true` if no condition reached it; empty if the engine shows none
    std::string search_algorithm;  ///< of the primary key: `binary search` or `generic exclusion search`
    selection parts;
    selection granules;
};

/// How the engine reads one MergeTree table. An index's flag says that a condition reached it, not that it pruned.
struct read {
    std::string table;
    bool minmax = false;
    bool partition = false;
    bool primary_key = false;
    std::vector<std::string> skip_indexes{};  ///< sorted
    bool prewhere = false;                    ///< a condition of the query is applied while reading, so before FINAL
    std::vector<index_use> indexes{};
    selection parts;
    selection granules;

    /// The first index of this type, or null.
    const index_use* index(std::string_view type) const {
        const auto found = std::ranges::find(indexes, type, &index_use::type);
        return found == indexes.end() ? nullptr : &*found;
    }
};

namespace detail {

/// The arguments of a call, given the text between its brackets.
inline std::vector<std::string_view> split_arguments(std::string_view list) {
    std::vector<std::string_view> arguments;
    std::size_t start = 0;
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < list.size(); ++i) {
        const char c = list[i];
        if (c == '\\') ++i;
        if (c == '\'') quoted = !quoted;
        if (quoted) continue;
        if (c == '(' || c == '[') ++depth;
        if (c == ')' || c == ']') --depth;
        if (c == ',' && depth == 0) {
            arguments.push_back(list.substr(start, i - start));
            start = std::min(list.find_first_not_of(' ', i + 1), list.size());
        }
    }
    arguments.push_back(list.substr(start));
    return arguments;
}

/// Whether a filter is only what the engine adds by itself, for joins and for ORDER BY with LIMIT.
inline bool is_runtime_filter(std::string_view filter) {
    constexpr std::string_view conjunction = "and(";
    if (!filter.starts_with(conjunction)) {
        return filter.starts_with("__applyFilter(") || filter.starts_with("__topKFilter(");
    }
    const auto arguments = filter.substr(conjunction.size(), filter.size() - conjunction.size() - 1);
    return std::ranges::all_of(split_arguments(arguments), is_runtime_filter);
}

inline bool has_own_prewhere(const nlohmann::json& node) {
    using pointer = nlohmann::json::json_pointer;
    const pointer filter("/Prewhere info/Prewhere filter/Prewhere filter column");
    const pointer deferred("/Deferred filters (applied after FINAL)/Deferred prewhere filter column");
    return node.contains(filter) && !node.contains(deferred) && !is_runtime_filter(node[filter].get<std::string>());
}

inline index_use to_index_use(const nlohmann::json& entry) {
    const auto count = [&](const char* key) { return entry.value(key, std::uint64_t{0}); };
    const std::string type = entry.value("Type", "");
    return {.type = type == "MinMax" ? "Min-Max" : type,  // as older versions spell it
            .name = entry.value("Name", ""),
            .keys = entry.value("Keys", std::vector<std::string>{}),
            .condition = entry.value("Condition", ""),
            .search_algorithm = entry.value("Search Algorithm", ""),
            .parts = {count("Selected Parts"), count("Initial Parts")},
            .granules = {count("Selected Granules"), count("Initial Granules")}};
}

inline read to_read(const nlohmann::json& node) {
    // A filter that is constant false leaves no counts, and a table without keys no indexes.
    const auto parts = node.value("Parts", std::uint64_t{0});
    const auto granules = node.value("Granules", std::uint64_t{0});
    read found{.table = node.value("Description", ""),
               .prewhere = has_own_prewhere(node),
               .parts = {parts, parts},
               .granules = {granules, granules}};
    for (const auto& entry : node.value("Indexes", nlohmann::json::array())) {
        const index_use& use = found.indexes.emplace_back(to_index_use(entry));
        const bool reached = !use.condition.empty() && use.condition != "true";
        found.minmax |= reached && use.type == "Min-Max";
        found.partition |= reached && use.type == "Partition";
        found.primary_key |= reached && use.type == "PrimaryKey";
        if (use.type == "Skip" && use.name != "<Combined skip indexes>") found.skip_indexes.push_back(use.name);
    }
    std::ranges::sort(found.skip_indexes);
    if (!found.indexes.empty()) {
        found.parts.initial = found.indexes.front().parts.initial;
        found.granules.initial = found.indexes.front().granules.initial;
    }
    return found;
}

inline void collect_reads(const nlohmann::json& node, std::vector<read>& reads) {
    if (node.value("Node Type", "") == "ReadFromMergeTree") reads.push_back(to_read(node));
    if (!node.contains("Plans")) return;
    for (const auto& child : node["Plans"]) collect_reads(child, reads);
}

/// The reads in the JSONCompact output of `EXPLAIN json = 1, indexes = 1, actions = 1`.
inline std::vector<read> parse_explain(const std::string& text) {
    const std::string plan = nlohmann::json::parse(text).at("data").at(0).at(0);
    std::vector<read> reads;
    collect_reads(nlohmann::json::parse(plan).at(0).at("Plan"), reads);
    return reads;
}

}  // namespace detail
}  // namespace pushdown::embedded
