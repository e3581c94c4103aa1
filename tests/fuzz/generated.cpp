// The generator's schemas and queries, put to the library alone: the engine does not load beside AddressSanitizer.
#include <fmt/format.h>

#include <random>
#include <string>

#include "generator/sample.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/report/explain.hpp"

namespace {

/// False if the library refuses the query.
bool exercise(const pushdown::catalog& schema, const generator::request& asked) try {
    auto assumed = pushdown::profile{}.lookup_limit(asked.lookup_limit).enable("look_up_any_keys");
    for (const auto& [name, value] : asked.sent.settings) assumed = assumed.set(name, value);
    const pushdown::query written = schema.parse(asked.sent.sql, assumed);
    to_text(explain(written, assumed));
    to_sql(push_down(written, assumed));
    for (const pushdown::profile& one : {assumed, assumed.inline_views()}) to_text(explain(rewrite(written, one), one));
    return true;
} catch (const pushdown::error&) {
    return false;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): it is a finding
    const int schemas = argc > 1 ? std::stoi(argv[1]) : 1000;
    const generator::grammar rules{harness::source_path("tests/generator/grammar")};
    int exercised = 0;
    for (int number = 1; number <= schemas; ++number) {
        generator::memory shapes{{{"", "wide"}, ""}};
        if (number % 2 == 0) shapes[{"", "searches"}] = "";
        if (number % 3 == 0) shapes[{"", "cluster"}] = "";
        std::mt19937_64 dice(number);
        generator::derivation schema_tree{"schema"};
        const generator::schema tables = write_schema(rules, shapes, schema_tree, &dice);
        const auto schema = pushdown::catalog::lenient({{"schema", generator::text_of(tables.statements)}});
        for (int i = 0; i < 30; ++i) {
            generator::derivation request_tree{"request"};
            exercised += exercise(schema, write_request(rules, tables.facts, request_tree, &dice)) ? 1 : 0;
        }
    }
    fmt::print("{} generated queries exercised\n", exercised);
    return exercised > 20 * schemas ? 0 : 1;
}
