#include <type_traits>

#include "dsl/warehouse.hpp"

using namespace schema;

namespace {

constexpr auto id = col<"id">;
constexpr auto shop = col<"shop">;
constexpr auto cents = col<"cents">;
constexpr auto order_ids = from<orders>.select(id);
constexpr auto user_ids = from<users>.final().select(id);

// A tree holds its values and nothing else.
static_assert(std::is_empty_v<decltype(order_ids.where(shop == lit<1>))>);
static_assert(std::is_trivially_copyable_v<decltype(order_ids.where(shop == 1))>);
static_assert(std::is_same_v<decltype(order_ids.where(shop == 1)), decltype(order_ids.where(shop == 2))>);

constexpr auto price_band = function{"price_band"}.returns<Int64>();
constexpr auto gifts = ddl<"CREATE VIEW gifts AS SELECT id, day AS given FROM orders WHERE note = 'gift'", orders>;
constexpr auto busy = sql<"SELECT user, count() AS n FROM orders GROUP BY user HAVING n > 5", orders>;

}  // namespace

TEST_CASE("Operators keep their precedence", "[queries]") {
    check_means(from<orders>.select(as<"a">((id + 1U) * 2U), as<"b">(cents - (cents - 3)), as<"c">(-(-cents)),
                                    as<"d">(id / (shop + lit<1>)), as<"e">(id % lit<4>), as<"f">(cents - lit<-1>)),
                "SELECT (id + 1) * 2 AS a, cents - (cents - 3) AS b, negate(negate(cents)) AS c, id / (shop + 1) AS d,"
                " id % 4 AS e, minus(cents, -1) AS f FROM orders");
    check_means(order_ids.where((shop == 1 || id < 5) && !(cents >= 200 && id != 31) && 2 <= id),
                "SELECT id FROM orders WHERE (shop = 1 OR id < 5) AND NOT (cents >= 200 AND id != 31) AND 2 <= id");
    check_means(order_ids.where(between(id, 3, lit<9>) && in(shop, 0, 2) && not_in(id, 5) && like(col<"note">, "%t%")),
                "SELECT id FROM orders WHERE id BETWEEN 3 AND 9 AND shop IN (0, 2) AND id != 5 AND note LIKE '%t%'");
    check_means(order_ids.where(tuple(shop, id) > std::pair{1, 30}),
                "SELECT id FROM orders WHERE (shop, id) > (1, 30)");
}

TEST_CASE("Functions have the engine's result types", "[queries]") {
    check_means(from<orders>.select(toYYYYMM(col<"day">), length(col<"tags">), as<"a">(if_(shop == lit<1>, id, null)),
                                    as<"b">(cast<Nullable<Int32>>(id)), as<"c">(fn<"toStartOfISOYear">(col<"day">)),
                                    as<"d">(col<"day"> + toIntervalDay(lit<2>)), as<"e">(lit<1.5>), as<"f">(lit<true>)),
                "SELECT toYYYYMM(day), length(tags), if(shop = 1, id, NULL) AS a, CAST(id AS Nullable(Int32)) AS b,"
                " toStartOfISOYear(day) AS c, day + INTERVAL 2 DAY AS d, 1.5 AS e, true AS f FROM orders");
    check_means(order_ids.where(arrayExists(lambda<"tag">(col<"tag"> == "c"), col<"tags">)),
                "SELECT id FROM orders WHERE has(tags, 'c')");
}

TEST_CASE("A function of one's own has the type that it declares", "[queries]") {
    warehouse().query("CREATE FUNCTION price_band AS c -> toInt64(intDiv(c, 100))");
    check_means(from<orders>.select(as<"band">(fn<price_band>(cents))),
                "SELECT intDiv(cents, 100) AS band FROM orders");
}

TEST_CASE("A SELECT list", "[queries]") {
    check_means(from<users>, "SELECT * FROM users");
    check_means(from<users>.group_by().order_by().settings(), "SELECT * FROM users");
    check_means(from<users>.select(every_column.except(col<"name">), as<"loud">(upper(col<"name">))),
                "SELECT id, shop, upper(name) AS loud FROM users");
    check_means(from<orders>.select(shop, col<"note">).distinct(), "SELECT DISTINCT shop, note FROM orders");
}

