#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/lint.hpp"
#include "pushdown/tune/advice.hpp"
#include "pushdown/tune/query_log.hpp"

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
    std::string remark{};  ///< Why it was not rewritten, where a setting or the version is the reason.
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
                analyse(workload[i], *readable[i], server);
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
        subject.cause = "It could not be analysed: " + refused.cause() + '.';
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

    static void analyse(const workload_query& subject, audited_query& out, const server_snapshot& server) {
        out.findings = lint(subject.parsed, subject.assumed);
        out.path = explain(subject.parsed, subject.assumed);
        out.cause = cause_of(out);
        const query better = rewrite(subject.parsed, subject.assumed);
        for (const rule_use& use : trace(better))
            if (std::ranges::find(out.rules, use.rule) == out.rules.end()) out.rules.push_back(use.rule);
        if (!out.rules.empty()) {
            out.rewritten = to_sql(better);
            return;
        }
        for (const auto& [name, value] : settings_in(server).that_matter(out.settings))
            if (!profile::allows_rewrites(name, value))
                out.remark = fmt::format("It stays as written, since its setting `{}` may change results.", name);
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
