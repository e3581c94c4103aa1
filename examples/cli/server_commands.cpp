// pushdown tune, audit and calibrate.

#include <csignal>
#include <fstream>
#include <iostream>
#include <memory>

#include "commands.hpp"
#include "options.hpp"
#include "progress.hpp"
#include "pushdown/tune/audit_page.hpp"
#include "pushdown/tune/calibrate.hpp"
#include "pushdown/tune/tune.hpp"

namespace pushdown::cli {
namespace {

void add_limit_options(CLI::App& to, run_limits& most, const std::string& of_what) {
    to.add_option_function<double>(
          "--max-seconds", [&most](double given) { most.time = std::chrono::milliseconds{std::llround(given * 1000)}; },
          fmt::format("The longest that {} may take [{}]", of_what, most.time.count() / 1000))
        ->check(CLI::Range(0.001, 86'400.0).description(""))
        ->type_name("N");
    to.add_option("--max-bytes", most.bytes_read,
                  fmt::format("The most that {} may read [{}]", of_what, detail::size_in_words(most.bytes_read)))
        ->transform(CLI::AsSizeValue{true}.description(""))
        ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 53U).description(""))
        ->type_name("SIZE");
}

struct tune_command {
    shared_options shared;
    tune_options chosen;
    std::string query_text;
    std::vector<std::string> parameters;
    bool inline_views = false;

    void run() {
        shared.server.usual_timeout += chosen.limits.time;
        const statistics sizes{shared.connection()};
        const profile assumed = shared.assumed(inline_views).with_statistics(sizes);
        const query written = shared.parse(query_text, assumed);
        shared.explain_why_no_rewrite(assumed);
        chosen.settings = shared.settings();
        for (const std::string& given : parameters) {
            const auto [name, value] = name_and_value("--param", given);
            chosen.parameters.emplace_back(name, value);
        }
        const tuning found = [&] {
            progress_line progress;
            chosen.progress = std::ref(progress);
            return tune(shared.connection(), written, assumed, chosen);
        }();
        std::cerr << to_text(found);
        if (found.measurements.size() == 1) {
            shared_options::explain_why_no_rewrite(written);
            std::cerr << "note: no rule gives it another form; `explain` shows its path, and `audit` gives advice\n";
        }
        if (found.is_estimate) std::cerr << "note: these are estimates, and no rows were compared\n";
        std::cout << to_sql(found.best()) << '\n';
    }
};

struct audit_command {
    shared_options shared;
    audit_options chosen;
    std::string format = "text";
    std::string page;
    std::string ranked_by = "bytes";

    void run() {
        shared.server.usual_timeout =
            std::max<std::chrono::milliseconds>(std::chrono::minutes{10}, 2 * chosen.limits.time);
        chosen.base = shared.stated();
        chosen.log.ranked_by = ranked_by == "time" ? cost::time : cost::bytes;
        const audit_report report = [&] {
            progress_line progress;
            chosen.progress = std::ref(progress);
            return audit(shared.connection(), chosen);
        }();
        for (const std::string& note : report.log.notes) std::cerr << "note: " << detail::printable(note) << '\n';
        std::cout << (format == "json" ? to_json(report) : format == "html" ? to_html(report) : to_text(report));
        if (!page.empty() && !(std::ofstream{page, std::ios::binary} << to_html(report) << std::flush))
            throw error{"cannot write it: " + std::generic_category().message(errno), {page}};
    }
};

volatile std::sig_atomic_t is_interrupted = 0;

struct calibrate_command {
    server_options server;
    std::string format = "json";

    /// Ctrl-C must leave no database behind.
    void run() const {
        for (const int ending : {SIGINT, SIGTERM, SIGHUP}) std::signal(ending, [](int) { is_interrupted = 1; });
        const std::string json = [&] {
            progress_line progress;
            return calibrate(server.open(), [&](std::string_view step) {
                if (is_interrupted != 0) throw error{"interrupted"};
                progress(step);
            });
        }();
        std::cout << (format == "cpp" ? calibration_header(json) : json);
    }
};

void add_tune_command(CLI::App& app) {
    const auto own = std::make_shared<tune_command>();
    CLI::App& tune = *app.add_subcommand("tune", "Measure the forms of a SELECT on a server, and print the best");
    own->shared.add_schema_option(tune);
    own->shared.add_profile_options(tune);
    tune.get_option("--server")->required();
    add_limit_options(tune, own->chosen.limits, "one run");
    tune.add_option("--runs", own->chosen.runs, "How often each form is run [2]")
        ->check(CLI::Range(1, 100).description(""))
        ->type_name("N");
    tune.add_flag("--estimate", own->chosen.only_estimates, "Go by EXPLAIN ESTIMATE, and do not run the query");
    tune.add_option("--param", own->parameters, "The value of a {name:Type}; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
    tune.add_flag("--inline-views", own->inline_views,
                  "Your word that the views have no row policy, where the server hides that");
    tune.add_option("query", own->query_text, "A SELECT, or - for standard input")->required();
    tune.callback([own] { own->run(); });
}

void add_audit_command(CLI::App& app) {
    const auto own = std::make_shared<audit_command>();
    CLI::App& audit = *app.add_subcommand("audit", "List the costliest queries of a server's log, with cause and cure");
    own->shared.add_profile_options(audit);
    audit.get_option("--server")->required();
    for (const char* from_the_log : {"--set", "--database"}) audit.remove_option(audit.get_option(from_the_log));
    log_selection& log = own->chosen.log;
    audit.add_option("--format", own->format, "The form of the result")->check(CLI::IsMember({"text", "json", "html"}));
    audit.add_option("--html", own->page, "Also write the page to this file")->type_name("FILE");
    audit.add_option("--days", log.days, "How far back to look [7]")
        ->check(CLI::Range(1, 10'000).description(""))
        ->type_name("N");
    audit.add_option("--top", log.most_queries, "How many queries to list [20]")
        ->check(CLI::Range(1, 1000).description(""))
        ->type_name("N");
    audit.add_option("--by", own->ranked_by, "What to rank by")->check(CLI::IsMember({"bytes", "time"}));
    audit
        .add_option("--cluster", log.cluster, "Whose logs to read, or '' for this server's [the largest that it is in]")
        ->type_name("NAME");
    audit.add_flag("!--no-measure", own->chosen.measures_advice, "Read no table to weigh the advice");
    add_limit_options(audit, own->chosen.limits, "weighing one piece of advice");
    audit.callback([own] { own->run(); });
}

void add_calibrate_command(CLI::App& app) {
    const auto own = std::make_shared<calibrate_command>();
    CLI::App& calibrate =
        *app.add_subcommand("calibrate", "Probe a server in a scratch database, and print its profile");
    own->server.add_to(calibrate, "The server to probe")->required();
    calibrate.add_option("--format", own->format, "For --profile, or a C++ header")
        ->check(CLI::IsMember({"json", "cpp"}));
    calibrate.callback([own] { own->run(); });
}

}  // namespace

void add_server_commands(CLI::App& app) {
    add_audit_command(app);
    add_tune_command(app);
    add_calibrate_command(app);
}

}  // namespace pushdown::cli
