// pushdown run: a script on the embedded engine or a server, through resource queues.

#include <CLI/CLI.hpp>
#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "input.hpp"
#include "pushdown/queues/executor.hpp"
#include "pushdown/queues/workloads.hpp"
#include "server_options.hpp"

namespace pushdown::cli {
namespace {

struct run_options {
    std::string file;
    server_options server;
    std::string engine = embedded::default_library();
    std::string format = "TSVWithNames";
    std::optional<std::uint64_t> node_memory;
    bool keep_going = false;
    bool workloads = false;
};

/// What the engine allows itself: most of the machine's memory, or of its container's.
std::uint64_t machine_memory(const any_connection& database) {
    return std::stoull(database.query("SELECT getServerSetting('max_server_memory_usage')").text());
}

/// Returns whether every statement succeeded. Bad input throws before the first one runs.
bool run_script(const run_options& chosen) {
    const source_text script = read_input(chosen.file);
    const std::vector<queues::command> commands = queues::parse_script(script.text, script.name);

    const any_connection database =
        chosen.server ? any_connection{chosen.server.open()} : embedded::engine{chosen.engine};
    database.query("SELECT 1", {}, chosen.format);  // an unknown format is bad input too
    queues::controller controller{chosen.node_memory ? *chosen.node_memory : machine_memory(database)};
    queues::executor executor{controller, database};
    queues::session session{executor};

    bool succeeded = true;
    for (const queues::command& each : commands) {
        try {
            std::cout << session.run(each, {}, chosen.format).text() << std::flush;
        } catch (const std::runtime_error& failure) {
            std::cerr << detail::locate(script.name, script.text, each.position).diagnostic("error", failure.what())
                      << '\n';
            succeeded = false;
            if (!chosen.keep_going) return false;
        }
    }
    if (chosen.workloads) std::cout << queues::to_workloads(controller).script();
    return succeeded;
}

}  // namespace

void add_run_command(CLI::App& app) {
    const auto chosen = std::make_shared<run_options>();
    CLI::App& run = *app.add_subcommand("run", "Run a script on the embedded ClickHouse, resource queues included");
    run.add_option("FILE", chosen->file, "Statements separated by semicolons, or - for standard input")->required();
    chosen->server.usual_timeout = {};  // a script may take any time
    CLI::Option* const server = chosen->server.add_to(run, "Run it on this server instead");
    run.add_option("--engine", chosen->engine, "The libchdb.so to load")->capture_default_str()->excludes(server);
    run.add_option("--format", chosen->format, "A ClickHouse output format")->capture_default_str();
    run.add_option("--node-memory", chosen->node_memory, "What the pools may add up to, as in 8GiB [the machine's]")
        ->transform(CLI::AsSizeValue{true})
        ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 60U));
    run.add_flag("--keep-going", chosen->keep_going, "Go on after a statement fails");
    run.add_flag("--workloads", chosen->workloads, "At the end, print the queues as open-source CREATE WORKLOAD");
    run.callback([chosen] {
        if (!run_script(*chosen)) throw CLI::RuntimeError{1};
    });
}

}  // namespace pushdown::cli
