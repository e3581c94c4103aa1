// pushdown run: a script on the embedded engine, through resource queues.

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "pushdown/queues/executor.hpp"
#include "pushdown/queues/workloads.hpp"

namespace pushdown::cli {
namespace {

struct run_options {
    std::string file;
    std::string engine = embedded::default_library();
    std::string format = "TSVWithNames";
    std::optional<std::uint64_t> node_memory;
    bool keep_going = false;
    bool workloads = false;
};

std::string read_script(const std::string& path) {
    std::ifstream file;
    if (path != "-") file.open(path, std::ios::binary);
    if (!file) throw error{std::strerror(errno), {path}};
    if (std::filesystem::is_directory(path)) throw error{"this is a directory, not a script", {path}};
    std::ostringstream text;
    text << (path == "-" ? std::cin.rdbuf() : file.rdbuf());
    return text.str();
}

/// What the engine allows itself: most of the machine's memory, or of its container's.
std::uint64_t machine_memory(embedded::engine& database) {
    return std::stoull(database.query("SELECT getServerSetting('max_server_memory_usage')").text());
}

/// Returns whether every statement succeeded. Bad input throws before the first one runs.
bool run_script(const run_options& chosen) {
    const std::string name = chosen.file == "-" ? "<stdin>" : chosen.file;
    const std::string script = read_script(chosen.file);
    const std::vector<queues::command> commands = queues::parse_script(script, name);

    embedded::engine database{chosen.engine};
    database.query("SELECT 1", chosen.format);  // an unknown format is bad input too
    queues::controller controller{chosen.node_memory.value_or(machine_memory(database))};
    queues::executor executor{controller, database};
    queues::session session{executor};

    bool succeeded = true;
    for (const queues::command& each : commands) {
        try {
            std::cout << session.run(each, {}, chosen.format).text() << std::flush;
        } catch (const std::runtime_error& failure) {
            std::cerr << detail::locate(name, script, each.position).diagnostic("error", failure.what()) << '\n';
            succeeded = false;
            if (!chosen.keep_going) return false;
        }
    }
    if (chosen.workloads) std::cout << queues::to_workloads(controller).script() << std::flush;
    if (!std::cout) throw error{"cannot write to standard output"};
    return succeeded;
}

int exit_status_of_run(const run_options& chosen) {
    try {
        return run_script(chosen) ? 0 : 1;
    } catch (const error& bad_input) {
        std::cerr << bad_input.what() << '\n';
    } catch (const embedded::error& no_engine) {
        std::cerr << "error: " << no_engine.what() << '\n';
    }
    return 2;
}

}  // namespace

void add_run_command(CLI::App& app) {
    const auto chosen = std::make_shared<run_options>();
    CLI::App& run = *app.add_subcommand("run", "Run a script on the embedded ClickHouse, resource queues included");
    run.add_option("FILE", chosen->file, "Statements separated by semicolons, or - for standard input")->required();
    run.add_option("--engine", chosen->engine, "The libchdb.so to load")->capture_default_str();
    run.add_option("--format", chosen->format, "A ClickHouse output format")->capture_default_str();
    run.add_option("--node-memory", chosen->node_memory, "What the pools may add up to, as in 8GiB [the machine's]")
        ->transform(CLI::AsSizeValue{true});
    run.add_flag("--keep-going", chosen->keep_going, "Go on after a statement fails");
    run.add_flag("--workloads", chosen->workloads, "At the end, print the queues as open-source CREATE WORKLOAD");
    run.callback([chosen] {
        if (const int status = exit_status_of_run(*chosen); status != 0) throw CLI::RuntimeError{status};
    });
}

}  // namespace pushdown::cli
