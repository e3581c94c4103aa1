#include "pushdown/catch2.hpp"

#include "builder/schema.hpp"
#include "harness/catch.hpp"
#include "pushdown/catalog.hpp"

using namespace pushdown;
using harness::contains;

TEMPLATE_TEST_CASE("Every layer lets a day through", "[catch2]", tag<shop::current>, tag<shop::daily>) {
    STATIC_REQUIRE(exposes_key<TestType::relation, "day">());

    const auto one_day = from<TestType::relation>.where(col<"day"> == lit<"2026-06-01">);
    STATIC_REQUIRE(prunes_partitions<decltype(one_day)>());
    CHECK_THAT(one_day, matchers::prunes_partitions().on("orders"));
    CHECK_THAT(one_day, matchers::final_once());
    CHECK_THAT(one_day, matchers::no_wrong_rows());
    CHECK_THAT(one_day, !matchers::uses_key_prefix(1));
    CHECK_THAT(one_day, !matchers::uses_skip_index());
}

TEST_CASE("A matcher that fails gives the reason and the plan", "[catch2]") {
    const auto stopped = from<shop::sample>.where(col<"day"> == lit<"2026-06-01">);
    const auto matcher = matchers::prunes_partitions();
    CHECK_FALSE(matcher.match(stopped));
    CHECK_THAT(matcher.toString(), contains("should satisfy prunes_partitions"));
    CHECK_THAT(matcher.toString(), contains("no: `day = '2026-06-01'` is stopped in first_ten by LIMIT"));
    CHECK_THAT(matcher.toString(), contains("orders FINAL"));
}

TEST_CASE("An unknown verdict matches neither way", "[catch2]") {
    const auto by_customer = from<shop::current>.where(col<"customer"> == 7);
    const auto unmeasured = matchers::uses_primary_key().with(profile{}.version(23, 8));
    CHECK_THAT(by_customer, matchers::uses_primary_key());
    CHECK_FALSE(unmeasured.match(by_customer));
    CHECK_FALSE((!unmeasured).match(by_customer));
}

TEST_CASE("Matchers take queries that were parsed at run time", "[catch2]") {
    const query parsed = catalog::from_text(to_ddl<shop::orders>()).parse("SELECT * FROM orders WHERE country = 'PT'");
    CHECK_THAT(parsed, matchers::moves_to_prewhere());
    CHECK_THAT(parsed, !matchers::moves_to_prewhere().with(profile{}.set("optimize_move_to_prewhere", 0)));
}

TEST_CASE("Catch2 prints verdicts and queries", "[catch2]") {
    using Catch::Detail::stringify;
    CHECK(stringify(verdict{answer::unknown, "nobody measured it"}) == "unknown: nobody measured it");
    CHECK(stringify(answer::no) == "no");
    CHECK(stringify(from<shop::daily>) == "SELECT *\nFROM daily");
    CHECK_THAT(stringify(explain(from<shop::daily>)), contains("daily (view)"));
}
