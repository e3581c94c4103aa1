#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "pushdown/lint.hpp"
#include "pushdown/lint/ignore_comments.hpp"
#include "pushdown/lint/parallel.hpp"
#include "pushdown/lint/script.hpp"
#include "pushdown/versions/support.hpp"

/// The findings of a schema and its queries, given as texts. `lint/repository.hpp` gathers those from the disk.
namespace pushdown {

struct project {
    std::vector<source_text> schema;  ///< In the order in which they apply.
    std::vector<query_file> queries{};
    std::string database{};          ///< Of the names that have none.
    table_names without_versions{};  ///< ReplacingMergeTree tables that hold each row once.
    table_names built_by_queries{};  ///< Tables whose SELECT is among the queries, and has its faults told there.
    std::vector<error> faults{};     ///< Files that could not be read.
    std::vector<error> notes{};      ///< On files that were passed over though they may hold SQL, and the like.
    std::vector<std::string> other_files{};
};

struct lint_report {
    std::vector<finding> findings;  ///< By file, line and column.
    std::vector<error> notes{};
    std::vector<std::string> other_files{};  ///< Passed over, as nothing in them looks like SQL.
    int views = 0;
    int queries = 0;
    int ignored = 0;   ///< Findings that a comment or an option has left out.
    int accepted = 0;  ///< Those that a baseline has.
};

namespace detail {

inline finding unreadable(const error& fault) {
    location where = fault.where();
    if (!where) where = {where.file, 1, 1};
    return {"unreadable", severity::reads_more, fault.cause(), {}, std::move(where)};
}

/// Migrations are often run through `envsubst`.
inline catalog catalog_of(std::vector<source_text> schema, const std::string& database) {
    for (source_text& file : schema) {
        if (file.text.find("${") == std::string::npos) continue;
        if (auto expanded = sql_template{share(file), {0, static_cast<int>(file.text.size())}}.expand_names())
            file = std::move(*expanded);
    }
    return catalog::lenient(std::move(schema), database);
}

/// A run in which the model knows nothing of any read must not pass for a clean one.
inline void note_blind_profile(const profile& assumed, std::vector<error>& notes) {
    const profile_data& server = data_of(assumed);
    if (versions_for_verdicts(server) == 0)
        notes.emplace_back(string_of(beyond_measured{server}, ", so nothing is known of indexes and FINAL"));
    else if (!server.values.unmeasured.empty())
        notes.emplace_back(string_of("the effect of `", server.values.unmeasured,
                                     "` with this value was not measured, so nothing is known of indexes and FINAL"));
}

/// Leaves each cause once. One that a view has by itself is not told again for those that read the view.
inline void sort_and_merge(std::vector<finding>& findings) {
    const auto cause = [](const finding& one) {
        return std::tie(one.where.file, one.where.line, one.where.column, one.code);
    };
    const auto via = [](const finding& one) { return std::tie(one.via.file, one.via.line, one.via.column); };
    std::ranges::stable_sort(findings, {}, [&](const finding& one) { return std::tuple_cat(cause(one), via(one)); });
    const auto repeated = std::ranges::unique(findings, [&](const finding& kept, const finding& next) {
        return cause(kept) == cause(next) && (!kept.via || via(kept) == via(next));
    });
    findings.erase(repeated.begin(), repeated.end());
}

}  // namespace detail

/// Lints every view, materialized view and query. What cannot be read is a finding. Throws `error` if there is no
/// table or view, or if there is neither a view nor a query.
inline lint_report lint(const project& whole, const profile& assumed = {}) {
    const catalog schema = detail::catalog_of(whole.schema, whole.database);
    const std::vector<relation_info> relations = schema.relations();
    detail::query_finder written;
    for (const query_file& file : whole.queries) written.read(file, assumed);

    lint_report report{{}, whole.notes, whole.other_files};
    report.notes.insert(report.notes.end(), written.notes.begin(), written.notes.end());
    detail::note_blind_profile(assumed, report.notes);
    for (const std::vector<error>& faults : {whole.faults, schema.faults(), written.faults})
        for (const error& fault : faults) report.findings.push_back(detail::unreadable(fault));
    for (const relation_info& one : relations) {
        const std::optional<error> problem = one.problem();
        report.views += static_cast<int>(one.kind().ends_with("view"));
        if (problem && whole.built_by_queries.contains(one.name()))
            report.notes.emplace_back("nothing is known of the keys of this model: " + problem->cause(),
                                      location{problem->where().file});
        else if (problem)
            report.findings.push_back(detail::unreadable(*problem));
    }
    report.queries = static_cast<int>(written.queries.size());

    const auto refuse = [&](const std::string& lack) {
        if (report.findings.empty()) return error{lack};
        return error{lack + ", and this could not be read: " + report.findings[0].message, report.findings[0].where};
    };
    if (relations.empty()) throw refuse("no table or view was found; name the schema with --schema, --dbt or --server");
    if (report.views + report.queries == 0 && report.findings.empty()) throw refuse("no view or query was found");

    const auto findings_at = [&](std::size_t i) -> std::vector<finding> {
        if (i < relations.size()) return lint(relations[i], assumed, whole.without_versions);
        const detail::written_query& one = written.queries[i - relations.size()];
        try {
            return lint(one.parse(schema), *one.session, whole.without_versions);
        } catch (const error& fault) {
            return {detail::unreadable(fault.where() ? fault : error{fault.cause(), one.where()})};
        }
    };
    for (std::vector<finding>& found : detail::map_in_parallel(relations.size() + written.queries.size(), findings_at))
        std::ranges::move(found, std::back_inserter(report.findings));
    detail::sort_and_merge(report.findings);

    detail::ignore_comments comments;
    for (const source_text& file : whole.schema) comments.read(file);
    for (const query_file& file : whole.queries) comments.read(file.source);
    report.ignored =
        static_cast<int>(std::erase_if(report.findings, [&](const finding& one) { return comments.cover(one); }));
    std::set<std::string_view> told;
    for (const error& note : comments.notes)
        if (told.insert(note.what()).second) report.notes.push_back(note);
    return report;
}

}  // namespace pushdown
