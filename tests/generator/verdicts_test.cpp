#include "conformance/grading.hpp"
#include "generator/runs.hpp"

namespace {

/// What `engine::explain` gives, in half its time: the session keeps the settings, and only the reads are parsed.
class plan_reader {
public:
    explicit plan_reader(pushdown::embedded::engine& server) : server_{server} {
        server.query("SET optimize_trivial_count_query = 0, optimize_use_projections = 0");
    }

    std::vector<pushdown::embedded::read> operator()(pushdown::statement select) const {
        constexpr std::string_view marker = R"("Node Type": "ReadFromMergeTree")";
        select.sql.insert(0, "EXPLAIN json = 1, indexes = 1, actions = 1 ");
        const std::string plan = server_.query(select, "TSVRaw").text();
        std::vector<pushdown::embedded::read> reads;
        for (auto at = plan.find(marker); at != std::string::npos; at = plan.find(marker, at + 1)) {
            nlohmann::json node;
            std::istringstream{plan.substr(plan.rfind('{', at))} >> node;
            reads.push_back(pushdown::embedded::detail::to_read(node));
        }
        return reads;
    }

private:
    pushdown::embedded::engine& server_;
};

/// Random schemas and queries, each put to the model and to EXPLAIN.
struct verdict_campaign {
    std::uint32_t seed = 1;
    int queries_a_schema = 40;
    std::function<void(const std::string& place, conformance::grade, const std::string& script)> on_false{};
    std::map<conformance::grade, int> counts{};
    int graded = 0;
    int schemas = 0;
    generator::embedded_judge server{};
    plan_reader reads_of{server.engine};

    void try_next_schema() {
        std::seed_seq start{seed, static_cast<std::uint32_t>(++schemas)};
        std::mt19937_64 dice{start};
        generator::derivation schema_tree{"schema"};
        const auto tables = write_schema(generator::the_grammar(), generator::modelled_shapes, schema_tree, &dice);
        try {
            server.load(tables.statements);
        } catch (const pushdown::embedded::error&) {
            return;
        }
        const std::string ddl = generator::text_of(tables.statements);
        const auto schema = pushdown::catalog::from_text(ddl);
        for (int number = 1; number <= queries_a_schema; ++number) {
            generator::derivation request_tree{"request"};
            grade(schema, ddl, write_request(generator::the_grammar(), tables.facts, request_tree, &dice), number);
        }
    }

    std::string summary() {
        using enum conformance::grade;
        return fmt::format("seed {}: {} queries, {} agree, {} unknown, {} missed, {} false", seed, graded,
                           counts[agrees], counts[unknown], counts[miss], counts[false_claim]);
    }

private:
    void grade(const pushdown::catalog& schema, const std::string& ddl, const generator::request& asked, int number) {
        std::pair<conformance::usage_by_table, conformance::usage_by_table> usages;
        try {
            const auto reads = reads_of(asked.sent);
            usages = conformance::comparable_usage(explain(schema.parse(asked.sent.sql)), reads);
        } catch (const pushdown::embedded::error&) {
            return;
        } catch (const pushdown::error&) {
            return;  // the tests of the rewrites judge what the library refuses
        }
        const conformance::grade result = conformance::grade_of(usages.first, usages.second);
        ++graded;
        ++counts[result];
        if (result > conformance::grade::unknown)
            on_false(fmt::format("{}-{}-{}", seed, schemas, number), result,
                     fmt::format("-- library: {}\n-- engine:  {}\n{}{}", conformance::describe(usages.first),
                                 conformance::describe(usages.second), ddl, text_of(asked)));
    }
};

}  // namespace

TEST_CASE("no verdict on a generated query of the modelled shapes is false") {
    verdict_campaign run;
    run.on_false = [](const std::string& place, conformance::grade, const std::string& script) {
        FAIL_CHECK(place << '\n' << script);
    };
    while (run.schemas < 8) run.try_next_schema();
    fmt::print("{}\n", run.summary());
    CHECK(run.counts[conformance::grade::agrees] > 200);
}

TEST_CASE("a long run of verdicts", "[.long]") {
    const std::filesystem::path folder = generator::from_environment("PUSHDOWN_FINDINGS", "findings");
    create_directories(folder);
    verdict_campaign run{static_cast<std::uint32_t>(std::stoul(generator::from_environment("PUSHDOWN_SEED", "2"))),
                         100};
    run.on_false = [&](const std::string& place, conformance::grade result, const std::string& script) {
        std::ofstream{folder / fmt::format("verdict-{}-{}.sql", to_string(result), place)} << script;
    };
    const int wanted = std::stoi(generator::from_environment("PUSHDOWN_QUERIES", "50000"));
    while (run.graded < wanted) {
        run.try_next_schema();
        fmt::print("{}\n", run.summary());
        std::fflush(stdout);
    }
    CHECK(run.counts[conformance::grade::false_claim] == 0);
    CHECK(run.counts[conformance::grade::miss] == 0);
}
