#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "pushdown/print/quoting.hpp"
#include "pushdown/support/string_of.hpp"
#include "pushdown/tune/server_settings.hpp"

namespace pushdown {

enum class cost : std::uint8_t { bytes, time };

/// Which part of `system.query_log` to read.
struct log_selection {
    int days = 7;
    int most_queries = 20;
    cost ranked_by = cost::bytes;
    std::optional<std::string> cluster{};  ///< Empty for this server alone. By default, the largest that it is part of.
};

/// The runs of one shape of SELECT, whatever their literals, in one database.
struct logged_query {
    std::string query;  ///< The costliest run, as the settings.
    std::string database;
    named_texts settings;
    std::uint64_t runs = 0;
    std::uint64_t failures = 0;
    std::uint64_t read_bytes = 0;  ///< Of all runs, as the next two.
    std::uint64_t read_rows = 0;
    double seconds = 0;
};

struct log_summary {
    std::string cluster;  ///< Empty for one server.
    std::vector<logged_query> costliest;
    std::uint64_t shapes = 0;  ///< In the whole log, as the next three.
    std::uint64_t runs = 0;
    std::uint64_t read_bytes = 0;
    double seconds = 0;
    std::vector<std::string> notes;
};

namespace detail {

class log_reader {
public:
    log_reader(const any_connection& db, const log_selection& chosen) : db_{db}, chosen_{chosen} {}

    log_summary run() && {
        found_.cluster = chosen_.cluster ? *chosen_.cluster : own_cluster();
        if (!found_.cluster.empty()) {
            try {
                read(string_of("clusterAllReplicas(", string_literal{text{found_.cluster}}, ", system.query_log)"));
                return std::move(found_);
            } catch (const clickhouse_error& refused) {
                if (refused.code() == 0 || chosen_.cluster) throw;
                note(fmt::format("only this server's log is read, as that of the cluster `{}` is refused",
                                 found_.cluster),
                     refused);
                found_.cluster.clear();
            }
        }
        read_own_log();
        return std::move(found_);
    }

private:
    void note(const std::string& consequence, const clickhouse_error& refused) {
        const std::string_view cause = refused.what();
        found_.notes.push_back(fmt::format("{}: {}", consequence, cause.substr(0, cause.find('\n'))));
    }

    /// One that names a server twice would count its queries twice.
    std::string own_cluster() try {
        const auto largest = rows_of(db_,
                                     "SELECT cluster FROM system.clusters GROUP BY cluster HAVING countIf(is_local) = 1"
                                     " AND count() > 1 AND count() = uniqExact(host_address, port)"
                                     " ORDER BY count() DESC, cluster != 'default', cluster LIMIT 1");
        return largest.empty() ? std::string{} : largest[0].at(0);
    } catch (const clickhouse_error& refused) {
        if (refused.code() == 0) throw;
        note("only this server's log is read, as its clusters are hidden", refused);
        return {};
    }

    void read_own_log() try { read("system.query_log"); } catch (const clickhouse_error& refused) {
        if (refused.code() == error_codes::access_denied)
            throw clickhouse_error{"the user may not read the query log, and needs GRANT SELECT ON system.query_log. " +
                                       std::string{refused.what()},
                                   refused.code()};
        if (refused.code() != error_codes::unknown_table) throw;
        found_.notes.emplace_back(
            "there is no system.query_log: the server's configuration has no <query_log>, or it has logged nothing "
            "yet");
    }

    /// The server groups and ranks, so only the first few shapes travel. Queries of system tables alone are left out.
    void read(const std::string& log) {
        const std::string sql =
            fmt::format(R"(
            SELECT sample.1, current_database,
                   arrayStringConcat(arrayMap((k, v) -> concat(k, '=', replaceAll(v, '\n', ' ')), mapKeys(sample.2), mapValues(sample.2)), '\n'),
                   runs, failures, bytes, rows, time, count() OVER (), sum(runs) OVER (), sum(bytes) OVER (), sum(time) OVER ()
            FROM (SELECT current_database, argMax((query, Settings), {0}) AS sample, count() AS runs,
                         countIf(type != 'QueryFinish') AS failures, sum(read_bytes) AS bytes, sum(read_rows) AS rows,
                         sum(query_duration_ms) / 1000 AS time
                  FROM {1}
                  WHERE event_date >= today() - {2} - 1 AND event_time >= now() - INTERVAL {2} DAY AND is_initial_query
                    AND type IN ('QueryFinish', 'ExceptionWhileProcessing') AND query_kind = 'Select'
                    AND arrayExists(name -> lower(name) NOT IN ('system', 'information_schema', '_table_function'), databases)
                    AND NOT startsWith(query, '{3}') AND log_comment != '{3}'
                  GROUP BY normalized_query_hash, current_database)
            ORDER BY {4} DESC, sample.1 LIMIT {5})",
                        chosen_.ranked_by == cost::bytes ? "read_bytes" : "query_duration_ms", log, chosen_.days,
                        own_mark, chosen_.ranked_by == cost::bytes ? "bytes" : "time", chosen_.most_queries);
        for (const text_row& row : rows_of(db_, sql)) {
            found_.costliest.push_back({row.at(0), row.at(1), settings_from(row.at(2)), number_in(row.at(3)),
                                        number_in(row.at(4)), number_in(row.at(5)), number_in(row.at(6)),
                                        number_in<double>(row.at(7))});
            found_.shapes = number_in(row.at(8));
            found_.runs = number_in(row.at(9));
            found_.read_bytes = number_in(row.at(10));
            found_.seconds = number_in<double>(row.at(11));
        }
        if (found_.costliest.empty())
            found_.notes.push_back(
                fmt::format("the query log is empty of SELECTs from tables in the last {} days. Check `log_queries`; a "
                            "server writes its "
                            "log every few seconds, or on SYSTEM FLUSH LOGS",
                            chosen_.days));
    }

    static named_texts settings_from(const std::string& lines) {
        named_texts all;
        std::istringstream in{lines};
        for (std::string line; std::getline(in, line);)
            all.emplace_back(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
        return all;
    }

    const any_connection& db_;
    const log_selection& chosen_;
    log_summary found_;
};

}  // namespace detail

/// The costliest SELECTs. Where there are none, or only one server's, `notes` say why. Throws `clickhouse_error`.
inline log_summary read_query_log(const any_connection& db, const log_selection& chosen = {}) {
    return detail::log_reader{db, chosen}.run();
}

}  // namespace pushdown
