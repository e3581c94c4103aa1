#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "generator/campaign.hpp"
#include "harness/catch.hpp"

namespace generator {

/// Fails with the script of each fault.
inline void check_schemas(campaign run, int count) {
    run.on_finding = [&](const std::string& place, const exhibit& shown) {
        if (!shown.found.is_the_engines) FAIL_CHECK(place << '\n' << script_of(shown, run.server));
    };
    while (run.so_far.schemas < count) run.try_next_schema();
    fmt::print("{}\n", run.so_far.text());
    CHECK(run.so_far.queries * 2 > count * run.queries_a_schema);
    CHECK(run.so_far.rewritten * 20 > run.so_far.queries);
}

inline std::string from_environment(const char* name, const char* otherwise) {
    const char* const given = std::getenv(name);
    return given != nullptr ? given : otherwise;
}

/// Goes on after a finding, and leaves its script in a folder.
inline void run_long(judge& server, const memory& shapes, const char* usual_count, const pushdown::profile& base = {}) {
    const std::filesystem::path folder =
        absolute(std::filesystem::path{from_environment("PUSHDOWN_FINDINGS", "findings")});
    create_directories(folder);
    campaign run{.server = server,
                 .shapes = shapes,
                 .seed = static_cast<std::uint32_t>(std::stoul(from_environment("PUSHDOWN_SEED", "2"))),
                 .queries_a_schema = 100,
                 .base = base};
    run.on_finding = [&](const std::string& place, const exhibit& shown) {
        const auto file = folder / fmt::format("{}{}-{}.sql", shown.found.is_the_engines ? "engine" : "fault",
                                               shapes.contains({"", "cluster"}) ? "-cluster" : "", place);
        std::ofstream{file} << script_of(shown, server);
        fmt::print("{}: {}\n", file.string(), headline(shown.found));
    };
    const int wanted = std::stoi(from_environment("PUSHDOWN_QUERIES", usual_count));
    while (run.so_far.queries < wanted) {
        run.try_next_schema();
        if (run.so_far.schemas % 10 == 0) fmt::print("{}\n", run.so_far.text());
        std::fflush(stdout);
    }
    fmt::print("seed {}: {}\n", run.seed, run.so_far.text());
    for (const auto& [rule, count] : run.so_far.by_rule) fmt::print("  {}: {}\n", rule, count);
    CHECK(run.so_far.faults == 0);
}

}  // namespace generator
