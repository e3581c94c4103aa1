// Scripts that others wrote: each query that the engine takes must bind, and mean the same once it is printed.

#include <algorithm>
#include <filesystem>
#include <optional>
#include <regex>

#include "pushdown/embedded/script.hpp"
#include "pushdown/parse/binding_settings.hpp"
#include "sql/shop_engine.hpp"

namespace sql_tests {
namespace {

/// Applies a script's DDL and settings, in a database whose name many tests also give to a table. It inserts no rows.
class script_replay {
public:
    explicit script_replay(const std::filesystem::path& file) {
        for (const char* sql : {"DROP DATABASE IF EXISTS t SYNC", "CREATE DATABASE t", "USE t", "SET max_threads = 1"})
            server_.query(sql);
        static const std::regex change{R"((CREATE|ALTER|DROP|RENAME|EXCHANGE|SET)\s)", std::regex::icase};
        static const std::regex query{R"((SELECT|WITH)\b)", std::regex::icase};
        static const std::regex outside{R"(\b((remote|url|s3|file)\w*\s*\(|host\b|default\.|system\.))",
                                        std::regex::icase};
        for (const auto& [name, sql] : pushdown::embedded::statements(harness::read_file(file))) {
            INFO(file.filename() << ": " << sql.substr(0, 1000));
            constexpr auto at_start = std::regex_constants::match_continuous;
            const bool changes = std::regex_search(sql, change, at_start);
            if ((!changes && !std::regex_search(sql, query, at_start)) || std::regex_search(sql, outside)) continue;
            if (changes) apply(sql);
            if (!changes && is_followed_) check_query(sql);
        }
    }

    int queries = 0;
    int printed_forms = 0;

private:
    /// The names and types of the result, or nothing if the engine refuses the statement.
    std::optional<std::string> header_of(const std::string& sql) {
        try {
            const std::string result = server_.query(sql, "TSVWithNamesAndTypes").text();
            return result.substr(0, result.find('\n', result.find('\n') + 1));
        } catch (const pushdown::embedded::error& refused) {
            refusal_ = refused.what();
            return std::nullopt;
        }
    }

    /// A temporary table would end with its file, and the queries stand outside that.
    void apply(const std::string& written) {
        static const std::regex temporary{R"(\bTEMPORARY\b)", std::regex::icase};
        const std::string sql = std::regex_replace(written, temporary, "");
        if (!header_of(sql)) return;
        applied_ += sql + ";\n";
        pushdown::detail::text_store store;
        pushdown::detail::failure problem;
        if (pushdown::detail::token_stream tokens{sql, store, problem}; tokens.at("SET"))
            read_set_statement(tokens, [this](const pushdown::detail::assignment& given) {
                is_followed_ = is_followed_ && pushdown::detail::binding_settings{}.heed(given.name, given.is_on());
            });
    }

    void check_query(const std::string& whole) {
        static const std::regex filter{R"(\b(PRE)?WHERE\b)", std::regex::icase};
        static const std::regex format{R"(\bFORMAT\s+\w+)", std::regex::icase};
        if (!std::regex_search(whole, filter)) return;
        const std::string sql = std::regex_replace(whole, format, "");
        const std::optional<std::string> wanted = header_of(sql);
        if (!wanted) return;
        ++queries;
        std::optional<pushdown::query> written;
        try {
            written = pushdown::catalog{{{"script", applied_}}, "t"}.parse(sql);
        } catch (const pushdown::error& refused) {
            CHECK_THAT(refused.what(),
                       contains("the subquery after IN has"));  // so says the engine, once there are rows
        }
        if (!written || !is_printable(*written)) return;
        names forms{printed(*written), printed(push_down(*written))};
        if (forms[0] == forms[1]) forms.pop_back();
        for (const std::string& form : forms) {
            const std::optional<std::string> found = header_of(form);
            INFO(form << '\n' << (found ? "" : refusal_.substr(0, 300)));
            CHECK(found.value_or("refused") == *wanted);
            ++printed_forms;
        }
    }

    pushdown::embedded::engine server_ = shop_engine().connect();
    std::string applied_;
    std::string refusal_;
    bool is_followed_ = true;  ///< Under some settings, no query is printed.
};

void check_replay(const std::string& folder, int least_queries) {
    const auto found = harness::shared_path(folder);
    if (!found) return;
    int queries = 0;
    int printed_forms = 0;
    for (const auto& entry : std::filesystem::directory_iterator{*found}) {
        if (entry.path().extension() != ".sql") continue;
        const script_replay done{entry.path()};
        queries += done.queries;
        printed_forms += done.printed_forms;
    }
    CHECK(queries >= least_queries);
    CHECK(printed_forms >= queries);
}

TEST_CASE("queries that people fixed by hand, and those that were once misjudged, print back") {
    check_replay("slow", 84);
    check_replay("faults/verdicts", 16);
}

TEST_CASE("ClickHouse's own filtered queries print back", "[.long]") { check_replay("upstream", 1300); }

}  // namespace
}  // namespace sql_tests
