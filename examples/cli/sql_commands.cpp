#include <fmt/ranges.h>

#include <iostream>
#include <map>
#include <memory>
#include <optional>

#include "commands.hpp"
#include "options.hpp"
#include "pushdown/lint.hpp"
#include "pushdown/report/dot.hpp"
#include "pushdown/report/explain.hpp"
#include "pushdown/report/json.hpp"
#include "pushdown/support/string_of.hpp"
#include "pushdown/upgrade.hpp"
#include "terminal.hpp"

namespace pushdown::cli {
namespace {

struct sql_options {
    shared_options shared;
    std::string from_version;
    std::string to_version;
    std::string format = "text";
    std::string query_text;
    std::vector<std::string> files;
    bool always_push_down = false;
    bool inline_views = false;
    bool uses_statistics = false;
    std::vector<std::string> disabled_rules;
    std::vector<std::string> enabled_rules;
    std::optional<int> lookup_limit;

    catalog load() const { return shared.load(); }

    profile assumed() const {
        profile result = shared.assumed(inline_views);
        for (const std::string& rule : enabled_rules) result = result.enable(rule);
        for (const std::string& rule : disabled_rules) result = result.disable(rule);
        return lookup_limit ? result.lookup_limit(*lookup_limit) : result;
    }

    query parse(const profile& in) const { return shared.parse(query_text, in); }
};

void explain_query(const sql_options& options) {
    const profile assumed = options.assumed();
    const explanation found = explain_with_findings(options.parse(assumed), assumed);
    std::cout << (options.format == "json"  ? to_json(found)
                  : options.format == "dot" ? to_dot(found)
                                            : to_text(found, shows_colour(STDOUT_FILENO) ? colours::on : colours::off));
}

void rewrite_query(const sql_options& options) {
    const auto sizes = options.uses_statistics ? std::optional{statistics{options.shared.connection()}} : std::nullopt;
    const profile assumed = sizes ? options.assumed().with_statistics(*sizes) : options.assumed();
    const query written = options.parse(assumed);
    options.shared.explain_why_no_rewrite(assumed);
    const query result = options.always_push_down ? push_down(written, assumed) : rewrite(written, assumed);
    const std::vector<rule_use> uses = trace(result);
    for (const rule_use& use : uses)
        std::cerr << use.rule << ": " << use.condition << (use.condition.empty() || use.view.empty() ? "" : " in ")
                  << use.view << '\n';
    if (uses.empty()) {
        shared_options::explain_why_no_rewrite(written);
        std::cerr << "no rule fired\n";
    }
    std::cout << to_sql(result) << '\n';
}

void compare_versions(const sql_options& options) {
    const catalog schema = options.load();
    if (options.from_version.empty() && !options.shared.server) throw error{"--from or --server is required"};
    const std::string from =
        options.from_version.empty() ? detail::string_of(options.shared.snapshot().version()) : options.from_version;
    const profile before = with_versions(options.assumed(), from);
    const profile after = with_versions(options.assumed(), options.to_version);
    std::map<effect, int> queries;
    int total = 0;
    for (const std::string& file : options.files)
        for (const query_changes& one : changes_in(schema, read_input(file), before, after)) {
            ++total;
            if (!one.changes.empty()) ++queries[one.worst()];
            for (const change& made : one.changes)
                std::cout << fmt::format("{}:{}:{}: {}: {}\n", one.where.file, one.where.line, one.where.column,
                                         to_string(made.effect), made.message);
        }
    std::cout << fmt::format("from {} to {}, of {} queries: {} better, {} worse, {} unknown\n", from,
                             options.to_version, total, queries[effect::better], queries[effect::worse],
                             queries[effect::unknown]);
    if (queries[effect::worse] > 0) throw CLI::RuntimeError{1};
}

void print_relation(const relation_info& info) {
    std::cout << fmt::format("{} ({}){}\n", info.name(),
                             info.engine().empty() ? std::string{info.kind()} : info.engine(),
                             info.problem() ? ", unresolved" : "");
    const auto print_list = [](std::string_view what, const std::vector<std::string>& parts) {
        if (!parts.empty()) std::cout << fmt::format("  {}: {}\n", what, fmt::join(parts, ", "));
    };
    print_list("partition key", info.partition_key());
    print_list("primary key", info.primary_key());
    if (info.sorting_key() != info.primary_key()) print_list("sorting key", info.sorting_key());
    print_list("skip indexes", info.skip_indexes());
    for (const column_info& column : info.columns())
        std::cout << fmt::format("    {} {}\n", column.name, column.type.value_or("?"));
}

void show_schema(const sql_options& options) {
    const catalog schema = options.load();
    for (const relation_info& info : schema.relations()) {
        if (const auto problem = info.problem()) diagnose("warning", problem->where(), problem->cause());
        if (options.format == "text") print_relation(info);
    }
    if (options.format == "json") std::cout << to_json(schema);
}

}  // namespace

void add_sql_commands(CLI::App& app) {
    const auto options = std::make_shared<sql_options>();
    const auto command = [&](const std::string& name, const std::string& about, void (*run)(const sql_options&)) {
        CLI::App* const added = app.add_subcommand(name, about)->callback([options, run] { run(*options); });
        options->shared.add_schema_option(*added);
        options->shared.add_profile_options(*added);
        return added;
    };
    const auto add_query = [&](CLI::App* to) {
        to->add_option("query", options->query_text, "A SELECT, or - for standard input")->required();
    };

    CLI::App* const explaining = command("explain", "Show where each condition ends up, and why", explain_query);
    explaining->add_option("--format", options->format, "The form of the result")
        ->check(CLI::IsMember({"text", "json", "dot"}));
    add_query(explaining);

    CLI::App* const rewriting =
        command("rewrite", "Print an equivalent SELECT, changed only where the engine gains", rewrite_query);
    rewriting->add_flag("--push-down", options->always_push_down,
                        "Inline the views and push the conditions down even without a gain, for reading");
    rewriting->add_flag("--inline-views", options->inline_views,
                        "Your word that the views have no row policy, so that they may be inlined");
    rewriting->add_option("--disable", options->disabled_rules, "Switch a rule off; may be repeated")
        ->allow_extra_args(false)
        ->type_name("RULE");
    rewriting->add_option("--enable", options->enabled_rules, "Switch a rule on; may be repeated")
        ->allow_extra_args(false)
        ->type_name("RULE");
    rewriting->add_option("--lookup-limit", options->lookup_limit, "The most matches that a key lookup may find")
        ->type_name("N");
    rewriting
        ->add_flag("--statistics", options->uses_statistics,
                   "Decide on key lookups by the sizes of the server's tables")
        ->needs("--server");
    add_query(rewriting);

    CLI::App* const upgrading =
        command("upgrade", "Say which queries another version of ClickHouse makes better or worse", compare_versions);
    for (const char* one_version : {"--server-version", "--profile"})
        upgrading->remove_option(upgrading->get_option(one_version));
    upgrading->add_option("--from", options->from_version, "The version that runs now [the server's]")
        ->type_name("X.Y");
    upgrading->add_option("--to", options->to_version, "The other version")->required()->type_name("X.Y");
    upgrading->add_option("files", options->files, "Files of queries, or - for standard input")->required();

    command("schema", "List the tables and views that the files leave standing", show_schema)
        ->add_option("--format", options->format, "The form of the result")
        ->check(CLI::IsMember({"text", "json"}));
}

}  // namespace pushdown::cli
