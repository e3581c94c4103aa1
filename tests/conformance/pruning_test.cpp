#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "pushdown/report/explanation.hpp"

namespace {

bool drops_granules(const pushdown::embedded::read& measured, std::string_view type, std::string_view name = {}) {
    return std::ranges::any_of(measured.indexes, [&](const pushdown::embedded::index_use& use) {
        return use.type == type && use.name == name && use.granules.selected < use.granules.initial;
    });
}

/// Counts the answers of each kind, so that a script of unknowns cannot pass.
struct pruning_tally {
    int promises = 0;
    int denials = 0;
    int unknowns = 0;

    void add(std::string_view index, pushdown::answer said, bool pruned) {
        INFO(index);
        ++(said == pushdown::answer::yes ? promises : said == pushdown::answer::no ? denials : unknowns);
        if (said != pushdown::answer::unknown) CHECK((said == pushdown::answer::yes) == pruned);
    }
};

conformance::twin granule_script(const char* name) {
    return conformance::twin{harness::read_file(harness::source_path("tests/conformance/granules") / name)};
}

}  // namespace

TEST_CASE("an index drops granules where the model says that it prunes, and only there") {
    using pushdown::detail::either;
    conformance::twin both = granule_script("indexes.sql");
    pruning_tally tally;
    for (const auto& [name, sql] : both.queries) {
        INFO(sql);
        const pushdown::query query = both.schema.parse(sql);
        const pushdown::read_report said = explain(query).reads.at(0);
        const pushdown::embedded::read measured = both.server.explain(sql).at(0);
        const bool drops_parts = drops_granules(measured, "Min-Max") || drops_granules(measured, "Partition");
        tally.add("partitions", either(said.minmax.prunes, said.partition.prunes), drops_parts);
        tally.add("prunes_partitions", pushdown::verdicts::prunes_partitions(query).value(), drops_parts);
        tally.add("primary key", said.primary_key.prunes, drops_granules(measured, "PrimaryKey"));
        tally.add("uses_primary_key", pushdown::verdicts::uses_primary_key(query).value(),
                  drops_granules(measured, "PrimaryKey"));
        for (const pushdown::index_report& index : said.skip_indexes)
            tally.add(index.name, index.prunes, drops_granules(measured, "Skip", index.name));
    }
    fmt::print("granules: {} promises, {} denials, {} unknown\n", tally.promises, tally.denials, tally.unknowns);
    CHECK(tally.unknowns * 20 < tally.promises);
}

TEST_CASE("a read in a subquery or through a projection skips rows where the model says that it prunes") {
    using pushdown::detail::either;
    namespace verdicts = pushdown::verdicts;
    conformance::twin both = granule_script("rows-read.sql");
    pruning_tally tally;
    for (const auto& [name, sql] : both.queries) {
        INFO(sql);
        const pushdown::query query = both.schema.parse(sql);
        const pushdown::answer said =
            either(verdicts::uses_primary_key(query).value(),
                   either(verdicts::prunes_partitions(query).value(), verdicts::uses_skip_index(query).value()));
        tally.add("any index", said, both.server.query(sql).rows_read() < 600);
    }
    CHECK(tally.unknowns == 0);
}
