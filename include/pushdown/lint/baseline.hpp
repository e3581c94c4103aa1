#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <tuple>

#include "pushdown/lint/json_file.hpp"
#include "pushdown/lint/project.hpp"

/// The findings that a project has accepted. One is known by its code, its file and the words of its line, so it stays
/// accepted while lines move or are indented. This header needs nlohmann-json.
namespace pushdown {

namespace detail {

inline constexpr int baseline_version = 1;

/// FNV-1a of the lines, without their white space.
inline std::string fingerprint_of(const finding& one) {
    std::uint64_t hash = 14695981039346656037U;
    for (const std::string_view excerpt : {std::string_view{one.where.excerpt}, std::string_view{one.via.excerpt}})
        for (const char c : excerpt.substr(0, excerpt.find('\n')))
            if (c != ' ') hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211U;
    return fmt::format("{:016x}", hash);
}

/// File, code and fingerprint. Files are named from the baseline's own directory, wherever the command runs.
using baseline_key = std::tuple<std::string, std::string, std::string>;

inline baseline_key key_of(const finding& one, const std::filesystem::path& baseline) {
    const std::filesystem::path file =
        weakly_canonical(std::filesystem::absolute(one.via ? one.via.file : one.where.file));
    return {file.lexically_relative(weakly_canonical(absolute(baseline).parent_path())).generic_string(), one.code,
            fingerprint_of(one)};
}

/// The file has either its old content or all of the new, whenever the program or the machine stops.
inline void write_atomically(const std::filesystem::path& place, std::string_view content) {
    const std::filesystem::path file = weakly_canonical(place);
    if (exists(file) && !is_regular_file(file)) throw error{"cannot write it: it is no regular file", {place.string()}};
    const std::string draft = fmt::format("{}.{}.tmp", file.string(), ::getpid());
    std::FILE* const out = std::fopen(draft.c_str(), "wb");
    const bool is_written = out != nullptr && std::fwrite(content.data(), 1, content.size(), out) == content.size() &&
                            std::fflush(out) == 0 && ::fsync(::fileno(out)) == 0;
    const bool is_closed = out != nullptr && std::fclose(out) == 0;
    if (is_written && is_closed && std::rename(draft.c_str(), file.c_str()) == 0) return;
    const std::string cause = std::generic_category().message(errno);
    std::remove(draft.c_str());
    throw error{"cannot write it: " + cause, {place.string()}};
}

/// Of any version.
inline bool is_baseline(const std::filesystem::path& file) {
    const auto document = nlohmann::json::parse(std::ifstream{file}, nullptr, false);
    return document.contains("version") && document.contains("findings");
}

}  // namespace detail

/// Throws `error` rather than replace a file that holds anything but a baseline.
inline void write_baseline(const std::filesystem::path& file, const std::vector<finding>& accepted) {
    if (is_regular_file(file) && file_size(file) > 0 && !detail::is_baseline(file))
        throw error{"it is no baseline, so it is not replaced; name another file, or delete this one", {file.string()}};
    std::map<detail::baseline_key, int> counts;
    for (const finding& one : accepted) ++counts[detail::key_of(one, file)];
    nlohmann::ordered_json document{{"version", detail::baseline_version},
                                    {"findings", nlohmann::ordered_json::array()}};
    for (const auto& [key, count] : counts)
        document["findings"].push_back({{"file", std::get<0>(key)},
                                        {"code", std::get<1>(key)},
                                        {"fingerprint", std::get<2>(key)},
                                        {"count", count}});
    detail::write_atomically(file,
                             document.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n');
}

/// Takes the accepted findings out. Throws `error` if the file is no baseline of a known version.
inline void apply_baseline(lint_report& report, const std::filesystem::path& file) {
    const nlohmann::json document = detail::read_json(file);
    std::map<detail::baseline_key, int> left;
    try {
        if (document.at("version") != detail::baseline_version)
            throw error{
                fmt::format(
                    "this baseline has the version {}, and only {} is known; write it anew with --write-baseline",
                    document["version"].dump(), detail::baseline_version),
                {file.string()}};
        for (const nlohmann::json& entry : document.at("findings"))
            left[{entry.at("file"), entry.at("code"), entry.at("fingerprint")}] = entry.at("count");
    } catch (const nlohmann::json::exception& refused) {
        throw error{std::string{"it is no baseline: "} + refused.what(), {file.string()}};
    }
    std::vector<finding> standing;
    for (finding& one : report.findings) {
        const auto entry = left.find(detail::key_of(one, file));
        if (entry == left.end() || entry->second <= 0) {
            standing.push_back(std::move(one));
        } else {
            --entry->second;
            ++report.accepted;
        }
    }
    report.findings = std::move(standing);
    if (const auto gone = std::ranges::count_if(left, [](const auto& entry) { return entry.second > 0; }); gone > 0)
        report.notes.emplace_back(fmt::format("{} of its entries did not come up in this run", gone),
                                  location{file.string()});
}

}  // namespace pushdown
