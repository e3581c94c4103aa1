// What both builders can say beyond plain filters and joins. Each is run, beside the same in SQL.
#include <chrono>
#include <optional>
#include <string>

#include "dsl/warehouse.hpp"
#include "pushdown/dynamic.hpp"
#include "pushdown/report/explain.hpp"

using namespace schema;

namespace clauses {

using namespace std::chrono;
using harness::contains;

inline constexpr auto visits =
    table<"visits">(column<"at", DateTime64<3, "Asia/Tokyo">>, column<"user", UInt32>,
                    column<"labels", Type<"Map(String, String)">>,
                    column<"place", Type<"Tuple(city String, spot Tuple(UInt8, UInt16))">>, column<"doc", Type<"JSON">>)
        .order_by(toDate(col<"at">), intHash32(col<"user">))
        .settings(setting<"index_granularity", 8>)
        .sample_by(intHash32(col<"user">));

inline constexpr auto visits_since = view<"visits_since">(
    from<visits>.select(col<"user">).where(col<"at"> >= placeholder<"since", DateTime64<3, "Asia/Tokyo">> && col<"at"> < placeholder<"until", DateTimeIn<"America/Lima">> && col<"user"> % lit<2> == placeholder<"parity", UInt32>));

const catalog& loaded() {
    static const catalog all = [] {
        warehouse().query(to_ddl<visits>());
        warehouse().query(to_ddl<visits_since>());
        warehouse().query(
            "INSERT INTO visits SELECT toDateTime('2026-06-01 00:00:00', 'UTC') + number * 7200, number,"
            " map('os', ['mac', 'bsd'][number % 2 + 1]), (toString(number % 3), (1, number)),"
            " concat('{\"user\": {\"age\": ', toString(number), '}}') FROM numbers(40)");
        return catalog::from_text(to_ddl<visits>() + ';' + to_ddl<visits_since>() + ';' + to_ddl<orders>());
    }();
    return all;
}

/// The typed query and the one that is built at run time both give what `reference` does.
void check_both(const auto& typed, const dynamic::builder& made, const std::string& reference) {
    const statement built = to_statement(made.build(loaded()));
    check_means(typed, reference);
    CAPTURE(built.sql);
    CHECK(rows_of(built.sql, built.parameters) == rows_of(reference));
}

std::string refusal_of(const dynamic::builder& made) {
    try {
        return to_sql(made.build(loaded()));
    } catch (const error& refused) {
        return refused.what();
    }
}

constexpr sys_seconds june = sys_days{2026y / 6 / 1};

TEST_CASE("A direction and a limit are chosen at run time, within one type", "[clauses]") {
    const auto
        top =
            [](bool descends, std::optional<unsigned> most) {
                return from<orders>.select(col<"id">).order_by(desc_if(descends, col<"shop">, col<"user">), asc(col<"id">)).limit(most);
            };
    const auto built = [](bool descends, std::optional<unsigned> most) {
        auto made = dynamic::from("orders").select(col<"id">).limit(most);
        for (const char* key : {"shop", "user"}) made.order_by(desc_if(descends, dynamic::col(key)));
        return made.order_by(asc(dynamic::col("id")));
    };
    const std::string ids = "SELECT id FROM orders ORDER BY ";
    check_both(top(false, 3), built(false, 3), ids + "shop, user, id LIMIT 3");
    check_both(top(true, 3), built(true, 3), ids + "shop DESC, user DESC, id LIMIT 3");
    check_both(top(true, {}), built(true, {}), ids + "shop DESC, user DESC, id");
    CHECK(to_sql(top(false, {})) == "SELECT id\nFROM orders\nORDER BY shop, user, id");
    CHECK(to_statement(rewrite(top(true, 3)), {{"max_result_rows", "9"}}).sql == to_sql(top(true, 3)));
    CHECK(to_sql(rewrite(top(true, {}))) == to_sql(top(true, {})));
}

TEST_CASE("A contract must hold for every variant, and a verdict is about the one at hand", "[clauses]") {
    const auto of_shop = [](std::optional<int> most) {
        return subquery(from<orders>.limit(most)).where(col<"shop"> == 1);
    };
    CHECK(verdicts::uses_primary_key(of_shop({})).is_yes());
    CHECK(verdicts::uses_primary_key(of_shop(5)).is_no());
    const auto answer_of = []<answer Answer, sentence Why>(contract<Answer, Why>) { return Answer; };
    CHECK(answer_of(uses_primary_key<decltype(of_shop({}))>()) == answer::unknown);
    CHECK(answer_of(prunes_partitions<decltype(of_shop({}))>()) == answer::no);
}

TEST_CASE("Maps, arrays, tuples and JSON have elements", "[clauses]") {
    check_both(from<visits>
                   .select(as<"os">(col<"labels">["os"]), as<"city">(col<"place.city">), as<"n">(col<"place.spot.2">),
                           as<"age">(cast<Nullable<UInt8>>(col<"doc.user.age">)))
                   .where(in(col<"labels">["os"], {"mac", "plan 9"}) && not_in(col<"user">, {2}))
                   .order_by(col<"user">),
               dynamic::from("visits")
                   .select(dynamic::col("labels")["os"], "os")
                   .select(dynamic::col("place.city"), "city")
                   .select(dynamic::col("place.spot.2"), "n")
                   .select(cast<Nullable<UInt8>>(col<"doc.user.age">), "age")
                   .where(in(dynamic::col("labels")["os"], {"mac", "plan 9"}) && not_in(dynamic::col("user"), {2}))
                   .order_by(col<"user">),
               "SELECT labels['os'] AS os, place.city AS city, place.spot.2 AS n, doc.user.age::Nullable(UInt8) AS age"
               " FROM visits WHERE os = 'mac' AND user != 2 ORDER BY user");
    check_means(from<orders>.select(as<"tag">(col<"tags">[2])), "SELECT tags[2] AS tag FROM orders");
    CHECK_THAT(refusal_of(dynamic::from("visits").select(col<"place.ciy">)), contains("did you mean `city`?"));
    CHECK_THAT(refusal_of(dynamic::from("visits").select(col<"place.3">)), contains("no member `3`"));
}

TEST_CASE("A negative count is refused", "[clauses]") {
    CHECK_THROWS_AS(from<orders>.limit(-2), std::out_of_range);
    CHECK_THROWS_AS(from<orders>.offset(std::optional{-2}), std::out_of_range);
    CHECK_THROWS_AS(dynamic::from("orders").limit(std::optional{-2}), std::out_of_range);
    CHECK_THROWS_AS(dynamic::from("orders").offset(-2), std::out_of_range);
}

TEST_CASE("A range of tuples is a set that the primary key serves", "[clauses]") {
    const std::vector<std::tuple<unsigned, sys_days, std::string>> wanted{
        {1, 2026y / 5 / 21, ""}, {2, 2026y / 5 / 22, "gift"}, {0, 2026y / 5 / 23, "it's,\\"}};
    const auto found = from<orders>.select(col<"id">).where(in(tuple(col<"shop">, col<"day">, col<"note">), wanted));
    check_means(found, "SELECT id FROM orders WHERE id IN (1, 2)");
    const std::vector<std::pair<unsigned, std::uint64_t>> keys{{9, 4}};
    const auto by_key = from<orders>.where(in(tuple(col<"shop">, col<"id">), keys));
    const embedded::read read = warehouse().explain(to_statement(by_key)).at(0);
    CHECK(read.granules.selected < read.granules.initial);
    CHECK(!verdicts::uses_primary_key(by_key).is_no());
}

TEST_CASE("A duration is an interval", "[clauses]") {
    loaded();
    constexpr auto at = col<"at">;
    check_means(
        from<visits>.select(as<"a">(at - 24h), as<"b">(at + 1500ms), as<"c">(at + days{2}), as<"d">(at + months{1}),
                            as<"e">(at + duration<int, std::ratio<900>>{3}), as<"f">(at - years{1} + weeks{1})),
        "SELECT at - INTERVAL 24 HOUR AS a, at + INTERVAL 1500 MILLISECOND AS b, at + INTERVAL 2 DAY AS c,"
        " at + INTERVAL 1 MONTH AS d, at + INTERVAL 45 MINUTE AS e, at - INTERVAL 1 YEAR + INTERVAL 7 DAY AS f"
        " FROM visits");
    check_means(from<orders>.select(as<"a">(toDateTime(col<"day">) - 5us)),
                "SELECT toDateTime(day) - INTERVAL 5 MICROSECOND AS a FROM orders");
    static_assert(uses_primary_key(from<visits>.where(at >= now() - 24h)));
    CHECK_THROWS_AS(now() - hours::max(), std::out_of_range);
    CHECK_THROWS_AS(now() - years{60}, std::out_of_range);
}

TEST_CASE("WITH FILL takes bounds of any kind of time, and optional ones", "[clauses]") {
    const auto hourly = from<visits>.select(col<"at">).where(col<"user"> < 3);
    const auto built = dynamic::from("visits").select(col<"at">).where(col<"user"> < 3);
    const std::string start = "SELECT at FROM visits WHERE user < 3 ORDER BY at WITH FILL ";
    for (const auto end : {std::optional<sys_seconds>{}, std::optional<sys_seconds>{june + 7h}})
        check_both(
            hourly.order_by(with_fill(col<"at">).step(1h).from(june - 2h).to(end)),
            dynamic::builder{built}.order_by(with_fill(dynamic::col("at"), {.from = june - 2h, .to = end, .step = 1h})),
            start + "FROM toDateTime64('2026-05-31 22:00:00', 3, 'UTC') " +
                (end ? "TO toDateTime64('2026-06-01 07:00:00', 3, 'UTC')" : "") + " STEP INTERVAL 1 HOUR");
}

TEST_CASE("Days are not filled by hours, with which the engine would fill nothing", "[clauses]") {
    const auto by = [](auto step) {
        return dynamic::from("orders").order_by(with_fill(dynamic::col("day"), {.step = step}));
    };
    CHECK_THAT(refusal_of(by(24h)), contains("the step of a date is in days"));
    CHECK_THAT(refusal_of(by(weeks{1})), contains("WITH FILL"));
}

TEST_CASE("WITH TIES, GROUPING SETS and SAMPLE", "[clauses]") {
    check_both(from<orders>.select(col<"shop">).with_ties().order_by(col<"shop">).limit(2),
               dynamic::from("orders").select(col<"shop">).order_by(col<"shop">).limit(2).with_ties(),
               "SELECT shop FROM orders ORDER BY shop LIMIT 2 WITH TIES");
    CHECK_THAT(to_sql(dynamic::from("orders").order_by(col<"shop">).limit({}).with_ties().build(loaded())),
               !contains("TIES"));
    CHECK_THAT(refusal_of(dynamic::from("orders").limit(2).with_ties()), contains("needs an `order_by` and a `limit`"));

    check_both(from<orders>
                   .select(col<"shop">, col<"note">, as<"n">(count()))
                   .where(col<"user"> > std::optional{1})
                   .grouping_sets(tuple(col<"shop">, col<"note">), col<"note">, tuple())
                   .order_by(col<"n">, col<"shop">, col<"note">),
               dynamic::from("orders").select(col<"shop">).select(col<"note">).select(count(), "n")
                   .where(col<"user"> > std::optional{1})
                   .grouping_set({col<"shop">, col<"note">}).grouping_set({col<"note">}).grouping_set({})
                   .order_by(col<"n">).order_by(col<"shop">).order_by(col<"note">),
               "SELECT shop, note, count() AS n FROM orders WHERE user > 1"
               " GROUP BY GROUPING SETS ((shop, note), (note), ()) ORDER BY n, shop, note");
    CHECK_THAT(refusal_of(dynamic::from("orders").select(col<"id">).grouping_set({col<"shop">})),
               contains("`id` is neither"));
    CHECK_THAT(refusal_of(dynamic::from("orders").grouping_set({col<"shop">}).with_cube()),
               contains("in the place of"));

    check_both(from<visits>.sample<0.5, 0.25>().select(col<"user">).order_by(col<"user">),
               dynamic::from("visits").sample(0.5, 0.25).select(col<"user">).order_by(col<"user">),
               "SELECT user FROM visits SAMPLE 1/2 OFFSET 1/4 ORDER BY user");
    CHECK_THAT(refusal_of(dynamic::from("orders").sample(0.5)), contains("orders has no SAMPLE BY"));
    CHECK_THAT(refusal_of(dynamic::from("visits").subquery().sample(0.5)), contains("cannot stand on a subquery"));
    for (const double size : {0.0, -1.0, 1.5, 1e30})
        CHECK_THAT(refusal_of(dynamic::from("visits").sample(size)), contains("takes a share above 0"));
}

TEST_CASE("A CTE is defined once and used by its name", "[clauses]") {
    constexpr auto gifts = from<orders>.select(col<"id">, col<"user">).where(col<"note"> == lit<"gift">);
    const auto pairs = cte<"gifts">(gifts)
                           .join(cte<"gifts", "other">(gifts), col<"gifts.user"> == col<"other.user">)
                           .select(as<"a">(col<"gifts.id">), as<"b">(col<"other.id">))
                           .order_by(col<"a">, col<"b">);
    const auto built = dynamic::from("orders").select(col<"id">).select(col<"user">).where(col<"note"> == lit<"gift">);
    const std::string reference =
        "WITH g AS (SELECT id, user FROM orders WHERE note = 'gift')"
        " SELECT g.id AS a, o.id AS b FROM g JOIN g AS o ON g.user = o.user ORDER BY a, b";
    check_both(pairs,
               built.cte("gifts")
                   .join(dynamic::join_kind::inner, built.cte("gifts", "other"), col<"gifts.user"> == col<"other.user">)
                   .select(col<"gifts.id">, "a")
                   .select(col<"other.id">, "b")
                   .order_by(col<"a">)
                   .order_by(col<"b">),
               reference);
    CHECK(to_sql(pairs).starts_with("WITH gifts AS ("));
    CHECK_THAT(to_sql(pairs), contains("FROM gifts\nINNER JOIN gifts AS other"));

    const auto shielded = subquery(cte<"gifts">(gifts).settings(setting<"final", 1>));
    CHECK_THAT(to_sql(shielded), !contains("WITH"));

    // A name must not come to mean a table, or another query.
    const auto of_shop = [](int shop) { return dynamic::from("orders").select(col<"id">).where(col<"shop"> == shop); };
    CHECK_THAT(refusal_of(of_shop(1).cte("orders")), !contains("WITH"));
    CHECK_THAT(refusal_of(of_shop(1).cte("some").where(in(dynamic::col("id"), of_shop(2).cte("some").as_term()))),
               !contains("WITH"));
}

TEST_CASE("An argument that the engine could clamp or cut is refused", "[clauses]") {
    const auto refusal_for = [](const std::string& wanted, const std::string& given) {
        const auto echo = catalog::from_text("CREATE VIEW echo AS SELECT {x:" + wanted + "} AS x");
        try {
            static_cast<void>(dynamic::from("echo").argument("x", dynamic::sql(given)).build(echo));
            return std::string{};
        } catch (const error& refusal) {
            return refusal.cause();
        }
    };
    using cases = std::vector<std::pair<std::string, std::string>>;
    for (const auto& [wanted, given] : cases{{"Date", "toDate32(1)"},
                                             {"DateTime", "today()"},
                                             {"Date", "'2200-01-01'"},
                                             {"Decimal(9, 1)", "toDecimal32(1, 2)"},
                                             {"Decimal(9, 1)", "1.29"}})
        CHECK_THAT(refusal_for(wanted, given), contains("convert the value"));
    for (const auto& [wanted, given] : cases{{"Date32", "today()"},
                                             {"DateTime64(3)", "today()"},
                                             {"UUID", "'a'"},
                                             {"Decimal(9, 3)", "toDecimal32(1, 2)"},
                                             {"Float32", "1.29"}})
        CHECK(refusal_for(wanted, given).empty());
}

TEST_CASE("A parameterised view gets its arguments, and times keep their instant", "[clauses]") {
    const auto since = [](auto first) {
        return dynamic::from("visits_since")
            .argument("since", first)
            .argument("until", june + 13h)
            .order_by(col<"user">);
    };
    const std::string odd = "SELECT user FROM visits WHERE user % 2 = 1 AND user < 7 AND user > ";
    check_both(from<visits_since>
                   .where(col<"user"> > std::optional<int>{})
                   .arguments(as<"since">(june + 2h + 1ms), as<"until">(june + 13h), as<"parity">(1))
                   .order_by(col<"user">),
               since(june + 2h + 1ms).argument("parity", 1), odd + "1 ORDER BY user");
    for (const auto& early : {since(sys_seconds{}), since(sys_seconds{} + 1ms), since(sys_seconds{} - 1500ms)}) {
        const statement sent = to_statement(dynamic::builder{early}.argument("parity", 1).build(loaded()));
        CHECK(rows_of(sent.sql, sent.parameters) == rows_of(odd + "0 ORDER BY user"));
    }

    const query one_day = since(june + 2h).argument("parity", 1).build(loaded());
    CHECK(explain(one_day).reads.at(0).primary_key.reaches == answer::yes);
    CHECK(warehouse().explain(to_statement(one_day)).at(0).granules.selected < 5);

    CHECK_THAT(refusal_of(since(june)), contains("needs a value for its parameter `parity`"));
    CHECK_THAT(refusal_of(since(june).argument("party", 1)), contains("did you mean `parity`?"));
    CHECK_THAT(refusal_of(since(june).argument("since", june)), contains("`since` is given twice"));
    CHECK_THAT(refusal_of(since(june).argument("parity", 1LL << 32U)), contains("is UInt32, and is given Int64"));
    CHECK_THAT(refusal_of(since(june).argument("parity", "4294967296")), contains("is UInt32, and is given String"));
    CHECK_THAT(refusal_of(since(1.5).argument("parity", 1)), contains("and is given Float64"));
    CHECK_THAT(refusal_of(dynamic::from("orders").argument("shop", 1)), contains("orders has no parameter `shop`"));
}

}  // namespace clauses
