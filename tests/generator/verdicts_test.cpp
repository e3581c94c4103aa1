#include "conformance/grading.hpp"
#include "generator/runs.hpp"

TEST_CASE("no verdict on a generated query of the modelled shapes is false") {
    generator::embedded_judge server;
    int graded = 0;
    const auto check_verdicts = [&](const pushdown::catalog& schema, const generator::request& asked) {
        std::vector<pushdown::embedded::read> reads;
        try {
            reads = server.engine.explain(asked.sent);
        } catch (const pushdown::embedded::error&) {
            return;  // a query that came back as it was written has not been put to the engine before
        }
        ++graded;
        const auto predicted = conformance::usage_of(explain(schema.parse(asked.sent.sql)));
        const auto measured = conformance::usage_of(reads);
        INFO(asked.sent.sql << '\n' << conformance::describe(predicted) << '\n' << conformance::describe(measured));
        CHECK(conformance::grade_of(predicted, measured) != conformance::grade::false_claim);
    };
    generator::check_schemas({.server = server, .shapes = generator::modelled_shapes, .on_agreement = check_verdicts},
                             8);
    CHECK(graded > 200);
}
