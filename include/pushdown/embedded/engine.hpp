#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/connection.hpp"
#include "pushdown/embedded/connection.hpp"
#include "pushdown/embedded/explain.hpp"
#include "pushdown/embedded/stream.hpp"
#include "pushdown/plan/behaviour.hpp"
#include "pushdown/runtime/request_settings.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::embedded {

/// Values for `{name:Type}` placeholders, as (name, text). The server reads each text as it reads a TSV field.
using parameters = named_texts;

/// A connection to a real ClickHouse inside this process. Its database is thrown away with the last connection.
/// Use one connection from one thread at a time.
class engine {
public:
    /// Starts an empty database, with the clusters `local` (one shard) and `pair` (two), whose replicas are itself.
    engine() : engine(default_library()) {
        if (version() == default_version) return;
        using pushdown::detail::string_of;
        throw error(default_library().string() + string_of(" is ClickHouse ", version(), ", not ", default_version) +
                    ": delete it, and run examples/run to fetch the right one");
    }
    /// With a libchdb.so of any version. Give that to the profile, or verdicts are for another engine than this.
    explicit engine(const std::filesystem::path& library) : engine(std::make_shared<const detail::database>(library)) {}

    engine(engine&&) = default;
    engine& operator=(engine&&) = default;

    server_version version() const { return version_; }

    /// Another connection to the same database, with settings of its own. Connections run in parallel.
    engine connect() const { return engine(link_->store); }

    result query(std::string_view sql, std::string_view format = "TSV") { return link_->run(sql, {}, format); }

    result query(std::string_view sql, const parameters& values, std::string_view format = "TSV") {
        return link_->run(sql, values, format);
    }

    result query(const statement& sent, std::string_view format = "TSV") {
        pushdown::detail::check_settings(sent);
        return link_->with_settings(sent.settings, [&] { return query(sent.sql, sent.parameters, format); });
    }

    /// The connection takes no other statement until the stream is read to its end or destroyed.
    block_stream stream(const statement& sent, std::string_view format = "TSV") {
        pushdown::detail::check_settings(sent);
        return {link_, sent, format};
    }

    /// Not in blocks, as an empty result would then have no header to check a row against.
    chunk_source stream_rows(const statement& sent) { return detail::as_one_result(stream(sent, row_format)); }

    /// Runs `INSERT INTO t FORMAT f` on data that is taken as it is made. What the source throws cancels it.
    result send(const statement& sent, const chunk_source& data) {
        pushdown::detail::check_settings(sent);
        if (!sent.parameters.empty()) throw error("the embedded engine takes no parameters in an INSERT with data");
        return link_->with_settings(sent.settings, [&] {
            const auto [head, format] = detail::split_format(sent.sql);
            return link_->insert(head, format, data);
        });
    }

    /// How the engine would read each MergeTree table of a SELECT, in the order of its plan.
    std::vector<read> explain(std::string_view select, const parameters& values = {}) {
        return explain(statement{std::string(select), values});
    }

    std::vector<read> explain(statement select) {
        select.sql.insert(0, "EXPLAIN json = 1, indexes = 1, actions = 1 ");
        // These two answer some queries without the table's own read, which would then drop out of the plan.
        select.settings.emplace_back("optimize_trivial_count_query", "0");
        select.settings.emplace_back("optimize_use_projections", "0");
        // Unlike the raw formats, this one mends the UTF-8 of a plan that quotes binary constants.
        return detail::parse_explain(query(select, "JSONCompact").text());
    }

private:
    explicit engine(std::shared_ptr<const detail::database> store)
        : link_(std::make_shared<detail::connection>(std::move(store))) {
        query("SET use_query_condition_cache = 0");  // or a query would read less the second time
        version_ = pushdown::detail::version_from(pushdown::detail::text{query("SELECT version()").text()});
    }

    std::shared_ptr<detail::connection> link_;
    server_version version_;
};

static_assert(writable_connection<engine>);

}  // namespace pushdown::embedded