TEST_CASE("A filter names the column, and ORDER BY the alias that hides it", "[queries]") {
    check_means(
        from<orders>.select(as<"id">(cents * -1), as<"cents">(id)).where(id < 5).order_by(id),
        "SELECT c * -1 AS id, i AS cents FROM (SELECT id AS i, cents AS c FROM orders WHERE id < 5) ORDER BY 1");
    check_means(from<orders>.select(as<"cents">(sum(cents)), as<"most">(max(cents))).where(cents > 100),
                "SELECT sum(c) AS cents, max(c) AS most FROM (SELECT cents AS c FROM orders WHERE cents > 100)");
}

TEST_CASE("FINAL, PREWHERE and SETTINGS", "[queries]") {
    check_means(from<users>.final(), "SELECT * FROM users FINAL");
    check_means(from<users>.settings(setting<"final", 1>), "SELECT * FROM users FINAL");
    check_means(from<users>.final().prewhere(like(col<"name">, "old%")).where(shop == 0).where(id < 8),
                "SELECT * FROM users FINAL PREWHERE name LIKE 'old%' WHERE shop = 0 AND id < 8");
    check_means(from<dm_daily>.where(col<"day"> == lit<"2026-06-01">),
                "SELECT EventDate AS day, lower(EventType) AS event_type, count() AS events FROM ods.event_rep FINAL"
                " WHERE day = '2026-06-01' GROUP BY ALL");
}

TEST_CASE("Aggregates", "[queries]") {
    check_means(from<orders>
                    .select(shop, as<"n">(count()), as<"gifts">(countIf(col<"note"> == "gift")),
                            as<"refunds">(sumIf(cents, cents < 0)), as<"mean">(avgIf(cents, id > 3)),
                            as<"last">(argMaxIf(col<"note">, col<"day">, id < 30)), as<"users">(uniqExact(col<"user">)),
                            as<"median">(fn<"quantileExact", 0.5>(cents)))
                    .group_by(shop)
                    .having(col<"n"> < 14),
                "SELECT shop, count() AS n, countIf(note = 'gift') AS gifts, sumIf(cents, cents < 0) AS refunds,"
                " avgIf(cents, id > 3) AS mean, argMaxIf(note, day, id < 30) AS last, uniqExact(user) AS users,"
                " quantileExact(0.5)(cents) AS median FROM orders GROUP BY shop HAVING n < 14");

    constexpr auto totals = from<orders>.select(shop, col<"note">, as<"n">(count())).group_by(shop, col<"note">);
    const std::string reference = "SELECT shop, note, count() AS n FROM orders GROUP BY shop, note ";
    check_means(totals.with_rollup(), reference + "WITH ROLLUP");
    check_means(totals.with_cube(), reference + "WITH CUBE");
    check_means(totals.with_totals(), reference + "WITH TOTALS");
}

TEST_CASE("A key that is a run-time value is the same in the SELECT list and in GROUP BY", "[queries]") {
    check_means(from<orders>.select(as<"band">(intDiv(id, 10U)), as<"n">(count())).group_by(col<"band">),
                "SELECT intDiv(id, 10) AS band, count() AS n FROM orders GROUP BY band");
}

TEST_CASE("ORDER BY, LIMIT BY, LIMIT and OFFSET", "[queries]") {
    check_means(order_ids.order_by(nulls_first(desc(nullIf(shop, lit<1>))), id).limit(20).offset(lit<3>),
                "SELECT id FROM orders ORDER BY nullIf(shop, 1) DESC NULLS FIRST, id LIMIT 20 OFFSET 3");
    check_means(order_ids.order_by(desc(id)).limit_by(2, shop).limit(5),
                "SELECT id FROM orders ORDER BY id DESC LIMIT 2 BY shop LIMIT 5");
    check_means(order_ids.order_by(id).offset(37), "SELECT id FROM orders ORDER BY id OFFSET 37");
}

