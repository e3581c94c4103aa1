#include <optional>
#include <string>

#include "dsl/warehouse.hpp"

using namespace schema;

namespace {

constexpr std::optional<int> maybe_one = 1;
constexpr std::optional<std::string_view> maybe_june = "2026-06-01";

// A filter that may be absent satisfies no contract, even while it is present, and takes none from the others.
static_assert(verdicts::uses_primary_key(from<orders>.where(col<"shop"> == maybe_one)).is_unknown());
static_assert(verdicts::uses_primary_key(from<orders>.where_if(true, col<"shop"> == lit<1>)).is_unknown());
static_assert(!verdicts::uses_skip_index(from<orders>.where(col<"user"> == maybe_one)).is_yes());
static_assert(!verdicts::prunes_partitions(from<orders>.where(col<"day"> >= maybe_june)).is_yes());
static_assert(verdicts::moves_to_prewhere(from<orders>.where_if(true, col<"cents"> > 5)).is_unknown());
static_assert(uses_primary_key<decltype(from<orders>.where(col<"shop"> == 1 && col<"id"> > maybe_one))>());
static_assert(!verdicts::uses_key_prefix(from<orders>.where(col<"shop"> == 1 && col<"id"> > maybe_one), 2).is_yes());

std::string and_if(bool applies, const std::string& condition) { return applies ? " AND " + condition : ""; }

}  // namespace

TEST_CASE("Each optional filter applies only when it has its values", "[filters]") {
    const int given = GENERATE(range(0, 16));
    const auto optional = [given](int bit, auto value) {
        return (given >> bit & 1) != 0 ? std::optional{value} : std::nullopt;
    };
    const auto low = optional(0, 4);
    const auto high = optional(1, 30);
    const auto note = optional(2, std::string{"gift"});
    const bool mine = optional(3, true).has_value();

    check_means(from<orders>
                    .select(col<"id">)
                    .where(between(col<"id">, low, high) && col<"cents"> > -30 && !(col<"note"> == note))
                    .where(col<"id"> != fn<"minus">(high, low))
                    .where_if(mine, col<"user"> < 5 && col<"id"> != low),
                "SELECT id FROM orders WHERE cents > -30" + and_if(low.has_value(), "id >= 4") +
                    and_if(high.has_value(), "id <= 30") + and_if(note.has_value(), "note != 'gift'") +
                    and_if(low && high, "id != 26") + and_if(mine, "user < 5") + and_if(mine && low, "id != 4"));
}

TEST_CASE("HAVING, PREWHERE, ON and subqueries take optional filters too", "[filters]") {
    const std::optional<int> one = GENERATE(std::optional<int>{}, std::optional{1});
    check_means(from<orders>
                    .select(col<"shop">, as<"n">(count()))
                    .prewhere(col<"user"> > one)
                    .where(in(col<"user">, from<users>.select(col<"id">).where(col<"shop"> == one)))
                    .group_by(col<"shop">)
                    .having(col<"shop"> >= one),
                std::string{"SELECT shop, count() AS n FROM orders WHERE "} +
                    (one ? "user IN (3, 5) AND shop >= 1" : "user >= 2") + " GROUP BY shop");
    check_means(
        from<orders>.left_join(from<users, "u">, col<"user"> == col<"u.id"> && col<"u.shop"> == one).select(col<"name">),
        "SELECT name FROM orders LEFT JOIN users AS u ON user = u.id" + and_if(one.has_value(), "u.shop = 1"));
}

TEST_CASE("An optional string is parsed only when it is given", "[filters]") {
    const auto since = GENERATE(std::optional<std::string>{}, std::optional<std::string>{"2026-06-01"});
    const auto query =
        from<orders>.select(col<"id">).where(col<"day"> >= toDate(since) && col<"day"> >= cast<Date>(since)).where(col<"day"> >= toDate(fn<"parseDateTimeBestEffort">(since)));
    static_assert(verdicts::prunes_partitions(from<orders>.where(col<"day"> >= toDate(maybe_june))).is_unknown());
    check_means(query, "SELECT id FROM orders WHERE 1" + and_if(since.has_value(), "day >= '2026-06-01'"));

    const statement sent = to_statement(query);
    CHECK(warehouse().explain(sent).at(0).parts.selected == (since ? 1 : 2));
}

TEST_CASE("Outside a filter, an empty optional is NULL", "[filters]") {
    check_means(from<users>.select(as<"a">(std::optional<int>{}), as<"b">(maybe_one)).limit(1),
                "SELECT NULL::Nullable(Int32) AS a, 1::Nullable(Int32) AS b");
}

TEST_CASE("An optional filter that is present reaches the indexes", "[filters]") {
    const auto parts_read = [](std::optional<std::string_view> first_day) {
        const statement printed = to_statement(from<orders>.where(col<"day"> >= first_day));
        return warehouse().explain(printed.sql, printed.parameters).at(0).parts.selected;
    };
    CHECK(parts_read(std::nullopt) == 2);
    CHECK(parts_read(maybe_june) == 1);
}
