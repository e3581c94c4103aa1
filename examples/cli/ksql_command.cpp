// pushdown ksql: the keys and values of a ksqlDB script's streams and tables, and the records that come out.

#include <CLI/CLI.hpp>
#include <cstddef>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "input.hpp"
#include "pushdown/ksql/report.hpp"
#include "pushdown/ksql/test_driver.hpp"

namespace pushdown::cli {
namespace {

struct ksql_options {
    std::string script;
    std::string input;
    std::string format = "text";
};

ksql::pipeline read_pipeline(const source_text& script) {
    ksql::pipeline statements{script.text, script.name};
    if (statements.sources().empty()) throw error{"creates no stream or table", {script.name}};
    try {
        std::ignore = nlohmann::json(statements.statements()).dump();
    } catch (const nlohmann::json::type_error&) {
        throw error{"a name or a string is not UTF-8; save the file as UTF-8", {script.name}};
    }
    return statements;
}

/// Prints the sources and then the outputs, a batch at a time: memory stays flat however long the input, and a short
/// input with a fault in it prints nothing.
class ksql_printer {
public:
    ksql_printer(const ksql::pipeline& statements, bool as_json) : as_json_{as_json} {
        pending_ = as_json ? "{\"sources\": " + nlohmann::json(statements.sources()).dump(2) + ",\n\"outputs\": ["
                           : describe(statements);
    }

    void add(ksql::record output) {
        if (batch_.size() == batch_size) flush();
        batch_.push_back(std::move(output));
    }

    void finish(bool had_input) {
        if (!as_json_ && had_input && batch_.empty()) pending_ += "\nno records came out\n";
        flush();
        if (as_json_) std::cout << "\n]}\n";
    }

private:
    static constexpr std::size_t batch_size = 1000;

    void flush() {
        std::cout << std::exchange(pending_, {});
        if (as_json_)
            for (const ksql::record& output : batch_) std::cout << std::exchange(separator_, ",\n  ") << output;
        else if (!batch_.empty())
            std::cout << '\n' << describe(batch_);
        batch_.clear();
    }

    bool as_json_;
    std::string pending_;
    const char* separator_ = "\n  ";
    std::vector<ksql::record> batch_;
};

void run_records(const ksql::pipeline& statements, const std::string& path, ksql_printer& printer) {
    std::ifstream file;
    if (path != "-") file.open(path, std::ios::binary);
    if (!file) throw error{"cannot read it", {path}};
    ksql::test_driver driver{statements};
    ksql::for_each_record(path == "-" ? std::cin : file, path == "-" ? "<stdin>" : path,
                          [&](const ksql::record& input) {
                              for (ksql::record& output : driver.send(input)) printer.add(std::move(output));
                          });
}

void show_ksql(const ksql_options& chosen) {
    if (chosen.script == "-" && chosen.input == "-")
        throw error{"only one of SCRIPT and --input can be standard input"};
    const ksql::pipeline statements = read_pipeline(read_input(chosen.script));
    ksql_printer printer{statements, chosen.format == "json"};
    if (!chosen.input.empty()) run_records(statements, chosen.input, printer);
    printer.finish(!chosen.input.empty());
}

}  // namespace

void add_ksql_command(CLI::App& app) {
    const auto chosen = std::make_shared<ksql_options>();
    CLI::App& command = *app.add_subcommand("ksql", "Show the keys and values of ksqlDB streams and tables");
    command.add_option("SCRIPT", chosen->script, "CREATE STREAM and CREATE TABLE statements, or - for standard input")
        ->required();
    command
        .add_option("--input", chosen->input, R"(Records to run, one {"topic", "key", "value", "timestamp"} a line)")
        ->check(CLI::ExistingFile | CLI::IsMember({"-"}));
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
