#include <fmt/ranges.h>

#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>

#include "commands.hpp"
#include "options.hpp"
#include "pushdown/lint/config.hpp"
#include "pushdown/lint/contract_files.hpp"
#include "pushdown/lint/diff_formats.hpp"
#include "pushdown/lint/formats.hpp"
#include "terminal.hpp"

namespace pushdown::cli {
namespace {

struct lint_options : shared_options {
    std::vector<std::string> paths;
    std::vector<std::string> dbt;
    std::vector<std::string> exclude;
    std::vector<std::string> ignore;
    std::vector<std::string> before;
    std::vector<std::string> after;
    std::optional<std::string> config_file;
    std::optional<std::string> baseline;
    std::optional<std::string> new_baseline;
    std::optional<std::string> explained;
    std::string format = "text";
    bool without_config = false;
    bool lists_codes = false;

    /// `pushdown.toml`, with what the command line says in its place.
    lint_config config() const {
        const auto file = config_file      ? std::optional<std::filesystem::path>{*config_file}
                          : without_config ? std::nullopt
                                           : find_config();
        lint_config all = file ? read_config(*file) : lint_config{};
        repository& files = all.files;
        if (!paths.empty()) files.paths.assign(paths.begin(), paths.end());
        if (!schemas.empty()) files.schemas.assign(schemas.begin(), schemas.end());
        if (!dbt.empty()) files.dbt.assign(dbt.begin(), dbt.end());
        if (!database.empty()) files.database = database;
        if (server && files.database.empty()) files.database = snapshot().database();
        if (baseline) all.baseline = *baseline;
        for (const std::string& pattern : exclude) files.exclude.add(pattern);
        files.ignore.insert(files.ignore.end(), ignore.begin(), ignore.end());
        return all;
    }

    source_text live_schema() const {
        source_text all = definitions_of(load(), "<server>");
        for (const source_text& function : snapshot().functions()) all.text += function.text + ";\n";
        return all;
    }

