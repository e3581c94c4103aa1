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

TEST_CASE("all of PyTorch's queries parse, and those whose tables are known are explained") {
    const auto file = harness::shared_path("real/pytorch-queries.sql");
    if (!file) return;
    const auto schema = pushdown::catalog::from_files({file->parent_path() / "pytorch-schema.sql"});
    const pushdown::source_text queries = pushdown::read_source(*file);
    int parsed = 0;
    int explained = 0;
    for (std::size_t begin = 0; begin < queries.text.size(); ++parsed) {
        const std::size_t end = std::min(queries.text.find("-- file: ", begin + 1), queries.text.size());
        INFO(queries.text.substr(begin, 100));
        try {
            const pushdown::query one = schema.parse(queries, begin, end);
            CHECK_FALSE(explain(one).reads.empty());
            CHECK_NOTHROW(schema.parse(to_sql(push_down(one))));
            ++explained;
        } catch (const pushdown::error& refused) {
            CHECK_THAT(refused.what(), contains("no table or view"));  // names are bound after all is parsed
        }
        begin = end;
    }
    CHECK(parsed == 60);
    CHECK(explained >= 5);
}

}  // namespace
}  // namespace sql_tests
