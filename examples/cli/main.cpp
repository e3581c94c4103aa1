#include <exception>
#include <iostream>

#include "commands.hpp"
#include "pushdown/version.hpp"
#include "terminal.hpp"

int main(int argc, char** argv) {
    constexpr int bad_input = 2;
    CLI::App app{"Tells whether a ClickHouse query's filter reaches the indexes, before the query runs.", "pushdown"};
    app.set_version_flag("--version", "pushdown " PUSHDOWN_VERSION_STRING " (models ClickHouse 26.7)");
    app.footer("Exit status: 0 done, 1 a contract or statement failed, 2 bad input or no connection.");
    app.require_subcommand(0, 1);
    pushdown::cli::add_lint_commands(app);
    pushdown::cli::add_sql_commands(app);
    pushdown::cli::add_server_commands(app);
    pushdown::cli::add_codegen_command(app);
    pushdown::cli::add_run_command(app);
    pushdown::cli::add_ksql_command(app);
    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) {
            std::cerr << app.help();
            return bad_input;
        }
        if (!std::cout.flush()) throw pushdown::error{"cannot write the result"};
        return 0;
    } catch (const CLI::RuntimeError& failed) {
        return failed.get_exit_code();
    } catch (const CLI::ParseError& misused) {
        return app.exit(misused) == 0 ? 0 : bad_input;
    } catch (const pushdown::error& refused) {
        pushdown::cli::diagnose("error", refused.where(), refused.cause());
    } catch (const std::exception& other) {
        pushdown::cli::diagnose("error", {}, other.what());
    }
    return bad_input;
}
