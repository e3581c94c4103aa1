#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/parse/token_stream.hpp"
#include "pushdown/runtime/query_state.hpp"
#include "pushdown/tune/figures.hpp"
#include "pushdown/tune/proposals.hpp"
#include "pushdown/tune/row_digest.hpp"
#include "pushdown/tune/server_settings.hpp"
#include "pushdown/tune/variants.hpp"

/// Chooses among the forms of a query by what they cost on a server.
namespace pushdown {

struct tune_options {
    run_limits limits{};  ///< Of each run.
    int runs = 2;         ///< Of each form, in turns.
    bool only_estimates =
        false;                 ///< Asks `EXPLAIN ESTIMATE`, for which the server runs only the subqueries of filters.
    named_texts parameters{};  ///< For the `{name:Type}` in the query's text.
    named_texts settings{};    ///< Sent with each run. The profile must have them too.
    std::function<void(std::string_view)> progress{};
};

struct measurement {
    query_variant variant;
    std::uint64_t bytes_read = 0;  ///< The most of its runs.
    double seconds = 0;            ///< The least.
    std::string objection{};       ///< Why it cannot be chosen, if so.
};

struct tuning {
    std::vector<measurement> measurements;  ///< The first is of the query as written.
    std::size_t chosen = 0;
    bool is_estimate = false;

    const query& best() const { return measurements[chosen].variant.form; }
};

namespace detail {

/// A query's own FORMAT wins over the request's, and might hide its rows or add a clock to them.
inline std::string with_format(std::string sql, const text& written, std::string_view wanted) {
    if (written.empty()) return sql;
    text_store store;
    failure problem;
    token name;
    for (token_stream tokens{sql, store, problem}; !tokens.at_end(); tokens.skip())
        if (tokens.at("FORMAT") && tokens.peek().value == written) name = tokens.peek();
    return name.end == 0 ? sql : sql.replace(name.position, name.end - name.position, wanted);
}

class tuner {
public:
    tuner(any_connection db, const query& written, const profile& assumed, const tune_options& chosen)
        : db_{std::move(db)},
          settings_{db_},
          chosen_{chosen},
          widths_{row_widths(written, assumed)},
          server_limits_bytes_{settings_.may_change("max_bytes_to_read") && doubtful_settings_in(written).empty()} {
        if (chosen.runs < 1 || chosen.limits.time.count() < 1 || chosen.limits.bytes_read == 0)
            throw error{"the runs and the limits of time and bytes must be above 0"};
        for (query_variant& one : variants_of(written, assumed)) found_.measurements.push_back({std::move(one)});
        found_.is_estimate = chosen.only_estimates;
    }

    tuning run() && {
        std::vector<measurement>& all = found_.measurements;
        const int rounds = chosen_.only_estimates || all.size() == 1 ? 1 : chosen_.runs;
        for (int round = 0; round < rounds; ++round)
            for (measurement& one : all)
                if (one.objection.empty()) attempt(one, round);
        for (std::size_t i = 1; i < all.size(); ++i) {
            if (all[i].objection.empty() && !chosen_.only_estimates && is_far_slower(all[i], all[0]))
                all[i].objection = "it is much slower";
            if (all[i].objection.empty() && beats(all[i], all[found_.chosen])) found_.chosen = i;
        }
        return std::move(found_);
    }

private:
    static constexpr double tolerance = 1.05;

    static bool exceeds(std::uint64_t bytes, std::uint64_t others) {
        return static_cast<double>(bytes) > tolerance * static_cast<double>(others);
    }

    /// Times are noisy, so only a wide gap counts.
    static bool is_far_slower(const measurement& one, const measurement& other) {
        return one.seconds > 2 * other.seconds + 0.25;
    }

    bool beats(const measurement& one, const measurement& best) const {
        return exceeds(best.bytes_read, one.bytes_read) ||
               (!chosen_.only_estimates && !exceeds(one.bytes_read, best.bytes_read) && is_far_slower(best, one));
    }

    void attempt(measurement& one, int round) {
        const bool is_written = &one == found_.measurements.data();
        if (chosen_.progress)
            chosen_.progress(chosen_.only_estimates ? "estimating: " + one.variant.name
                                                    : fmt::format("run {}: {}", round + 1, one.variant.name));
        try {
            const std::uint64_t bytes = chosen_.only_estimates ? estimate(one) : measure(one, round, is_written);
            one.bytes_read = std::max(one.bytes_read, bytes);
            if (is_written) written_bytes_ = bytes;
            if (one.objection.empty() && exceeds(bytes, written_bytes_)) one.objection = "it reads more";
        } catch (const clickhouse_error& refused) {
            if (refused.code() == 0) throw;
            const std::string cause = cause_of(refused);
            if (is_written) throw failure_of_written(cause, refused.code());
            one.objection = cause.substr(0, cause.find('\n'));
        }
    }

