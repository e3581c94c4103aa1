#pragma once

#include <charconv>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/embedded/database.hpp"
#include "pushdown/embedded/error.hpp"
#include "pushdown/embedded/explain.hpp"
#include "pushdown/embedded/result.hpp"

namespace pushdown::embedded {

/// Values for `{name:Type}` placeholders, as (name, text). The server reads each text as it reads a TSV field.
using parameters = std::vector<std::pair<std::string, std::string>>;

/// A connection to a real ClickHouse inside this process. Its database is thrown away with the last connection.
/// Use one connection from one thread at a time.
class engine {
public:
    /// Starts an empty database, with the clusters `local` (one shard) and `pair` (two), whose replicas are itself.
    engine() : engine(default_library()) {}
    explicit engine(const std::filesystem::path& library) : engine(std::make_shared<const detail::database>(library)) {}

    /// Another connection to the same database, with settings of its own. Connections run in parallel.
    engine connect() const { return engine(connection_.get_deleter().database); }

    result query(std::string_view sql, std::string_view format = "TSV") { return query(sql, parameters{}, format); }

    result query(std::string_view sql, const parameters& values, std::string_view format = "TSV") {
        const answer reply = send(sql, values, format);
        if (const char* message = api().failure(reply.get())) {
            send("SELECT 1", {}, "TSV");  // or rows from before the failure would open the next result
            throw error(message, code_in(message));
        }
        return {std::string(api().buffer(reply.get()), api().length(reply.get())), api().rows_read(reply.get()),
                api().bytes_read(reply.get()), api().elapsed(reply.get())};
    }

    /// How the engine would read each MergeTree table of a SELECT, in the order of its plan.
    std::vector<read> explain(std::string_view select, const parameters& values = {}) {
        // These two answer some queries without the table's own read, which would then drop out of the plan.
        constexpr std::string_view as_they_are =
            "SELECT 'SET optimize_trivial_count_query = ', getSetting('optimize_trivial_count_query'),"
            " ', optimize_use_projections = ', getSetting('optimize_use_projections')";
        const std::string restore = query(as_they_are).text();
        query("SET optimize_trivial_count_query = 0, optimize_use_projections = 0");
        result plan;
        try {
            // Unlike the raw formats, this one mends the UTF-8 of a plan that quotes binary constants.
            plan = query("EXPLAIN json = 1, indexes = 1, actions = 1 " + std::string(select), values, "JSONCompact");
        } catch (const error&) {
            query(restore);
            throw;
        }
        query(restore);
        return detail::parse_explain(plan.text());
    }

private:
    using answer = std::unique_ptr<detail::library::answer, void (*)(detail::library::answer*)>;

    struct disconnect {
        std::shared_ptr<const detail::database> database;
        void operator()(detail::library::connection** connection) const { database->api.close(connection); }
    };

    explicit engine(const std::shared_ptr<const detail::database>& database)
        : connection_(database->connect(), disconnect{database}) {
        query("SET use_query_condition_cache = 0");  // or a query would read less the second time
    }

    const detail::library& api() const { return connection_.get_deleter().database->api; }

    answer send(std::string_view sql, const parameters& values, std::string_view format) {
        std::vector<const char*> names;
        std::vector<const char*> texts;
        std::vector<std::size_t> name_sizes;
        std::vector<std::size_t> text_sizes;
        for (const auto& [name, text] : values) {
            names.push_back(name.data());
            name_sizes.push_back(name.size());
            texts.push_back(text.data());
            text_sizes.push_back(text.size());
        }
        answer reply(api().query(*connection_, sql.data(), sql.size(), format.data(), format.size(), names.data(),
                                 name_sizes.data(), texts.data(), text_sizes.data(), values.size()),
                     api().destroy);
        if (!reply) throw error("the embedded ClickHouse gave no answer");
        return reply;
    }

    static int code_in(std::string_view message) {
        constexpr std::string_view label = "Code: ";
        int code = 0;
        if (const auto at = message.find(label); at != std::string_view::npos) {
            std::from_chars(message.data() + at + label.size(), message.data() + message.size(), code);
        }
        return code;
    }

    std::unique_ptr<detail::library::connection*, disconnect> connection_;
};

}  // namespace pushdown::embedded
