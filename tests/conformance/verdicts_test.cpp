#include <initializer_list>
#include <string>

#include "conformance/shop.hpp"
#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "pushdown/report/explanation.hpp"

namespace {

using conformance::shop;
using pushdown::answer;
using pushdown::profile;
namespace verdicts = pushdown::verdicts;

pushdown::query from(const std::string& rest) { return shop().parse("SELECT * FROM " + rest); }

void is(answer expected, const pushdown::verdict& given, std::initializer_list<const char*> phrases = {}) {
    const std::string reason{given.reason()};
    INFO(reason);
    CHECK(to_string(given.value()) == to_string(expected));
    for (const char* const phrase : phrases) CHECK_THAT(reason, harness::contains(phrase));
}

constexpr answer yes = answer::yes;
constexpr answer no = answer::no;
constexpr answer unknown = answer::unknown;

}  // namespace

TEST_CASE("prunes_partitions", "[verdicts]") {
    const auto of = [](const std::string& rest) { return verdicts::prunes_partitions(from(rest)); };
    is(yes, of("sales_v WHERE sold_on = '2026-03-01'"));
    is(yes, of("sales_v WHERE week >= {since:Date}"));
    is(yes, of("stock_now WHERE day = '2026-03-01'"));
    is(no, of("sales_v WHERE due_on < '2026-03-01'"), {"sales_v", "addDays", "expose day by a rename"});
    is(no, of("best_sales WHERE day = '2026-03-01'"), {"best_sales", "LIMIT", "filter below the LIMIT"});
    is(no, of("orders_now WHERE day = '2026-03-01'"), {"FINAL in orders_now", "put it there"});
    is(no, of("sales WHERE toDayOfWeek(day) = 1"));
    is(no, of("march_sales WHERE shop = 1"), {"add a condition on"});
    is(no, of("brands WHERE name = 'a'"), {"brands has no partition key"});
    is(unknown, of("sales WHERE fiscalYear(day) = 2026"), {"describe that function"});
    is(unknown, of("notes WHERE line = 'a'"), {"reads no MergeTree table"});
}

TEST_CASE("uses_primary_key and uses_key_prefix", "[verdicts]") {
    is(yes, verdicts::uses_primary_key(from("sales_v WHERE store = 1")));
    is(no, verdicts::uses_primary_key(from("sales WHERE id = 1")), {"add a condition on shop"});
    is(no, verdicts::uses_primary_key(from("sales WHERE shop = 1 OR cents = 2")), {"not every branch"});
    is(unknown, verdicts::uses_primary_key(from("brands WHERE name LIKE {pattern:String}")), {"use a literal"});
    is(unknown, verdicts::uses_primary_key(from("sales WHERE NOT {given:Bool} OR shop = 1")), {"optional"});

    is(yes, verdicts::uses_key_prefix(from("sales WHERE shop IN (1, 2) AND day > '2026-03-01'"), 2));
    is(no, verdicts::uses_key_prefix(from("sales WHERE shop > 1 AND day > '2026-03-01'"), 2), {"with = or IN"});
    is(no, verdicts::uses_key_prefix(from("sales WHERE shop = 1 AND id = 7"), 2), {"add a condition on day"});
    is(no, verdicts::uses_key_prefix(from("brands WHERE name = 'a'"), 2));
    is(unknown, verdicts::uses_key_prefix(from("sales WHERE shop = 1 AND (NOT {given:Bool} OR day = today())"), 2),
       {"day = today()", "optional"});
}

TEST_CASE("uses_skip_index", "[verdicts]") {
    is(yes, verdicts::uses_skip_index(from("sales WHERE buyer = 7")));
    is(yes, verdicts::uses_skip_index(from("sales WHERE note LIKE '% late %'"), "by_note"));
    is(no, verdicts::uses_skip_index(from("sales WHERE note LIKE '%late%'"), "by_note"));
    is(no, verdicts::uses_skip_index(from("sales WHERE buyer = 7"), "by_note"));
    is(no, verdicts::uses_skip_index(from("sales WHERE buyer = 7 OR cents = 1")));
    is(no, verdicts::uses_skip_index(from("sales WHERE buyer = 7 SETTINGS use_skip_indexes = 0")), {"a setting"});
    is(unknown, verdicts::uses_skip_index(from("sales WHERE buyer = 7"), "by_cents"), {"no skip index `by_cents`"});
}

TEST_CASE("moves_to_prewhere", "[verdicts]") {
    const auto if_final = profile{}.set("optimize_move_to_prewhere_if_final", 1);
    is(yes, verdicts::moves_to_prewhere(from("sales_v WHERE cents > 1")));
    is(no, verdicts::moves_to_prewhere(from("sales WHERE cents > 1"), profile{}.set("optimize_move_to_prewhere", 0)));
    is(no, verdicts::moves_to_prewhere(from("orders_now WHERE id = 1")), {"orders_now", "set it to 1"});
    is(yes, verdicts::moves_to_prewhere(from("orders_now WHERE id = 1"), if_final));
    is(no, verdicts::moves_to_prewhere(from("orders_now WHERE state = 'a'"), if_final), {"sorting-key columns"});
    is(no, verdicts::moves_to_prewhere(from("sales WHERE buyer = 1 ORDER BY cents LIMIT 5")), {"use_top_k"});
    is(no, verdicts::moves_to_prewhere(shop().parse("SELECT count() FROM sales WHERE cents > 1")), {"every column"});
    is(unknown, verdicts::moves_to_prewhere(from("sales WHERE NOT {given:Bool} OR cents > 5")), {"optional"});
}

