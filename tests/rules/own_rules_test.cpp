#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "pushdown/rules/rule.hpp"
#include "rules/answers.hpp"

namespace own_rules {

using namespace pushdown;

constexpr const char* script = R"(
CREATE TABLE parcel (id UInt32, code UInt32, label String) ENGINE = MergeTree ORDER BY tuple();
CREATE TABLE scan (id UInt32, code UInt32, body String) ENGINE = MergeTree ORDER BY id SETTINGS index_granularity = 16;
CREATE VIEW scan_v AS SELECT id + 5 AS shifted, if(id = 7, 1, 0) AS is_seventh, code, body FROM scan;
INSERT INTO parcel SELECT number, number * 7, 'a' FROM numbers(50);
INSERT INTO scan SELECT number, number * 7, 'b' FROM numbers(5000);
)";

/// A code is seven times its id.
constexpr void imply(filter& at, std::string_view source, std::string_view column, std::int64_t shift) {
    const term test = at.condition();
    if (at.is_over(source) && test.is_call("equals") && test[0].name() == "code" && test[1].integer())
        at.add(at.call("equals", *at.column(column), at.literal(*test[1].integer() / 7 + shift)));
}

constexpr rule over_parcel{"over_parcel", [](filter& at) { imply(at, "parcel", "id", 0); }};
constexpr rule over_view{"over_view", [](filter& at) { imply(at, "scan_v", "shifted", 5); }};
constexpr rule in_join{"in_join", [](filter& at) {
                           const term test = at.condition();
                           if (test.is_call("isSeven")) at.replace(at.call("equals", test[0], at.literal(7)));
                       }};
constexpr rule pins{"pins", [](filter& at) { at.pin(); }};
constexpr rule endless{
    "endless", [](filter& at) {
        at.add(at.call("greater", at.condition()[0], at.literal(at.condition()[1].integer().value_or(0) - 1)));
    }};

}  // namespace own_rules

TEST_CASE("the library's rules go on from what a user's rule derives") {
    using namespace own_rules;
    conformance::twin both{script};
    const std::string sql = "SELECT body FROM scan_v WHERE code = 49";
    const query better = rewrite(both.schema.parse(sql), profile{}.with(over_view).with(over_parcel));
    CHECK(trace(better).at(0).rule == "over_view");
    CHECK(rules::fired(better, "add_preimage"));
    CHECK_FALSE(rules::fired(better, "over_parcel"));
    CHECK(rules::answer_to(both.server, rules::sql_of(better)) == rules::answer_to(both.server, sql));
    CHECK(both.server.query(rules::sql_of(better)).rows_read() * 20 < both.server.query(sql).rows_read());

    const query joined =
        rewrite(both.schema.parse("SELECT body FROM parcel AS p JOIN scan AS s ON p.id = s.id WHERE isSeven(p.id)"),
                profile{}.with(in_join));
    CHECK(rules::fired(joined, "copy_across_join"));
    CHECK_THAT(rules::sql_of(joined), harness::contains("WHERE id = 7") && harness::contains("isSeven(p.id)"));
}

TEST_CASE("a user's rule can hold a condition back, and cannot go on for ever") {
    using namespace own_rules;
    const auto schema = catalog::from_text(script);
    const query written = schema.parse("SELECT body FROM scan_v WHERE is_seventh = 1");
    CHECK(rules::fired(rewrite(written), "choose_branch"));
    CHECK(trace(rewrite(written, profile{}.with(pins))).empty());
    CHECK(rules::fired(rewrite(written, profile{}.with(endless)), "choose_branch"));
    CHECK_THROWS_WITH(push_down(written, profile{}.with(endless)), harness::contains("`endless` keeps adding"));
}
