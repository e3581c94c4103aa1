#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <utility>

#include "generator/report.hpp"

namespace generator {

inline const grammar& the_grammar() {
    static const grammar rules{harness::source_path("tests/generator/grammar")};
    return rules;
}

/// The shapes whose verdicts the model is held to; all shapes; and those with users and nodes as well.
inline const memory modelled_shapes;
inline const memory all_shapes{{{"", "wide"}, ""}};
inline const memory cluster_shapes{{{"", "wide"}, ""}, {{"", "cluster"}, ""}};

/// Some of those, but mostly pages, joins and CTEs, whose rules need much to fall together.
inline memory with_searches(memory shapes) {
    shapes[{"", "searches"}] = "";
    return shapes;
}

/// Random schemas, each with many queries. A seed and a schema's number decide that schema and its queries.
struct campaign {
    judge& server;
    memory shapes = all_shapes;
    std::uint32_t seed = 1;
    int queries_a_schema = 40;
    pushdown::profile base{};
    std::function<void(const std::string& place, const exhibit&)> on_finding{};
    std::function<void(const pushdown::catalog&, const request&)> on_agreement{};
    counts so_far{};
    std::map<std::string, std::set<int>> schemas_by_kind{};

    void try_next_schema() {
        std::seed_seq start{seed, static_cast<std::uint32_t>(++so_far.schemas)};
        std::mt19937_64 dice{start};
        derivation schema_tree{"schema"};
        const schema tables = write_schema(the_grammar(), shapes, schema_tree, &dice);
        const std::optional<pushdown::catalog> known = load(tables.statements);
        for (int number = 1; known && number <= queries_a_schema; ++number) {
            derivation request_tree{"request"};
            const request asked = write_request(the_grammar(), tables.facts, request_tree, &dice);
            const outcome result = trial{server, asked, base}.run(*known);
            so_far.add(result);
            if (result.found) {
                reduction smaller{server,
                                  base,
                                  {the_grammar(), shapes, schema_tree, request_tree},
                                  {tables.statements, asked, *result.found}};
                on_finding(fmt::format("{}-{}-{}", seed, so_far.schemas, number),
                           smaller.run(effort_for(*result.found)));
                server.load(tables.statements);
            } else if (on_agreement && result.is_understood && !result.is_refused) {
                on_agreement(*known, asked);
            }
        }
    }

private:
    /// One cause may fail every query of a schema, and many schemas.
    reduction::effort effort_for(const finding& found) {
        constexpr std::size_t thorough_a_kind = 4;
        std::set<int>& schemas = schemas_by_kind[found.culprit.name + found.kind];
        if (!schemas.insert(so_far.schemas).second) return reduction::effort::none;
        return schemas.size() <= thorough_a_kind ? reduction::effort::query_and_schema : reduction::effort::query;
    }

    std::optional<pushdown::catalog> load(const script& statements) {
        try {
            server.load(statements);
        } catch (const pushdown::embedded::error&) {
            ++so_far.schemas_refused;
            return std::nullopt;
        }
        try {
            return pushdown::catalog::from_text(text_of(statements));
        } catch (const pushdown::error& failure) {
            ++so_far.faults;
            on_finding(fmt::format("{}-{}", seed, so_far.schemas),
                       {statements,
                        {.sent = {"SELECT 1"}},
                        {"a valid schema is refused", {"catalog", ""}, "", failure.what()}});
            return std::nullopt;
        }
    }
};

}  // namespace generator
