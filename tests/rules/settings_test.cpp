#include <fmt/format.h>

#include <map>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "rules/answers.hpp"

namespace {

/// A value other than the default. A switch is flipped, and a number that is not listed here is raised.
std::string other_value(pushdown::embedded::engine& server, const std::string& name) {
    static const std::map<std::string, std::string> chosen{{"max_threads", "2"},
                                                           {"max_final_threads", "1"},
                                                           {"max_block_size", "100"},
                                                           {"max_memory_usage", "9000000000"},
                                                           {"max_memory_usage_for_user", "9000000000"},
                                                           {"max_bytes_ratio_before_external_group_by", "0.1"},
                                                           {"max_bytes_ratio_before_external_sort", "0.1"},
                                                           {"max_execution_time", "600"},
                                                           {"workload", "other"},
                                                           {"log_queries_min_type", "QUERY_FINISH"},
                                                           {"log_queries_probability", "0.5"},
                                                           {"send_logs_level", "error"},
                                                           {"network_compression_method", "ZSTD"},
                                                           {"load_balancing", "in_order"},
                                                           {"output_format_pretty_color", "0"},
                                                           {"insert_quorum", "2"},
                                                           {"max_insert_threads", "3"},
                                                           {"alter_sync", "2"},
                                                           {"join_algorithm", "grace_hash,hash"},
                                                           {"query_plan_join_swap_table", "true"}};
    if (chosen.contains(name)) return chosen.at(name);
    const auto known =
        server.query("SELECT type, value FROM system.settings WHERE name = {name:String}", {{"name", name}});
    const pushdown::embedded::row now = known.rows().at(0);
    if (now[0] == "Bool") return now[1] == "1" ? "0" : "1";
    return now[0] == "String" ? "other" : std::to_string(std::stoll(now[1]) + 2);
}

/// Compares the cases from `first` on, `stride` apart, under one setting. Gives how many are rewritten.
int compare_under(conformance::twin& both, const std::string& name, std::size_t first, std::size_t stride) {
    const std::string value = other_value(both.server, name);
    const auto assumed = pushdown::profile{}.set(name, value);
    auto session = both.server.connect();
    session.query("SET max_threads = 1");
    session.query(fmt::format("SET {} = '{}'", name, value));
    int rewritten = 0;
    for (std::size_t i = first % stride; i < both.queries.size(); i += stride) {
        const std::string& sql = both.queries[i].sql;
        // The embedded engine's shards are itself, and it has no port. tests/cluster tries this on real ones.
        if (name == "prefer_localhost_replica" && sql.find("client_all") != std::string::npos) continue;
        const std::string better = to_sql(rewrite(both.schema.parse(sql, assumed), assumed));
        if (better == sql) continue;
        ++rewritten;
        INFO(name << " = " << value << "\n" << better);
        CHECK(rules::answer_to(session, better) == rules::answer_to(session, sql));
    }
    return rewritten;
}

void try_harmless_settings(std::size_t stride) {
    conformance::twin both{harness::read_file(harness::source_path("tests/rules/gain.sql"))};
    std::size_t tried = 0;
    std::size_t rewritten = 0;
    for (const auto& name : pushdown::detail::harmless_settings)
        rewritten += compare_under(both, std::string{name.view()}, tried++, stride);
    CHECK(rewritten > tried);
}

}  // namespace

TEST_CASE("under each harmless setting, some rewrites keep their rows") { try_harmless_settings(23); }
TEST_CASE("under each harmless setting, all rewrites keep their rows", "[.long]") { try_harmless_settings(1); }

TEST_CASE("a lookup opens its gate under settings that nobody told it of") {
    conformance::twin both{harness::read_file(harness::source_path("tests/rules/gain.sql"))};
    const std::string table = GENERATE("client FINAL", "client_v", "client_all FINAL");
    const std::string sql = fmt::format("SELECT * FROM {} WHERE phone >= 'p3900' AND phone <= 'p3999'", table);
    const pushdown::query better = rewrite(both.schema.parse(sql));
    REQUIRE(rules::fired(better, "look_up_keys"));
    both.server.query("SET max_rows_in_set = 10, set_overflow_mode = 'break'");
    CHECK(rules::answer_to(both.server, to_sql(better)) == rules::answer_to(both.server, sql));
}

TEST_CASE("a condition on a time without a zone gives way to a session's zone that nobody told it of") {
    conformance::twin both{harness::read_file(harness::source_path("tests/rules/gain.sql"))};
    const std::string sql = "SELECT n FROM local_time WHERE addDays(toDate(ts), 1) = '2026-02-02'";
    const pushdown::query better = rewrite(both.schema.parse(sql));
    CHECK(pushdown::verdicts::uses_primary_key(better).is_yes());
    CHECK(
        pushdown::verdicts::uses_primary_key(better, pushdown::profile{}.set("session_timezone", "UTC")).is_unknown());
    for (const char* zone : {"Asia/Tokyo", "America/Los_Angeles"}) {
        both.server.query(fmt::format("SET session_timezone = '{}'", zone));
        CHECK(rules::answer_to(both.server, to_sql(better)) == rules::answer_to(both.server, sql));
    }
}