    clickhouse_error failure_of_written(const std::string& cause, int code) const {
        const bool is_limit = code == error_codes::timeout_exceeded || code == error_codes::too_slow ||
                              code == error_codes::too_many_bytes;
        return clickhouse_error{fmt::format("the query as written fails: {}{}", cause,
                                            is_limit && !chosen_.only_estimates ? "; raise it, or only estimate" : ""),
                                code};
    }

    std::uint64_t measure(measurement& one, int round, bool is_written) {
        if (round == 0 && !server_limits_bytes_ && estimate(one) > chosen_.limits.bytes_read)
            throw clickhouse_error{"by its estimate", error_codes::too_many_bytes};
        const query_result answer = send(one, "", row_digest::format);
        one.seconds = round == 0 ? answer.seconds() : std::min(one.seconds, answer.seconds());
        const row_digest rows{answer.text()};
        if (is_written) written_rows_ = rows;
        if (rows != *written_rows_)
            one.objection = fmt::format(
                "its rows differ ({} here, {} as written): the data changed, or the query leaves them to chance",
                rows.rows(), written_rows_->rows());
        return answer.bytes_read();
    }

    /// What planning reads, and the used columns of the rows that the plan is left with.
    std::uint64_t estimate(const measurement& one) const {
        const query_result plan = send(one, "EXPLAIN ESTIMATE ", "TSV");
        std::uint64_t bytes = plan.bytes_read();
        for (const text_row& read : plan.rows()) {
            const auto width = widths_.find(read.at(0) + '.' + read.at(1));
            bytes += number_in(read.at(3)) * (width == widths_.end() ? guessed_width : width->second);
        }
        return bytes;
    }

    /// As plain text, since the limits only make a query fail and so need not be harmless to a rewrite.
    query_result send(const measurement& one, const std::string& prefix, std::string_view format) const {
        const statement made = to_statement(one.variant.form);
        statement sent{marked(prefix + with_format(made.sql, state_of(one.variant.form)->work.format, format)),
                       made.parameters, chosen_.settings};
        sent.parameters.insert(sent.parameters.end(), chosen_.parameters.begin(), chosen_.parameters.end());
        for (auto& limit : settings_.for_measuring(chosen_.limits)) sent.settings.push_back(std::move(limit));
        return db_.query(sent, format, {chosen_.limits.time, chosen_.limits.result_bytes});
    }

    std::string cause_of(const clickhouse_error& refused) const {
        const run_limits& most = chosen_.limits;
        switch (refused.code()) {
        case error_codes::timeout_exceeded:
        case error_codes::too_slow:
            return fmt::format("it passes the limit of {}, or the user's own",
                               time_in_words(std::chrono::duration<double>{most.time}.count()));
        case error_codes::too_many_bytes:
            return fmt::format("it passes the limit of {} read, or the user's own", size_in_words(most.bytes_read));
        default: return refused.what();
        }
    }

    any_connection db_;
    server_settings settings_;
    const tune_options& chosen_;
    std::map<std::string, int> widths_;
    bool server_limits_bytes_;  ///< Not if the user may not set the limit, or a SETTINGS clause might lift it.
    tuning found_;
    std::uint64_t written_bytes_ = 0;  ///< In this round, as the next.
    std::optional<row_digest> written_rows_;
};

}  // namespace detail

/// Runs the forms of a query, and nothing but SELECTs. The choice has the rows of the written query, and in each round
/// read at most 1.05 times its bytes. Throws `clickhouse_error` if the written query fails or passes a limit.
inline tuning tune(any_connection db, const query& written, const profile& assumed = {},
                   const tune_options& chosen = {}) {
    return detail::tuner{std::move(db), written, assumed, chosen}.run();
}

/// A line for each form, with `*` before the chosen one.
inline std::string to_text(const tuning& found) {
    std::size_t width = 0;
    for (const measurement& one : found.measurements) width = std::max(width, one.variant.name.size());
    std::string out;
    for (const measurement& one : found.measurements) {
        const bool has_figures = one.objection.empty() || one.bytes_read > 0;
        out += fmt::format("{} {:{}}  {:>10}  {:>9}  {}", &one == &found.measurements[found.chosen] ? '*' : ' ',
                           one.variant.name, width, has_figures ? detail::size_in_words(one.bytes_read) : "",
                           !has_figures        ? ""
                           : found.is_estimate ? "estimated"
                                               : detail::time_in_words(one.seconds),
                           one.objection);
        out.erase(out.find_last_not_of(' ') + 1) += '\n';
    }
    return out;
}

}  // namespace pushdown
