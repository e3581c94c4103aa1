// pushdown ksql: the keys and values of a ksqlDB script's streams and tables, and the records that come out.

#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "pushdown/ksql/report.hpp"
#include "pushdown/ksql/test_driver.hpp"

namespace pushdown::cli {
namespace {

struct ksql_options {
    std::string script;
    std::string input;
    std::string format = "text";
};

/// Calls `read` with the file, or with standard input for `-`, and with its name for messages.
auto read_ksql_file(const std::string& path, const auto& read) {
    if (path == "-") return read(std::cin, "<stdin>");
    std::ifstream file{path, std::ios::binary};
    if (!file) throw error{"cannot be read", {path}};
    return read(file, path);
}

ksql::pipeline read_pipeline(std::istream& file, const std::string& name) {
    std::ostringstream sql;
    sql << file.rdbuf();
    const ksql::pipeline statements{sql.str(), name};
    if (statements.sources().empty()) throw error{"creates no stream or table", {name}};
    try {
        std::ignore = nlohmann::json(statements.statements()).dump();
    } catch (const nlohmann::json::type_error&) {
        throw error{"a name or a string is not UTF-8; save the file as UTF-8", {name}};
    }
    return statements;
}

void show_ksql(const ksql_options& chosen) {
    if (chosen.script == "-" && chosen.input == "-")
        throw error{"only one of SCRIPT and --input can be standard input"};
    const ksql::pipeline statements = read_ksql_file(chosen.script, read_pipeline);

    std::vector<ksql::record> outputs;
    if (!chosen.input.empty()) {
        ksql::test_driver driver{statements};
        read_ksql_file(chosen.input, [&](std::istream& file, const std::string& name) {
            ksql::for_each_record(file, name, [&](const ksql::record& input) {
                std::ranges::move(driver.send(input), std::back_inserter(outputs));
            });
        });
    }

    if (chosen.format == "json") {
        std::cout << nlohmann::json{{"sources", statements.sources()}, {"outputs", outputs}}.dump(2) << '\n';
    } else {
        std::cout << describe(statements);
        if (!chosen.input.empty()) std::cout << '\n' << (outputs.empty() ? "no records came out\n" : describe(outputs));
    }
    if (!std::cout.flush()) throw error{"cannot write to standard output"};
}

}  // namespace

void add_ksql_command(CLI::App& app) {
    const auto chosen = std::make_shared<ksql_options>();
    const auto file_or_dash = CLI::ExistingFile | CLI::IsMember({"-"});
    CLI::App& command = *app.add_subcommand("ksql", "Show the keys and values of ksqlDB streams and tables");
    command.add_option("SCRIPT", chosen->script, "CREATE STREAM and CREATE TABLE statements, or - for standard input")
        ->required()
        ->check(file_or_dash);
    command
        .add_option("--input", chosen->input, R"(Records to run, one {"topic", "key", "value", "timestamp"} a line)")
        ->check(file_or_dash);
    command.add_option("--format", chosen->format)->check(CLI::IsMember({"text", "json"}))->capture_default_str();
    command.callback([chosen] {
        try {
            show_ksql(*chosen);
        } catch (const ksql::refused& statement) {
            if (statement.reason() == ksql::refusal::syntax || statement.reason() == ksql::refusal::unsupported) throw;
            std::cerr << statement.what() << '\n';
            throw CLI::RuntimeError{1};
        }
    });
}

}  // namespace pushdown::cli