TEST_CASE("Clauses join one SELECT in any order, and a subquery starts another", "[queries]") {
    check_means(from<orders>.limit(4).order_by(id).where(shop == 1).select(id),
                "SELECT id FROM orders WHERE shop = 1 ORDER BY id LIMIT 4");
    check_means(subquery(from<orders>.order_by(id).limit(4)).where(shop == 1).select(id), "SELECT toUInt64(1) AS id");
    check_means(from<order_ids, "o">.where(col<"o.id"> < 2), "SELECT id FROM orders WHERE id < 2");
}

TEST_CASE("Joins", "[queries]") {
    constexpr auto left = from<orders, "o">;
    constexpr auto right = from<users, "u">.final();
    constexpr auto matching = col<"user"> == col<"u.id">;
    const auto check_join = [](const auto& joined, const std::string& kind) {
        check_means(joined.select(cents, col<"name">),
                    "SELECT cents, name FROM orders AS o " + kind + " JOIN users AS u FINAL ON user = u.id");
    };
    check_join(left.join(right, matching), "INNER");
    check_join(left.left_join(right, matching), "LEFT");
    check_join(left.right_join(right, matching), "RIGHT");
    check_join(left.full_join(right, matching), "FULL");
    check_join(left.left_join<matches::any>(right, matching).global(), "GLOBAL LEFT ANY");
    check_join(left.join<matches::semi>(right, matching), "LEFT SEMI");
    check_join(left.right_join<matches::anti>(right, matching), "RIGHT ANTI");

    check_means(left.left_join(right, matching).select(cents, col<"name">).settings(setting<"join_use_nulls", 1>),
                "SELECT cents, name FROM orders LEFT JOIN users AS u FINAL ON user = u.id SETTINGS join_use_nulls = 1");
    check_means(left.join(right, matching), "SELECT * FROM orders AS o JOIN users AS u FINAL ON user = u.id");
    check_means(from<orders>.join(from<users>, using_(id, shop)), "SELECT * FROM orders JOIN users USING (id, shop)");
    check_means(from<users>.cross_join(subquery<"top">(from<orders>.select(as<"most">(max(cents))))).final(),
                "SELECT *, (SELECT max(cents) FROM orders)::Int64 AS most FROM users FINAL");
    check_means(left.join<matches::asof>(right, col<"o.shop"> == col<"u.shop"> && col<"o.id"> >= col<"u.id">)
                    .select(cents, col<"name">),
                "SELECT cents, name FROM orders AS o ASOF JOIN users AS u FINAL ON o.shop = u.shop AND o.id >= u.id");
}

TEST_CASE("The right side of a join keeps its name when it has clauses of its own", "[queries]") {
    check_means(from<orders>
                    .left_join(from<users, "u">.final().where(shop == 1), col<"user"> == col<"u.id">)
                    .join(from<users>.final().where(id > 3), col<"orders.id"> == col<"users.id">)
                    .select(cents, as<"buyer">(col<"u.name">), as<"other">(col<"users.name">)),
                "SELECT cents, u.name AS buyer, v.name AS other FROM orders"
                " LEFT JOIN users AS u FINAL ON user = u.id AND u.shop = 1"
                " JOIN users AS v FINAL ON orders.id = v.id WHERE v.id > 3");
}

TEST_CASE("A table joins itself without aliases", "[queries]") {
    const std::string reference = "SELECT a.id AS id, a.name AS name FROM users AS a JOIN users AS b USING (id)";
    check_means(from<users>.join(from<users>, using_(id)).select(id, col<"name">), reference);
    check_means(from<users>.join(from<users>.where(id > 3), using_(id)).select(id, col<"name">),
                reference + " WHERE id > 3");
}

TEST_CASE("ARRAY JOIN", "[queries]") {
    check_means(from<orders>.array_join(col<"tags">).select(id, col<"tags">).where(col<"tags"> != "a"),
                "SELECT id, tags FROM orders ARRAY JOIN tags WHERE tags != 'a'");
    check_means(from<orders>.left_array_join(as<"tag">(col<"tags">)).select(id, col<"tags">, col<"tag">),
                "SELECT id, tags, tag FROM orders LEFT ARRAY JOIN tags AS tag");
}

