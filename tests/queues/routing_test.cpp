#include "pushdown/queues/routing.hpp"
#include "pushdown/pushdown.hpp"

#include <cstdint>
#include <string>

#include "pushdown/catalog.hpp"
#include "pushdown/embedded/engine.hpp"
#include "queues/helpers.hpp"

namespace queues_test {
namespace {

using pushdown::col;
using pushdown::from;

constexpr auto hits = pushdown::ddl<
    "CREATE TABLE hits (id UInt64, day Date, url String) ENGINE = MergeTree PARTITION BY day ORDER BY id "
    "SETTINGS index_granularity = 100">;
constexpr by_pruning policy{"interactive", "batch"};

auto by_id(std::uint64_t id) { return from<hits>.where(col<"id"> == id); }

static_assert(policy.queue_for<decltype(by_id(0))>() == "interactive");
static_assert(policy.queue_for(from<hits>) == "batch");

constexpr auto unmeasured = pushdown::profile{}.version(23, 8);
static_assert(by_pruning<unmeasured>{"interactive", "batch"}.queue_for<decltype(by_id(0))>() == "batch");

TEST_CASE("a query goes to the interactive queue exactly when the engine prunes each of its reads") {
    pushdown::embedded::engine database;
    database.query(pushdown::to_ddl<hits>());
    database.query("INSERT INTO hits SELECT number, toDate('2026-01-01') + number % 4, number FROM numbers(4000)");
    const auto schema = pushdown::catalog::from_text(pushdown::to_ddl<hits>());

    const std::pair<std::string, std::string_view> cases[] = {
        {"SELECT url FROM hits WHERE id = 7", "interactive"},
        {"SELECT url FROM hits WHERE day = '2026-01-02'", "interactive"},
        {"SELECT url FROM hits WHERE id = 7 UNION ALL SELECT url FROM hits WHERE day = '2026-01-02'", "interactive"},
        {"SELECT url FROM hits", "batch"},
        {"SELECT url FROM hits WHERE id % 10 = 7", "batch"},
        {"SELECT url FROM hits WHERE id = 7 UNION ALL SELECT url FROM hits WHERE lower(url) = '7'", "batch"},
    };
    for (const auto& [sql, queue] : cases) {
        CAPTURE(sql);
        const auto prunes = [](const auto& read) { return read.granules.selected < read.granules.initial; };
        CHECK(policy.queue_for(schema.parse(sql)) == queue);
        CHECK(std::ranges::all_of(database.explain(sql), prunes) == (queue == "interactive"));
    }
}

TEST_CASE("a routed request is admitted to its queue, unless it names another") {
    controller queues{2};
    run(queues, "CREATE RESOURCE QUEUE interactive MEMORY = 1; CREATE RESOURCE QUEUE batch MEMORY = 1 TO ALL");
    CHECK(queues.admit(policy.route(by_id(7), {"app"})).queue() == "interactive");
    CHECK(queues.admit(policy.route(by_id(7), {"app", "batch"})).queue() == "batch");
    CHECK_THAT(std::string{policy.judge(by_id(7)).reason()}, contains("primary key"));
}

}  // namespace
}  // namespace queues_test
