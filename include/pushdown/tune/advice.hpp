#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/report/explanation.hpp"
#include "pushdown/tune/figures.hpp"
#include "pushdown/tune/proposals.hpp"
#include "pushdown/tune/server.hpp"

namespace pushdown {

constexpr std::string_view to_string(advice_kind kind) {
    return kind == advice_kind::skip_index ? "skip-index" : kind == advice_kind::view ? "view" : "projection";
}

/// A statement to review. The library never runs it.
struct advice {
    advice_kind kind = advice_kind::skip_index;
    std::string statement;
    std::string reason;             ///< What it is for, and what it costs.
    std::optional<double> share{};  ///< What would be left of the read, from 0 to 1.
    bool is_measured = false;       ///< By `EXPLAIN WHATIF`. Otherwise the share is an estimate.
    std::string gain{};             ///< The two, as a sentence.
};

namespace detail {

/// A query of the workload, which no advice may harm.
struct workload_query {
    std::string database;
    query parsed;
    profile assumed;
};

/// Keeps the proposals that help by the model, harm no query of the workload, and gain on the server's data.
class adviser {
public:
    adviser(any_connection db, const server_snapshot& server, const statistics& sizes,
            const std::vector<workload_query>& workload, std::optional<run_limits> measuring)
        : db_{std::move(db)}, server_{server}, sizes_{sizes}, workload_{workload}, measuring_{measuring} {}

    std::vector<advice> advise(const workload_query& subject) {
        constexpr int most_weighed = 6;
        std::vector<advice> given;
        std::set<std::string> tried;
        std::set<std::pair<std::string, std::string>> served;
        int weighed = 0;
        for (const proposal& one : proposals_for(subject.parsed, subject.assumed)) {
            const bool is_spare = one.kind == advice_kind::summary && !given.empty();
            if (is_spare || served.contains({one.table, one.subject}) || !tried.insert(one.statement).second ||
                !helps(one, subject) || harms_any(one))
                continue;
            if (++weighed > most_weighed) break;
            advice made{one.kind, one.statement, reason_for(one)};
            weigh(one, made);
            if (made.share.value_or(0) > (one.kind == advice_kind::skip_index ? 0.5 : 0.25)) continue;
            served.emplace(one.table, one.subject);
            if (one.kind != advice_kind::view) advised_[one.table] += one.statement + ";\n";
            given.push_back(std::move(made));
        }
        return given;
    }

private:
    static constexpr int sample_rows = 1'000'000;

    catalog schema_with(const std::string& changes, const workload_query& subject) const {
        return server_.schema_after(changes, names_below(subject.parsed), subject.database);
    }

    bool helps(const proposal& one, const workload_query& subject) const try {
        const catalog after = schema_with(one.statement, subject);
        if (one.kind == advice_kind::view) return exposes_hidden_key(one, after, subject.assumed);
        const explanation found = explain(after.parse(to_sql(subject.parsed), subject.assumed), subject.assumed);
        return std::ranges::any_of(found.reads, [&](const read_report& read) {
            const auto index = std::ranges::find(read.skip_indexes, one.name, &index_report::name);
            const auto stored = std::ranges::find(read.projections, one.name, &projection_report::name);
            if (index != read.skip_indexes.end()) return index->prunes == answer::yes;
            return stored != read.projections.end() && stored->serves != answer::no &&
                   (one.kind == advice_kind::summary || stored->key.prunes != answer::no);
        });
    } catch (const error&) {
        return false;  // the name is taken, or the view's source lacks the column
    }

    static bool exposes_hidden_key(const proposal& one, const catalog& after, const profile& assumed) {
        const relation_info view = after.at(one.view);
        const auto shows_it = [&](const column_info& own) {
            return verdicts::is_rename_of(view, own.name, one.column).is_yes();
        };
        return std::ranges::none_of(view.columns(), shows_it) &&
               verdicts::exposes_key(after.at(one.name), one.column, assumed).is_yes();
    }

    /// An index can change rows where the engine is at fault, which the model's warnings tell. Two may do so together.
    bool harms_any(const proposal& one) const {
        const std::string changes = (advised_.contains(one.table) ? advised_.at(one.table) : "") + one.statement;
        const auto hazards = [](const query& parsed, const profile& assumed) {
            return std::ranges::count(explain(parsed, assumed).warnings, severity::wrong_rows, &warning::severity) +
                   (may_confuse_skip_indexes(parsed, assumed) ? 1 : 0);
        };
        return one.kind != advice_kind::view && std::ranges::any_of(workload_, [&](const workload_query& other) {
                   return names_below(other.parsed).contains(one.table) &&
                          hazards(schema_with(changes, other).parse(to_sql(other.parsed), other.assumed),
                                  other.assumed) > hazards(other.parsed, other.assumed);
               });
    }

