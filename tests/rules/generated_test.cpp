#include <fmt/core.h>

#include "conformance/grading.hpp"
#include "harness/property.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/rules/rule.hpp"
#include "rules/answers.hpp"
#include "rules/generator.hpp"

namespace {

/// Puts generated queries to the engine as they are written, rewritten and pushed down.
class random_trial {
public:
    static constexpr int queries_a_schema = 25;

    explicit random_trial(const pushdown::profile& assumed) : assumed_{assumed} {
        // Servers have this cache on, and it must not take one key lookup for another.
        server_.query("SET max_threads = 1, use_query_condition_cache = 1");
    }

    void operator()() {
        const std::string script = rules::generator::a_schema();
        RC_LOG() << script;
        for (const auto& statement : pushdown::embedded::statements(script)) run_or_discard(statement.sql);
        const auto schema = pushdown::catalog::from_text(script);
        const pushdown::profile assumed = assumed_.lookup_limit(rules::generator::one_in(2) ? 3 : 200);
        const auto a_query = rc::gen::exec([] { return rules::generator::a_query(); });
        const auto sqls = *rc::gen::container<std::vector<std::string>>(queries_a_schema, a_query);
        for (const std::string& sql : sqls) try_query(schema, sql, assumed);
    }

    int queries = 0;
    int rewritten = 0;

private:
    void run_or_discard(const std::string& sql) {
        try {
            server_.query(sql);
        } catch (const pushdown::embedded::error& refusal) {
            RC_DISCARD(refusal.what());
        }
    }

    void try_query(const pushdown::catalog& schema, const std::string& sql, const pushdown::profile& assumed) {
        const auto expected = rules::answer_if_any(server_, sql);
        if (!expected) return;
        ++queries;
        const pushdown::query written = schema.parse(sql);
        const pushdown::query better = rewrite(written, assumed);
        const std::string better_sql = rules::sql_of(better);
        if (!trace(better).empty()) {
            ++rewritten;
            require(rules::answer_if_any(server_, better_sql) == expected, "other rows", sql, better_sql);
            require(trace(rewrite(schema.parse(better_sql), assumed)).empty(), "rewritten again", sql, better_sql);
        }
        // These two cost the most, so they take turns.
        if (sql.size() % 3 == 0) {
            const std::string lowest_sql = rules::sql_of(push_down(written, assumed));
            require(rules::answer_if_any(server_, lowest_sql) == expected, "other rows", sql, lowest_sql);
        } else {
            const auto predicted = conformance::usage_of(explain(written));
            const auto measured = conformance::usage_of(server_.explain(sql));
            require(conformance::grade_of(predicted, measured) != conformance::grade::false_claim, "a false claim", sql,
                    conformance::describe(predicted) + "\n" + conformance::describe(measured));
        }
    }

    static void require(bool holds, std::string_view fault, const std::string& sql, const std::string& details) {
        if (!holds) RC_FAIL(fmt::format("{}:\n{};\n{}", fault, sql, details));
    }

    pushdown::embedded::engine server_;
    pushdown::profile assumed_;
};

/// Wrong only for the rows that lie on the bound.
constexpr void exclude_the_bound(pushdown::filter& at) {
    const pushdown::term test = at.condition();
    if (test.is_call("greaterOrEquals")) at.add(at.call("greater", test[0], test[1]));
}
constexpr pushdown::rule off_by_one{"off_by_one", exclude_the_bound};

}  // namespace

// RC_PARAMS="seed=7 max_success=2200" test_rules '[generated]'
TEST_CASE("generated queries keep their rows, and no verdict on them is false", "[generated]") {
    random_trial trial{pushdown::profile{}};
    harness::check_property([&] { trial(); }, 16);
    fmt::print("{} generated queries, {} of them rewritten\n", trial.queries, trial.rewritten);
    CHECK(trial.rewritten * 10 > trial.queries);
}

TEST_CASE("the generator catches an unsound rule") {
    random_trial trial{pushdown::profile{}.with(off_by_one)};
    const auto fault = harness::first_failure([&] { trial(); }, 200);
    REQUIRE(fault.has_value());
    CHECK_THAT(*fault, harness::contains("other rows"));
}
