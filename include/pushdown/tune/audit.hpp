#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/lint.hpp"
#include "pushdown/tune/advice.hpp"
#include "pushdown/tune/query_log.hpp"
#include "pushdown/tune/variants.hpp"
#include "pushdown/versions/support.hpp"

/// The costliest queries of a server's log, each with its cause and its cures. `audit_report.hpp` prints them.
namespace pushdown {

struct audit_options {
    log_selection log{};
    bool measures_advice = true;  ///< Which reads the columns that advice is about.
    run_limits limits{.time = std::chrono::seconds{10}};
    profile base{};  ///< Each query gets the settings that it ran under on top of this.
    std::function<void(std::string_view)> progress{};
};

struct audited_query : logged_query {
    std::string cause{};
    std::vector<finding> findings{};
    std::optional<explanation> path{};       ///< Nothing if the query could not be read.
    std::optional<std::string> rewritten{};  ///< Nothing where no rule applies.
    std::vector<std::string> rules{};
    std::vector<pushdown::advice> advice{};
    std::string remark{};  ///< The setting or version that keeps it as written, or the rules that `tune` would try.
};

struct audit_report {
    std::string server_version;
    log_selection selection;
    log_summary log;  ///< Its `costliest` have become `queries`.
    std::vector<audited_query> queries{};
};

namespace detail {

class auditor {
public:
    auditor(any_connection db, const audit_options& chosen) : db_{std::move(db)}, chosen_{chosen} {}

    audit_report run() && {
        if (chosen_.log.days < 1 || chosen_.log.most_queries < 1)
            throw error{"the days and the queries must be above 0"};
        tell("reading the schema");
        const server_snapshot server{db_};
        const statistics sizes{db_};
        tell("grouping the query log");
        audit_report report{server.full_version(), chosen_.log, read_query_log(db_, chosen_.log)};
        for (const error& left_out : server.notes())
            report.log.notes.push_back(left_out.where().file + " is left out: " + left_out.cause());
        for (logged_query& one : std::exchange(report.log.costliest, {})) report.queries.push_back({std::move(one)});

        std::vector<workload_query> workload;
        std::vector<audited_query*> readable;
        for (audited_query& one : report.queries) {
            unless_refused(one, [&] {
                workload.push_back(parse(one, server, sizes));
                readable.push_back(&one);
            });
        }
        adviser advising{db_, server, sizes, workload,
                         chosen_.measures_advice ? std::optional{chosen_.limits} : std::nullopt};
        for (std::size_t i = 0; i < workload.size(); ++i) {
            tell(fmt::format("query {} of {}", i + 1, workload.size()));
            unless_refused(*readable[i], [&] {
                analyse(workload[i], *readable[i]);
                readable[i]->remark = remark_on(workload[i], *readable[i], server, sizes);
                readable[i]->advice = advising.advise(workload[i]);
            });
        }
        return report;
    }

private:
    void tell(const std::string& step) const {
        if (chosen_.progress) chosen_.progress(step);
    }

    /// One query that is beyond the library must not end the audit.
    static void unless_refused(audited_query& subject, const std::function<void()>& step) try {
        step();
    } catch (const error& refused) {
        subject.cause = "It could not be analysed: " + with_hint_on_rights(refused).cause() + '.';
    }

    workload_query parse(const logged_query& logged, const server_snapshot& server, const statistics& sizes) {
        // What is left of a query that the log has cut may well be another query.
        const auto own_limit =
            std::ranges::find(logged.settings, "log_queries_cut_to_length", &named_texts::value_type::first);
        const std::size_t longest =
            number_in(own_limit != logged.settings.end() ? own_limit->second
                                                         : settings_in(server).usual("log_queries_cut_to_length"));
        if (longest > 0 && logged.query.size() >= longest) throw error{"the log has only its start"};
        if (!schemas_.contains(logged.database)) schemas_.emplace(logged.database, server.schema(logged.database));
        const profile assumed = server.assumed(chosen_.base, logged.settings).with_statistics(sizes);
        return {logged.database, schemas_.at(logged.database).parse(logged.query, assumed), assumed};
    }