TEST_CASE("Set operations", "[queries]") {
    const std::string first = "SELECT id FROM orders ";
    const std::string second = " SELECT id FROM users FINAL";
    check_means(union_all(order_ids, user_ids, order_ids), first + "UNION ALL" + second + " UNION ALL " + first);
    check_means(union_distinct(order_ids, user_ids), first + "UNION DISTINCT" + second);
    check_means(except(order_ids, user_ids), first + "EXCEPT" + second);
    check_means(intersect(union_all(order_ids.where(id < 4), order_ids.where(id > 7)), user_ids),
                "SELECT arrayJoin([2, 3, 8, 9])::UInt64 AS id");
    check_means(subquery(union_all(from<users>.select(as<"id">(shop)).limit(0), order_ids)).order_by(id).limit(3),
                "SELECT id FROM orders ORDER BY id LIMIT 3");
}

TEST_CASE("Subqueries in expressions, and CTEs", "[queries]") {
    check_means(order_ids.where(in(col<"user">, user_ids.where(shop == 1)) && not_in(id, user_ids)),
                "SELECT id FROM orders WHERE user IN (3, 5) AND id NOT BETWEEN 2 AND 9");
    check_means(order_ids.where(global_in(tuple(id, shop), from<users>.select(id, shop)) && exists(user_ids)),
                "SELECT id FROM orders WHERE (id, shop) IN (SELECT id, shop FROM users)");
    check_means(order_ids.where(cents > from<orders>.select(avg(cents))), "SELECT id FROM orders WHERE id >= 20");

    const auto large = cte<"large">(from<orders>.select(id, shop).where(cents > 250));
    check_means(large.where(in(col<"large.id"> + 1, large.select(id))),
                "WITH large AS (SELECT id, shop FROM orders WHERE cents > 250)"
                " SELECT * FROM large WHERE id + 1 IN (SELECT id FROM large)");
}

TEST_CASE("Windows", "[queries]") {
    check_means(
        from<orders>
            .select(id, as<"place">(over(row_number()).partition_by(shop).order_by(desc(cents))),
                    as<"recent">(over(sum(greatest(cents, 1))).order_by(id).frame<"ROWS BETWEEN 2 PRECEDING AND CURRENT ROW">()),
                    as<"of">(over(count())))
            .qualify(col<"place"> <= 2),
        "SELECT id, row_number() OVER (PARTITION BY shop ORDER BY cents DESC) AS place,"
        " sum(greatest(cents, 1)) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS recent, count() OVER () AS of"
        " FROM orders QUALIFY (place <= 2)");
}

TEST_CASE("Raw SQL takes arguments, and is one operand", "[queries]") {
    check_means(from<orders>
                    .select(as<"n">(raw<"{} * 2 + {}", UInt64>(id + 1U, shop) * lit<3>),
                            as<"s">(raw<"concat('{} -- (', {})", String>(col<"note">)))
                    .where(raw<"{} = 1 OR {} = {}", UInt8>(shop, shop, 2) && id < 9),
                "SELECT ((id + 1) * 2 + shop) * 3 AS n, concat('{} -- (', note) AS s FROM orders WHERE shop > 0 AND id < 9");
}

TEST_CASE("SQL that the compiler parsed is a source like any other", "[queries]") {
    warehouse().query(to_ddl<gifts>());
    check_means(from<gifts>.where(col<"given"> > lit<"2026-06-20">),
                "SELECT id, day AS given FROM orders WHERE note = 'gift' AND day > '2026-06-20'");
    check_means(from<busy>.where(col<"user"> > 1), "SELECT arrayJoin([2, 3, 4])::UInt64 AS user, 6::UInt64 AS n");
    check_means(from<users>.final().join(subquery<"b">(busy), id == col<"user">).select(col<"name">),
                "SELECT arrayJoin(['new0', 'new1', 'new2']) AS name");
    check_means(sql<"SELECT max(events) AS most FROM dm.daily", dm_daily>, "SELECT max(events) AS most FROM dm.daily");
}
