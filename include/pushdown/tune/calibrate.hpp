#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "pushdown/calibration.hpp"
#include "pushdown/codegen/cpp_text.hpp"
#include "pushdown/connection/unique_name.hpp"
#include "pushdown/embedded/explain.hpp"
#include "pushdown/support/string_literal.hpp"
#include "pushdown/support/string_of.hpp"
#include "pushdown/tune/server_settings.hpp"

/// Puts the probes of `versions/probes.hpp` to a server.
namespace pushdown {

namespace detail {

/// Whether a statement makes or fills something in the current database, and so goes when that is dropped.
constexpr bool stays_in_its_database(std::string_view sql) {
    for (const std::string_view start : {"CREATE TABLE ", "CREATE VIEW ", "CREATE DICTIONARY ", "INSERT INTO "})
        if (sql.starts_with(start))
            return sql.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", start.size()) ==
                   sql.find(' ', start.size());
    return false;
}
static_assert(std::ranges::all_of(probe_schema, stays_in_its_database), "calibrate would leave something on a server");

class calibrator {
public:
    using json = nlohmann::ordered_json;

    calibrator(any_connection db, std::function<void(std::string_view)> progress)
        : db_{std::move(db)}, settings_{db_}, progress_{std::move(progress)} {}

    json run() {
        json document{{"format", calibration_format},
                      {"format_version", calibration_format_version},
                      {"server_version", rows_of(db_, "SELECT version()").at(0).at(0)},
                      {"settings", json::object()}};
        for (const auto& [name, value] : settings_.changed()) document["settings"][name] = value;
        try {
            db_.query(marked("CREATE DATABASE " + scratch_));
        } catch (const clickhouse_error& refused) {
            if (refused.code() == 0) throw;
            throw clickhouse_error{
                "the probes need a user who may create and drop a database. " + std::string{refused.what()},
                refused.code()};
        }
        try {
            document["behaviours"] = answers();
        } catch (...) {
            remove_scratch();
            throw;
        }
        remove_scratch();
        return document;
    }

private:
    void remove_scratch() try {
        db_.query(marked("DROP DATABASE " + scratch_ + " SYNC"));
    } catch (const clickhouse_error& refused) {
        throw clickhouse_error{fmt::format("the database {} is left behind; drop it. {}", scratch_, refused.what()),
                               refused.code()};
    }

    json answers() {
        const any_connection session = db_.connect();
        session.query("USE " + scratch_);
        // The probes are about the build. What the user's settings change, the model follows by itself.
        for (const auto& [name, value] : settings_.changed())
            if (profile::heeds(name))
                session.query(string_of("SET ", text{name}, " = ", string_literal{text{settings_.usual(name)}}));
        session.query("SET max_threads = 1, optimize_trivial_count_query = 0, optimize_use_projections = 0");
        create_tables(session);

        json all;
        for (const probe& one : probes) {
            if (progress_) progress_(fmt::format("probe {} of {}: {}", all.size() + 1, probe_count, one.name));
            const std::optional<bool> shown =
                unless_refused([&] { return evidence_for(one, session); }).value_or(std::nullopt);
            all[std::string{one.name}] = shown ? json(*shown == one.shows) : json{};
        }
        return all;
    }

    /// A version may lack what a table needs, and the probes on that table then stay unanswered.
    void create_tables(const any_connection& session) const {
        constexpr std::string_view own_cluster = "Distributed(local,";
        const std::string cluster = cluster_of_one();
        for (const std::string_view written : probe_schema) {
            if (progress_) progress_("creating the tables");
            std::string sql{written};
            if (const std::size_t at = sql.find(own_cluster); at != std::string::npos) {
                if (cluster.empty()) continue;
                sql.replace(at, own_cluster.size(), string_of("Distributed(", string_literal{text{cluster}}, ','));
            }
            try {
                session.query(marked(sql));
            } catch (const clickhouse_error& refused) {
                // A table that is there but empty would answer falsely.
                const bool is_unfilled = sql.starts_with("INSERT") && refused.code() != error_codes::unknown_table;
                if (refused.code() == 0 || refused.code() == error_codes::access_denied || is_unfilled) throw;
            }
        }
    }

    /// No other server has the scratch database.
    std::string cluster_of_one() const {
        return unless_refused([this] {
                   const auto found = rows_of(db_,
                                              "SELECT cluster FROM system.clusters GROUP BY cluster"
                                              " HAVING count() = 1 AND min(is_local) ORDER BY cluster LIMIT 1");
                   return found.empty() ? std::string{} : found[0].at(0);
               })
            .value_or("");
    }

    static std::optional<bool> evidence_for(const probe& one, const any_connection& session) {
        if (one.looks_for == evidence::result) return session.query(marked(one.select)).text() == "1\n";
        const std::string sql = marked(fmt::format("EXPLAIN json = 1, indexes = 1, actions = 1 {}", one.select));
        for (const embedded::read& read :
             embedded::detail::parse_explain(session.query(sql, {}, "JSONCompact").text())) {
            if (!read.table.ends_with(fmt::format(".{}", one.table))) continue;
            switch (one.looks_for) {
            case evidence::minmax: return read.minmax;
            case evidence::partition: return read.partition;
            case evidence::primary_key: return read.primary_key;
            case evidence::skip_index: return !read.skip_indexes.empty();
            case evidence::prewhere: return read.prewhere;
            case evidence::result: break;
            }
        }
        return std::nullopt;
    }

    template <class Ask>
    static std::optional<std::invoke_result_t<Ask>> unless_refused(const Ask& ask) try {
        return std::make_optional(ask());
    } catch (const clickhouse_error& refused) {
        if (refused.code() == 0 || refused.code() == error_codes::session_not_found) throw;
        return std::nullopt;
    }

    any_connection db_;
    server_settings settings_;
    std::function<void(std::string_view)> progress_;
    std::string scratch_ = unique_name();
};

}  // namespace detail

/// The server's profile, as the JSON that `read_calibration` takes. The probes run in a database of their own, which is
/// dropped whatever happens, also if `progress` throws to stop them. Throws `clickhouse_error`.
inline std::string calibrate(any_connection db, std::function<void(std::string_view)> progress = {}) {
    using json = detail::calibrator::json;
    return detail::calibrator{std::move(db), std::move(progress)}.run().dump(2, ' ', false,
                                                                             json::error_handler_t::replace) +
           '\n';
}

/// A header that declares the profile `name` from that JSON.
inline std::string calibration_header(std::string_view json, std::string_view name = "server") {
    const std::string own = detail::cpp_identifier(name);
    std::string out = fmt::format(
        "// Generated by pushdown calibrate. Do not edit.\n// clang-format off\n#pragma once\n\n#include "
        "<pushdown/calibration.hpp>\n\n"
        "inline constexpr pushdown::calibration {}_calibration = pushdown::read_calibration(",
        own);
    while (!json.empty()) {
        const std::string_view line = json.substr(0, std::min(json.find('\n'), json.size() - 1) + 1);
        out += "\n    " + detail::cpp_string(line);
        json.remove_prefix(line.size());
    }
    return out + fmt::format(");\ninline constexpr pushdown::profile {0}{{{0}_calibration}};\n", own);
}

}  // namespace pushdown