    profile assumed_with(const lint_config& all) const {
        profile result = assumed();
        if (!data_of(result).names_version && !all.server_version.empty())
            result = with_versions(result, all.server_version);
        for (const named_texts& given : {all.settings, settings()})
            for (const auto& [name, value] : given) result = result.set(name, value);
        return result;
    }
};

/// Takes `-` out of the paths, and gives standard input for it.
void take_input(repository& files) {
    if (std::erase(files.paths, "-") > 0) files.texts.push_back(read_input("-"));
}

void print_notes(const std::vector<error>& notes) {
    for (const error& note : notes) diagnose("warning", note.where(), note.cause());
}

void print_other_files(const std::vector<std::string>& files, std::string_view why) {
    constexpr std::size_t most_named = 20;
    if (files.empty()) return;
    std::cerr << fmt::format("note: passed over, as {}: {}{}\n", why,
                             fmt::join(std::span{files}.first(std::min(files.size(), most_named)), ", "),
                             files.size() > most_named
                                 ? fmt::format(" and {} more, which --format json names", files.size() - most_named)
                                 : "");
}

std::string formatted(const lint_report& report, const std::string& format, std::span<const finding_kind> kinds) {
    if (format == "json") return to_json(report);
    if (format == "sarif") return to_sarif(report, kinds);
    if (format == "github") return to_github(report);
    return to_text(report, shows_colour(STDOUT_FILENO) ? colours::on : colours::off);
}

void end_with(int status) {
    if (!std::cout.flush()) throw error{"cannot write the result"};
    if (status != 0) throw CLI::RuntimeError{status};
}

void lint_files(const lint_options& options) {
    if (options.explained) return void(std::cout << to_text(finding_kind_of(*options.explained)));
    if (options.lists_codes) return void(std::cout << to_markdown(finding_kinds()));
    lint_config config = options.config();
    repository& files = config.files;
    const profile assumed = options.assumed_with(config);
    if (options.server && files.schemas.empty()) files.live_schema = options.live_schema();
    // A schema in pushdown.toml says where the tables are, and not that the queries are to be left out.
    if (files.paths.empty() && options.schemas.empty() && options.dbt.empty() && !options.server)
        files.paths = {files.schemas.empty() && files.dbt.empty() ? "." : config.root};
    take_input(files);
    lint_report report = lint(files, assumed);
    if (options.new_baseline) write_baseline(*options.new_baseline, report.findings);
    if (options.new_baseline || config.baseline)
        apply_baseline(report, options.new_baseline ? *options.new_baseline : config.baseline->string());
    print_notes(report.notes);
    print_other_files(report.other_files, "they hold no SQL to lint");
    std::cout << formatted(report, options.format, finding_kinds());
    if (options.format != "text") std::cerr << summary_of(report) << '\n';
    end_with(report.findings.empty() ? 0 : 1);
}

void diff_schemas(const lint_options& options) {
    lint_config config = options.config();
    repository& files = config.files;
    if (options.before.empty() && !options.server) throw error{"--before or --server is required"};
    if (options.before.empty()) files.live_schema = options.live_schema();
    if (files.paths.empty() && !files.schemas.empty()) files.paths = {config.root};
    take_input(files);
    const diff_report report = diff(files, {options.before.begin(), options.before.end()},
                                    {options.after.begin(), options.after.end()}, options.assumed_with(config));
    print_notes(report.notes);
    std::cout << (options.format == "json" ? to_json(report) : to_text(report));
    end_with(report.count(effect::worse) > 0 ? 1 : 0);
}

std::vector<std::string> files_to_check(const std::vector<std::string>& places, std::vector<std::string>& passed_over) {
    std::vector<std::string> files;
    for (const std::string& place : places) {
        std::error_code ignored;
        const contract_files below =
            std::filesystem::is_directory(place, ignored) ? contract_files_in(place) : contract_files{{place}, {}};
        files.insert(files.end(), below.found.begin(), below.found.end());
        passed_over.insert(passed_over.end(), below.without_contracts.begin(), below.without_contracts.end());
    }
    return files;
}

void check_files(const lint_options& options) {
    const catalog schema = options.load();
    const profile assumed = options.assumed();
    lint_report report;
    int held = 0;
    int broken = 0;
    bool is_bad_input = false;
    for (const std::string& file : files_to_check(options.paths, report.other_files)) {
        try {
            for (const checked_contract& one : check_contracts(schema, read_input(file), assumed)) {
                ++(one.result.is_yes() ? held : broken);
                if (!one.result.is_yes()) report.findings.push_back(to_finding(one));
            }
        } catch (const error& refused) {
            report.findings.push_back(detail::unreadable(refused));
            if (options.format == "text") report.findings.back().where = refused.where();
            is_bad_input = true;
        }
    }
    const bool is_text = options.format == "text";
    for (const finding& one : std::span{report.findings}.first(is_text ? report.findings.size() : 0)) {
        diagnose("error", one.where, one.message);
        if (one.via) diagnose("note", one.via, "the cause is here");
    }
    print_other_files(report.other_files, "they have no contract");
    if (!is_text) std::cout << formatted(report, options.format, contract_kinds);
    if (held + broken > 0) (is_text ? std::cout : std::cerr) << held << " of " << held + broken << " contracts hold\n";
    if (held + broken > 0 && !data_of(assumed).names_version)
        std::cerr << "note: the verdicts are for ClickHouse " << detail::string_of(default_version)
                  << "; name yours with --server-version\n";
    end_with(is_bad_input ? 2 : broken > 0 ? 1 : 0);
}

}  // namespace

void add_lint_commands(CLI::App& app) {
    const auto options = std::make_shared<lint_options>();
    const auto command = [&](const std::string& name, const std::string& about, void (*run)(const lint_options&),
                             const std::vector<std::string>& formats) {
        CLI::App* const added = app.add_subcommand(name, about)->callback([options, run] { run(*options); });
        added->add_option("--format", options->format, "The form of the result")->check(CLI::IsMember(formats));
        options->add_profile_options(*added);
        return added;
    };
    const auto add_list = [](CLI::App* to, const std::string& name, std::vector<std::string>& values,
                             const std::string& type, const std::string& about) {
        return to->add_option(name, values, about + "; may be repeated")->allow_extra_args(false)->type_name(type);
    };
    const auto add_files = [&](CLI::App* to) {
        add_list(to, "--exclude", options->exclude, "PATTERN", "Files or directories to leave out");
        CLI::Option* const named =
            to->add_option("--config", options->config_file, "In the place of the nearest pushdown.toml")
                ->type_name("FILE");
        to->add_flag("--no-config", options->without_config, "Read no pushdown.toml")->excludes(named);
        to->add_option("paths", options->paths, "Files and directories of SQL and dashboards, or - for standard input");
    };
    const std::vector<std::string> formats{"text", "json", "sarif", "github"};

    CLI::App* const linting =
        command("lint", "Find wrong rows and wasted reads in all views and queries", lint_files, formats);
    options->add_schema_option(*linting);
    add_list(linting, "--dbt", options->dbt, "DIR", "A dbt project after `dbt compile`, or its target directory");
    add_list(linting, "--ignore", options->ignore, "CODE", "A kind of finding to leave out")->delimiter(',');
    linting->add_option("--baseline", options->baseline, "Findings that are accepted")->type_name("FILE");
    linting->add_option("--write-baseline", options->new_baseline, "Accept all findings of this run")
        ->type_name("FILE");
    linting->add_option("--explain", options->explained, "Describe a kind of finding, with an example")
        ->type_name("CODE");
    linting->add_flag("--list", options->lists_codes, "List the kinds of finding");
    add_files(linting);

    CLI::App* const comparing =
        command("diff", "Say what a change of schema does to the views and queries", diff_schemas, {"text", "json"});
    add_list(comparing, "--before", options->before, "PATH", "The schema as it is, unless it is the server's");
    add_list(comparing, "--after", options->after, "PATH",
             "The whole schema as it will be, or migrations of the server's")
        ->required();
    add_files(comparing);

    CLI::App* const checking = command(
        "check", "Check the contracts written above queries as `-- expect: prunes_partitions`", check_files, formats);
    options->add_schema_option(*checking);
    checking->add_option("files", options->paths, "Files or directories of queries, or - for standard input")
        ->required();
}

}  // namespace pushdown::cli
