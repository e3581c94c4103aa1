#include <iostream>
#include <memory>

#include "commands.hpp"
#include "options.hpp"
#include "pushdown/codegen.hpp"
#include "terminal.hpp"

namespace pushdown::cli {

void add_codegen_command(CLI::App& app) {
    struct codegen_options {
        shared_options shared;
        std::string name_space = "schema";
        std::string output;
        bool inline_views = false;
    };
    const auto options = std::make_shared<codegen_options>();
    CLI::App* const command = app.add_subcommand("codegen", "Print a C++ header that declares the tables and views");
    options->shared.add_schema_option(*command);
    options->shared.add_profile_options(*command);
    command->add_flag("--inline-views", options->inline_views, "Your word that the views carry no policy");
    command->add_option("--namespace", options->name_space, "The C++ namespace")
        ->capture_default_str()
        ->type_name("NAME");
    command->add_option("--output", options->output, "Write to this file instead")->type_name("FILE");
    command->callback([options] {
        const auto schema = options->shared.load();
        const generated_header header =
            generate_header(schema, options->name_space, options->shared.described(options->inline_views));
        for (const error& why : header.left_out) diagnose("warning", why.where(), why.cause());
        if (options->output.empty())
            std::cout << header.text;
        else
            header.save(options->output);
    });
}

}  // namespace pushdown::cli