TEST_CASE("final_once and no_wrong_rows", "[verdicts]") {
    is(yes, verdicts::final_once(from("stock_now")));
    is(yes, verdicts::final_once(from("orders_raw SETTINGS final = 1")));
    is(no, verdicts::final_once(from("orders_raw")), {"orders_raw reads orders without FINAL"});
    is(no, verdicts::final_once(from("orders_now FINAL")), {"where it is ignored"});
    is(unknown, verdicts::final_once(from("sales")));

    is(yes, verdicts::no_wrong_rows(from("orders_now WHERE state = 'paid'")));
    is(no, verdicts::no_wrong_rows(from("orders FINAL PREWHERE state = 'paid'")), {"write WHERE"});
    is(unknown, verdicts::no_wrong_rows(from("orders_now SETTINGS enable_analyzer = 0")), {"enable_analyzer"});
}

TEST_CASE("a contract is about every read, unless it names a table", "[verdicts]") {
    const auto joined = from("sales JOIN brands ON brands.owner = sales.buyer WHERE shop = 1");
    is(no, verdicts::uses_primary_key(joined), {"brands"});
    is(yes, verdicts::uses_primary_key(joined, {}, "sales"));
    is(unknown, verdicts::uses_primary_key(joined, {}, "stock"), {"does not read stock"});
}

TEST_CASE("what was not measured is unknown, and so is its negation", "[verdicts]") {
    const auto query = from("sales WHERE shop = 1");
    for (const profile& other : {profile{}.version(23, 8), profile{}.set("compatibility", "24.8"),
                                 profile{}.set("query_plan_filter_push_down", 0)}) {
        is(unknown, verdicts::uses_primary_key(query, other));
        is(unknown, !verdicts::uses_primary_key(query, other));
    }
}

TEST_CASE("exposes_key and is_rename_of", "[verdicts]") {
    const auto view = shop().at("sales_v");
    is(yes, verdicts::exposes_key(view, "store"));
    is(yes, verdicts::exposes_key(view, "week"));
    is(no, verdicts::exposes_key(view, "till"), {"expose shop by a rename"});
    is(unknown, verdicts::exposes_key(view, "stores"), {"did you mean `store`"});

    is(yes, verdicts::is_rename_of(view, "sold_on", "day"));
    is(no, verdicts::is_rename_of(view, "week", "day"), {"toStartOfWeek(day)"});
    is(no, verdicts::is_rename_of(view, "store", "buyer"), {"is shop of sales"});
}

TEST_CASE("versions share a partition if the sorting key decides it", "[verdicts]") {
    is(yes, verdicts::versions_share_partition(shop().at("stock")));
    is(yes, verdicts::versions_share_partition(shop().at("stock_all")));
    is(yes, verdicts::versions_share_partition(shop().at("scans")));
    is(yes, verdicts::versions_share_partition(shop().at("brands")));
    is(no, verdicts::versions_share_partition(shop().at("orders")), {"toYYYYMM(day)", "put it in the sorting key"});
    is(no, verdicts::versions_share_partition(shop().at("gauges")));
    is(unknown, verdicts::versions_share_partition(shop().at("notes")));
}

TEST_CASE("a function of the user's own decides what was unknown", "[verdicts]") {
    static constexpr auto monotone = pushdown::function{"region"}.returns<pushdown::UInt32>().monotone();
    static constexpr auto scattered = pushdown::function{"region"}.returns<pushdown::UInt32>();
    const auto query = from("sales WHERE region(shop) = 4");
    is(unknown, verdicts::uses_primary_key(query));
    is(yes, verdicts::uses_primary_key(query, profile{}.with(monotone)));
    is(no, verdicts::uses_primary_key(query, profile{}.with(scattered)), {"region hides the order of shop"});
    is(yes, verdicts::moves_to_prewhere(query, profile{}.with(scattered)));
}

TEST_CASE("key ranges and the kind of search are the engine's", "[verdicts]") {
    using pushdown::key_search;
    conformance::twin both{conformance::shop_script};
    both.server.query("INSERT INTO sales VALUES (1, '2026-05-01', 1, 1, '', 1), (1, '2026-06-01', 1, 1, '', 1)");
    both.server.query("INSERT INTO brands VALUES ('a', 1)");
    const auto check = [&](const std::string& rest, const std::string& range, key_search search) {
        INFO(rest);
        const auto predicted = explain(from(rest)).reads.at(0);
        const auto measured = *both.server.explain("SELECT * FROM " + rest).at(0).index("PrimaryKey");
        CHECK(predicted.primary_key.ranges.at(0) == range);
        CHECK_THAT(measured.condition, harness::contains(range));
        CHECK(predicted.search == search);
        CHECK((measured.search_algorithm == "binary search") == (search == key_search::binary));
    };
    check("sales_v WHERE store = 7", "shop in [7, 7]", key_search::binary);
    check("sales WHERE shop > 7", "shop in [8, +Inf)", key_search::binary);
    check("sales WHERE shop = 7 AND day < '2026-06-01'", "shop in [7, 7]", key_search::binary);
    check("sales WHERE shop < 7 AND day = '2026-06-01'", "shop in (-Inf, 6]", key_search::generic);
    check("sales_v WHERE sold_on = '2026-06-01'", "day in [20605, 20605]", key_search::generic);
    check("brands WHERE name > 'b'", "name in ('b', +Inf)", key_search::binary);

    const auto between = explain(from("sales WHERE day BETWEEN '2026-06-01' AND '2026-06-03'")).reads.at(0);
    CHECK(between.minmax.ranges.at(0) == "day in [20605, 20607]");
    CHECK(explain(from("sales WHERE shop = {shop:UInt32}")).reads.at(0).primary_key.ranges.empty());
    CHECK(explain(from("sales WHERE day >= today()")).reads.at(0).minmax.ranges.empty());
    CHECK(explain(from("sales WHERE cents = 1")).reads.at(0).search == key_search::none);
}
