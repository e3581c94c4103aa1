// Other projects' schemas and queries, read unmodified where they stand beside the checkout.

#include "pushdown/report/explanation.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

struct public_schema {
    std::string name;
    std::size_t relations;
    int unresolved;  ///< Views over tables that the file does not create.
};

TEST_CASE("public schemas are read whole") {
    const auto folder = harness::shared_path("real");
    if (!folder) return;
    const public_schema schemas[] = {{"beacon-indexer", 34, 0}, {"cosmo", 23, 12},         {"highlight", 83, 0},
                                     {"insight", 24, 0},        {"lake", 45, 0},           {"langfuse", 12, 0},
                                     {"oteldb", 10, 0},         {"pytorch-queries", 0, 0}, {"pytorch-schema", 32, 2},
                                     {"trigger-dev", 35, 0},    {"umami", 8, 0},           {"xatu-cbt", 160, 0}};
    for (const public_schema& wanted : schemas) {
        INFO(wanted.name);
        const auto schema = pushdown::catalog::from_files({*folder / (wanted.name + ".sql")});
        CHECK(schema.relations().size() == wanted.relations);
        int unresolved = 0;
        for (const auto& info : schema.relations()) {
            INFO(info.name());
            if (const auto problem = info.problem()) {
                CHECK_THAT(problem->cause(), contains("no table or view"));
                ++unresolved;
                continue;
            }
            const pushdown::explanation found = explain(schema.parse("SELECT * FROM " + info.name()));
            if (info.kind() == "table") CHECK(found.reads.at(0).table == info.name());
        }
        CHECK(unresolved == wanted.unresolved);
    }
}

TEST_CASE("all of PyTorch's queries are explained") {
    const auto file = harness::shared_path("real/pytorch-queries.sql");
    if (!file) return;
    // The published schema lacks these. A Distributed table without columns may have any.
    std::string missing;
    for (const char* name :
         {"default.issues", "default.job_annotation", "default.pull_request", "default.push",
          "default.rerun_disabled_tests", "default.test_run_s3", "default.workflow_run",
          "materialized_views.workflow_job_by_created_at", "materialized_views.workflow_job_by_head_sha",
          "materialized_views.workflow_run_by_created_at", "materialized_views.workflow_run_by_head_sha",
          "misc.runner_cost"})
        missing += fmt::format("CREATE TABLE {} ENGINE = Distributed(shards, far, away);", name);
    const pushdown::catalog schema{
        {pushdown::read_source(file->parent_path() / "pytorch-schema.sql"), {"missing", missing}}};
    const pushdown::source_text queries = pushdown::read_source(*file);
    int explained = 0;
    for (std::size_t begin = 0; begin < queries.text.size();) {
        const std::size_t end = std::min(queries.text.find("-- file: ", begin + 1), queries.text.size());
        INFO(queries.text.substr(begin, 100));
        CHECK_NOTHROW([&] {
            const pushdown::query one = schema.parse(queries, begin, end);
            schema.parse(to_sql(push_down(one)));
            explained += explain(one).reads.empty() ? 0 : 1;
        }());
        begin = end;
    }
    CHECK(explained == 60);
}

}  // namespace
}  // namespace sql_tests
