// A reporting endpoint: a date range, five optional filters, keyset paging and typed rows, on the embedded engine.
#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/dynamic.hpp"
#include "pushdown/embedded/fetch.hpp"
#include "pushdown/format.hpp"

using namespace pushdown;
using namespace std::chrono_literals;

namespace {

constexpr auto order_versions = ddl<R"(
    CREATE TABLE order_versions (day Date, id UInt64, shop UInt32, country LowCardinality(String), status String,
                                 cents Int64, coupon Nullable(String))
    ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, id))">;
constexpr auto orders = view<"orders">(from<order_versions>.final());

using cursor = std::pair<std::chrono::sys_days, std::uint64_t>;

struct request {
    std::chrono::year_month_day first_day;
    std::chrono::year_month_day last_day;
    std::optional<std::uint32_t> shop{};
    std::optional<std::vector<std::string>> countries{};
    std::optional<std::string> status{};
    std::optional<std::int64_t> min_cents{};
    bool only_with_coupon = false;
    std::optional<cursor> after{};
    unsigned page_size = 4;
};

struct order {
    std::chrono::sys_days day;
    std::uint64_t id;
    std::string country;
    std::int64_t cents;
    std::optional<std::string> coupon;
};

/// A filter whose value is absent does not apply.
auto page_query(const request& r) {
    auto query = from<orders>
                     .select(col<"day">, col<"id">, col<"country">, col<"cents">, col<"coupon">)
                     .where(between(col<"day">, r.first_day, r.last_day))
                     .where(col<"shop"> == r.shop)
                     .where(in(col<"country">, r.countries))
                     .where(col<"status"> == r.status)
                     .where(col<"cents"> >= r.min_cents)
                     .where_if(r.only_with_coupon, isNotNull(col<"coupon">))
                     .order_by(col<"day">, col<"id">)
                     .after(r.after)
                     .limit(r.page_size);
    static_assert(prunes_partitions(query));
    static_assert(final_once(query));
    return query;
}

void print_report(embedded::engine& db, request r) {
    fmt::print("{}\n", page_query(r));
    for (int number = 1;; ++number) {
        const std::vector<order> page = embedded::fetch<order>(db, page_query(r)).to_vector();
        fmt::print("\nPage {}\n", number);
        for (const order& o : page) fmt::print("{:>8} {} {:>6} {}\n", o.id, o.country, o.cents, o.coupon.value_or(""));
        if (page.size() < r.page_size) return;
        r.after = {page.back().day, page.back().id};
    }
}

/// Code that still builds its own SQL can ask for verdicts too, on a condition or on a whole query.
void review_older_queries() {
    const auto schema = catalog::from_text(to_ddl<order_versions>() + ';' + to_ddl<orders>());
    fmt::print("\nDo they prune partitions?\n");
    for (const query& older : {filtered(schema, "orders", "day >= today() - 7"),
                               schema.parse("SELECT count() FROM orders WHERE status = 'paid'")})
        fmt::print("  {}\n", verdicts::prunes_partitions(older));
}

}  // namespace

int main() {
    embedded::engine db;
    db.query(to_ddl<order_versions>());
    db.query(to_ddl<orders>());
    db.query(
        "INSERT INTO order_versions SELECT toDate('2026-01-01') + number % 180, number, number % 7,"
        " ['PT', 'ES', 'FR'][number % 3 + 1], if(number % 11 = 0, 'refunded', 'paid'), number * 37 % 10000,"
        " if(number % 4 = 0, 'SUMMER', NULL) FROM numbers(10000)");

    print_report(db, {.first_day = 2026y / 6 / 1,
                      .last_day = 2026y / 6 / 7,
                      .shop = 3,
                      .countries = {{"PT", "ES", "FR"}},
                      .min_cents = 8000});
    review_older_queries();
}
