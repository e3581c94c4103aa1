#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <limits>
#include <map>
#include <set>
#include <string>

#include "conformance/grading.hpp"
#include "conformance/replay.hpp"
#include "conformance/session_settings.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/embedded/script.hpp"

namespace {

std::string in_capitals(std::string words) {
    std::ranges::transform(words, words.begin(), [](unsigned char c) { return std::toupper(c); });
    return words;
}

/// One of ClickHouse's own test scripts, as far as it has been replayed.
struct upstream_script {
    conformance::replay server;
    std::string name;
    std::string definitions{};
    conformance::session_settings settings{};

    void send(const std::string& sql, std::string_view keyword) {
        constexpr std::string_view defining[] = {"CREATE", "ALTER",  "DROP",     "RENAME", "REPLACE",
                                                 "ATTACH", "DETACH", "EXCHANGE", "SET"};
        if (!server.send(sql) || std::ranges::count(defining, keyword) == 0) return;
        definitions += sql + "\n;\n";
        if (keyword == "SET") settings.set(std::string_view{sql}.substr(keyword.size()));
    }
};

/// Each SELECT with a WHERE is a case: its schema is the DDL so far, and its settings are the SETs so far.
class upstream_tally {
public:
    /// Takes every `stride`th script.
    void add_scripts(const std::filesystem::path& folder, int stride, int cases_a_script) {
        const std::filesystem::directory_iterator files{folder};
        int seen = 0;
        for (const auto& file : std::set<std::filesystem::path>{begin(files), end(files)})
            if (file.extension() == ".sql" && seen++ % stride == 0) add_script(file, cases_a_script);
        fmt::print(
            "ClickHouse's tests: {} queries, {} agree ({:.1f}%), {} unknown, {} missed, {} false, {} refused; "
            "{} changed queries run\n",
            total_, counts_[conformance::grade::agrees], 100 * agreement(), counts_[conformance::grade::unknown],
            counts_[conformance::grade::miss], counts_[conformance::grade::false_claim], refused_, run_);
    }

    double agreement() { return static_cast<double>(counts_[conformance::grade::agrees]) / total_; }

private:
    void add_script(const std::filesystem::path& file, int cases) {
        upstream_script script{{server_, file.stem()}, file.stem()};
        for (const auto& statement : pushdown::embedded::statements(harness::read_file(file))) {
            const std::string words = in_capitals(statement.sql);
            const std::string keyword = words.substr(0, words.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
            if (keyword != "SELECT" && keyword != "WITH" && keyword != "EXPLAIN" && !keyword.empty())
                script.send(statement.sql, keyword);
            else if (keyword != "EXPLAIN" && words.find("WHERE") != std::string::npos &&
                     words.find("EXPLAIN") == std::string::npos && add_case(script, statement.sql) && --cases == 0)
                break;
        }
        script.server.keep_answers();
    }

    /// A query is no case if the engine refuses it, or if its plan reads no MergeTree table.
    bool add_case(upstream_script& script, const std::string& sql) {
        const auto reads = script.server.explain(sql);
        if (!reads || reads->empty()) return false;
        INFO(script.name << ": " << sql);
        try {
            const pushdown::profile assumed = script.settings.profile();
            const auto written = pushdown::catalog{{{script.name, script.definitions}}, "t"}.parse(sql, assumed);
            grade_verdicts(script, sql, explain(written, assumed), *reads);
            for (const pushdown::query& changed : {push_down(written, assumed), rewrite(written, assumed)})
                if (to_sql(changed) != to_sql(written)) compare_rows(script.server, sql, to_sql(changed));
        } catch (const pushdown::error& refusal) {
            if (!script.server.rows_of(sql)) return false;  // the engine explains it, and refuses to run it
            ++refused_;
            fmt::print("refused: {}: {}\n    {}\n", script.name, sql, refusal.what());
        }
        ++total_;
        return true;
    }

    void grade_verdicts(upstream_script& script, const std::string& sql, const pushdown::explanation& said,
                        const std::vector<pushdown::embedded::read>& reads) {
        auto [predicted, measured] = conformance::comparable_usage(said, reads);
        // An empty table has no read in the plan.
        std::erase_if(predicted, [&, &shown = measured](const auto& entry) {
            return !shown.contains(entry.first) && script.server.rows_of("SELECT 1 FROM " + entry.first) == 0U;
        });
        const conformance::grade result = conformance::grade_of(predicted, measured);
        ++counts_[result];
        if (result == conformance::grade::agrees) return;
        fmt::print("{}: {}: {}\n    library: {}{}\n    engine:  {}\n", to_string(result), script.name, sql,
                   conformance::describe(predicted), said.reads.empty() ? "" : said.reads[0].doubt,
                   conformance::describe(measured));
        CHECK(result != conformance::grade::false_claim);
    }

    void compare_rows(conformance::replay& server, const std::string& written, const std::string& changed) {
        const auto rows = server.rows_of(written);
        if (!rows) return;
        ++run_;
        INFO("became: " << changed);
        const auto changed_rows = server.rows_of(changed);
        CHECK(changed_rows.has_value());
        if (changed_rows && changed_rows != rows) CHECK(server.rows_of(written, 2) != rows);  // they vary by themselves
    }

    pushdown::embedded::engine server_;
    std::map<conformance::grade, int> counts_;
    int total_ = 0;
    int refused_ = 0;
    int run_ = 0;
};

}  // namespace

TEST_CASE("the model predicts a sample of ClickHouse's own tests") {
    const auto folder = harness::shared_path("upstream");
    if (!folder) return;
    upstream_tally results;
    results.add_scripts(*folder, 16, 5);
    CHECK(results.agreement() >= 0.9);  // the sample is some thirty queries; the long run holds the target
}

TEST_CASE("the model predicts ClickHouse's own tests, ten queries a script", "[.long]") {
    const auto folder = harness::shared_path("upstream");
    if (!folder) return;
    upstream_tally results;
    results.add_scripts(*folder, 1, 10);
    CHECK(results.agreement() >= 0.97);
}

TEST_CASE("the model predicts every query of ClickHouse's own tests", "[.long]") {
    const auto folder = harness::shared_path("upstream");
    if (!folder) return;
    upstream_tally results;
    results.add_scripts(*folder, 1, std::numeric_limits<int>::max());
    CHECK(results.agreement() >= 0.95);
}