    static std::string reason_for(const proposal& one) {
        const std::string_view place = one.is_sharded ? " Run it on each server, or ON CLUSTER." : "";
        constexpr std::string_view deletes =
            "DELETE then needs the table setting `lightweight_mutation_projection_mode`.";
        switch (one.kind) {
        case advice_kind::skip_index:
            return fmt::format("A skip index lets `{}` rule granules out. Building it reads the column once.{}",
                               one.subject, place);
        case advice_kind::projection:
            return fmt::format("A projection in another order serves `{}`. It stores these columns again, and {}{}",
                               one.subject, deletes, place);
        case advice_kind::summary:
            return fmt::format("A projection keeps the aggregates by `{}`. {}{}", one.subject, deletes, place);
        case advice_kind::view: break;
        }
        return fmt::format(
            "{} hides the key column `{}`. This view exposes it: read from it, and filter on `{}` itself.", one.view,
            one.column, one.column);
    }

    void weigh(const proposal& one, advice& made) {
        made.gain = "Its gain was not measured.";
        if (!measuring_) return;
        try {
            if (!one.rehearsal.empty() && can_rehearse_) rehearse(one, made);
            if (!made.share) sample(one, made);
        } catch (const clickhouse_error& refused) {
            if (refused.code() == 0) throw;
            const std::string_view cause = refused.what();
            made.gain = fmt::format("Its gain was not measured: {}", cause.substr(0, cause.find('\n')));
        }
    }

    query_result run(const any_connection& db, const std::string& sql) const {
        return db.query({marked(sql), {}, settings_in(server_).for_measuring(*measuring_)}, "TSV", {measuring_->time});
    }

    /// A hypothetical index is built nowhere, and ends with its session.
    void rehearse(const proposal& one, advice& made) {
        const any_connection session = db_.connect();
        try {
            can_rehearse_ = false;
            session.query(marked(one.rehearsal));
            can_rehearse_ = true;
            const std::string report =
                run(session, fmt::format("EXPLAIN WHATIF SELECT 1 FROM {} AND ({})", one.from, one.subject)).text();
            const std::vector<double> marks = figures_after(" marks:", report);
            if (marks.size() != 2 || marks[0] == 0 || report.find("empirical_status: ok") == std::string::npos) return;
            made.share = marks[1] / marks[0];
            made.is_measured = true;
            made.gain = fmt::format("Measured by EXPLAIN WHATIF: it leaves {} of {} granules ({}).", marks[1], marks[0],
                                    share_in_words(*made.share));
        } catch (const clickhouse_error& refused) {
            if (refused.code() == 0) throw;
        }
    }

    static std::vector<double> figures_after(std::string_view label, std::string_view report) {
        std::vector<double> figures;
        for (std::size_t at = 0; (at = report.find(label)) != std::string_view::npos;) {
            report.remove_prefix(std::min(report.find_first_not_of(' ', at + label.size()), report.size()));
            figures.push_back(number_in<double>(report.substr(0, report.find('\n'))));
        }
        return figures;
    }

    /// Each kind keeps a share of the first rows: the granules that hold a match, the matches, or the groups.
    void sample(const proposal& one, advice& made) const {
        const std::string_view share =
            one.kind == advice_kind::skip_index ? "uniqExactIf(_granule, _value) / uniqExact(_granule)"
            : one.kind == advice_kind::summary  ? "uniq(_granule.1, _value) / count()"
                                                : "greatest(countIf(_value) / count(), 1 / uniqExact(_granule))";
        const auto figures = run(db_, fmt::format("SELECT count(), {} FROM (SELECT ({}) AS _value, (_part, intDiv("
                                                  "_part_offset, {})) AS _granule FROM {} LIMIT {})",
                                                  share, one.subject, granule_rows(one), one.from, sample_rows))
                                 .rows();
        const std::uint64_t rows = figures.empty() ? 0 : number_in(figures[0].at(0));
        if (rows == 0) return;
        made.share = number_in<double>(figures[0].at(1));
        made.gain = fmt::format("An estimate, from {}: it leaves {} of the read.", count_in_words(rows, "row"),
                                share_in_words(*made.share));
    }

    std::uint64_t granule_rows(const proposal& one) const {
        for (const table_statistics& table : sizes_)
            if (table.granules > 0 && fmt::format("{}.{}", table.database, table.name) == one.table)
                return std::max<std::uint64_t>(table.rows / table.granules, 1);
        return 8192;
    }

    any_connection db_;
    const server_snapshot& server_;
    const statistics& sizes_;
    const std::vector<workload_query>& workload_;
    std::optional<run_limits> measuring_;
    std::map<std::string, std::string> advised_;  ///< For each table, the statements so far.
    bool can_rehearse_ = true;  ///< Until the server refuses a hypothetical index, by its version or the user's rights.
};

}  // namespace detail
}  // namespace pushdown
