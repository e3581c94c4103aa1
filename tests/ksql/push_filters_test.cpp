#include "pushdown/ksql/push_filters.hpp"

#include "harness/property.hpp"
#include "ksql/fixtures.hpp"

namespace ksql_tests {
namespace {

const std::string rekeyed = "CREATE STREAM mid AS SELECT buyer who, id, item, id + 1 n FROM orders PARTITION BY buyer;";

std::string pushed(const std::string& sql, const std::vector<std::string_view>& outputs = {"OUT"}) {
    return push_filters(ksql::pipeline{shop + sql}, outputs)
        .statements()
        .substr(ksql::pipeline{shop}.statements().size());
}

bool moves(const std::string& sql, const std::vector<std::string_view>& outputs = {"OUT"}) {
    return !ksql::pipeline{shop + sql}.statements().ends_with(pushed(sql, outputs));
}

}  // namespace

TEST_CASE("a filter moves ahead of a repartition that nobody else reads") {
    const std::string reader = "CREATE STREAM out AS SELECT * FROM mid WHERE who > 1 AND n > 2;";
    CHECK(pushed(rekeyed + reader) ==
          "CREATE STREAM MID AS SELECT BUYER AS WHO, ID, ITEM, ID + 1 AS N FROM ORDERS WHERE BUYER > 1 PARTITION BY "
          "BUYER "
          "EMIT CHANGES;\nCREATE STREAM OUT AS SELECT * FROM MID WHERE N > 2 EMIT CHANGES;\n");
    CHECK_FALSE(moves(rekeyed + reader, {"OUT", "MID"}));
    CHECK_FALSE(moves(rekeyed + reader + "CREATE STREAM other AS SELECT * FROM mid;"));
    CHECK_FALSE(moves(rekeyed + "CREATE STREAM out AS SELECT who, ROWOFFSET o FROM mid WHERE who > 1;"));
    CHECK_FALSE(
        moves("CREATE STREAM mid WITH (FORMAT='DELIMITED') AS SELECT * FROM orders PARTITION BY buyer;"
              "CREATE STREAM out AS SELECT * FROM mid WHERE item IS NULL;"));
}

TEST_CASE("a filter moves ahead of a join on a side that is never padded") {
    CHECK(pushed("CREATE STREAM out AS SELECT buyer, age FROM orders o LEFT JOIN buyers b ON buyer = b.id "
                 "WHERE price > 9 AND age > 17") ==
          "CREATE STREAM OUT_O_FILTERED AS SELECT * FROM ORDERS WHERE PRICE > 9 EMIT CHANGES;\n"
          "CREATE STREAM OUT AS SELECT O.BUYER, B.AGE FROM OUT_O_FILTERED O LEFT JOIN BUYERS B ON O.BUYER = B.ID "
          "WHERE B.AGE > 17 EMIT CHANGES;\n");
    const std::string left_join = "CREATE STREAM out AS SELECT * FROM orders o LEFT JOIN parcels p WITHIN 1 DAY ";
    CHECK(moves(left_join + "ON o.id = p.id WHERE buyer = 1"));
    CHECK_FALSE(moves(left_join + "ON o.id = p.id WHERE weight IS NULL"));
    CHECK_FALSE(moves(left_join + "GRACE PERIOD 1 DAY ON o.id = p.id WHERE buyer = 1"));
}

TEST_CASE("moving filters leaves the output's records as they were") {
    int changed = 0;
    harness::check_property([&] {
        const auto condition = rc::gen::element<std::string>("who > 1", "who IS NULL", "NOT (m.id = 2)", "4 / who > 1",
                                                             "n > 2", "p.id <> 1", "p.id IS NULL", "who = p.id");
        const std::string join = *rc::gen::element<std::string>(
            "JOIN buyers p", "LEFT JOIN buyers p", "JOIN parcels p WITHIN 3 MILLISECONDS",
            "LEFT JOIN parcels p WITHIN 3 MILLISECONDS", "RIGHT JOIN parcels p WITHIN 3 MILLISECONDS",
            "FULL JOIN parcels p WITHIN 3 MILLISECONDS",
            "LEFT JOIN parcels p WITHIN 1 MILLISECOND GRACE PERIOD 1 MILLISECOND");
        const ksql::pipeline original{shop + rekeyed + "CREATE STREAM out AS SELECT * FROM mid m " + join +
                                      " ON m.id = p.id WHERE " + *condition + " AND " + *condition};
        const auto small = [] {
            const int number = *rc::gen::resize(100, rc::gen::inRange(-1, 4));
            return number < 0 ? json{} : json(number);
        };
        std::vector<ksql::record> inputs(30);
        for (int time = 0; time < std::ssize(inputs); ++time)
            inputs[time] = {*rc::gen::element<std::string>("orders", "parcels", "buyers"), small(),
                            small().is_null() ? json{} : json{{"buyer", small()}}, time};
        const ksql::pipeline moved = push_filters(original, {"OUT"});
        changed += static_cast<int>(moved.statements() != original.statements());
        RC_ASSERT(json(run(moved, inputs)).dump() == json(run(original, inputs)).dump());
    });
    CHECK(changed > 30);
}

}  // namespace ksql_tests
