#pragma once

#include <CLI/CLI.hpp>

/// Each adds its subcommands. A callback ends with another status than 0 by throwing `CLI::RuntimeError`.
namespace pushdown::cli {

void add_sql_commands(CLI::App& app);
void add_lint_commands(CLI::App& app);
void add_server_commands(CLI::App& app);
void add_codegen_command(CLI::App& app);
void add_run_command(CLI::App& app);
void add_ksql_command(CLI::App& app);

}  // namespace pushdown::cli