    static std::vector<std::string> rules_of(const query& rewritten) {
        std::vector<std::string> rules;
        for (const rule_use& use : trace(rewritten))
            if (std::ranges::find(rules, use.rule) == rules.end()) rules.push_back(use.rule);
        return rules;
    }

    static void analyse(const workload_query& subject, audited_query& out) {
        out.findings = lint(subject.parsed, subject.assumed);
        out.path = explain(subject.parsed, subject.assumed);
        out.cause = cause_of(out);
        const query better = rewrite(subject.parsed, subject.assumed);
        out.rules = rules_of(better);
        if (!out.rules.empty()) out.rewritten = to_sql(better);
    }

    /// A setting of the session is blamed only if a rule would fire without it.
    std::string remark_on(const workload_query& subject, const audited_query& found, const server_snapshot& server,
                          const statistics& sizes) const {
        if (on_each_version(subject.assumed).empty())
            return string_of(
                "It stays as written until the server is calibrated: ", beyond_measured{data_of(subject.assumed)}, '.');
        named_texts harmless;
        std::set<std::string> doubtful;
        for (const auto& [name, value] : settings_in(server).that_matter(found.settings))
            if (profile::allows_rewrites(name, value))
                harmless.emplace_back(name, value);
            else
                doubtful.insert(name);
        const profile freest = with_rules_by_measure(server.assumed(chosen_.base, harmless).with_statistics(sizes));
        std::vector<std::string> further = rules_of(rewrite(subject.parsed, freest));
        std::erase_if(further, [&](const std::string& rule) { return std::ranges::count(found.rules, rule) > 0; });
        if (further.empty()) {
            const std::set<std::string> own = doubtful_settings_in(subject.parsed);
            return own.empty() || found.rewritten
                       ? ""
                       : fmt::format("No rule is tried under `{}`, which may change results.", fmt::join(own, "`, `"));
        }
        if (doubtful.empty() || found.rewritten)
            return fmt::format("Run `tune` on it: {} would apply, but gains only on some data.",
                               fmt::join(further, " with "));
        return fmt::format("It stays as written, since `{}` may change results. Without that, `tune` would try {}.",
                           fmt::join(doubtful, "`, `"), fmt::join(further, ", "));
    }

    static std::string cause_of(const audited_query& subject) {
        // A lost index costs more than a lost PREWHERE.
        const auto weight = [](const finding& one) {
            if (one.severity != severity::reads_more || one.code == "rewritable") return 0;
            return one.code.starts_with("prewhere") ? 1 : 2;
        };
        const auto costliest = std::ranges::max_element(subject.findings, {}, weight);
        if (costliest != subject.findings.end() && weight(*costliest) > 0) return costliest->message + '.';
        const std::vector<read_report>& reads = subject.path->reads;
        if (reads.empty()) return "It reads no MergeTree table.";
        if (const auto unsure =
                std::ranges::find_if(reads, [](const read_report& read) { return !read.doubt.empty(); });
            unsure != reads.end())
            return fmt::format("It is not known how {} is read: {}.", unsure->table, unsure->doubt);
        if (const auto whole = std::ranges::find_if(reads, prunes_nothing); whole != reads.end())
            return fmt::format("No condition rules out any part of {}.", whole->table);
        return "Its conditions reach the indexes; it costs what is left, times its runs.";
    }

    static bool prunes_nothing(const read_report& read) {
        const auto is_idle = [](const index_report& index) { return index.prunes == answer::no; };
        return is_idle(read.minmax) && is_idle(read.partition) && is_idle(read.primary_key) &&
               std::ranges::all_of(read.skip_indexes, is_idle) &&
               std::ranges::all_of(read.projections,
                                   [](const projection_report& one) { return one.serves == answer::no; });
    }

    any_connection db_;
    const audit_options& chosen_;
    std::map<std::string, catalog> schemas_;
};

}  // namespace detail

/// It changes nothing on the server, and runs no query of the log. Throws `clickhouse_error`.
inline audit_report audit(any_connection db, const audit_options& chosen = {}) {
    return detail::auditor{std::move(db), chosen}.run();
}

}  // namespace pushdown
