// Uses both ways in at run time, against pushdown::compiled.
#include <iostream>
#include <pushdown/catalog.hpp>
#include <pushdown/pushdown.hpp>
#include <pushdown/report/explanation.hpp>

using namespace pushdown;

constexpr auto events = ddl<"CREATE TABLE events (day Date, id UInt64) ENGINE = MergeTree ORDER BY day">;

int main(int argc, char** /*argv*/) {
    const auto typed = rewrite(from<events>.where(col<"day"> == lit<"2026-06-01">));
    if (!verdicts::uses_key_prefix(typed, argc) || explain(typed).reads.empty() || !trace(typed).empty()) return 1;

    const auto schema = catalog::from_text(to_ddl<events>());
    std::cout << to_sql(rewrite(schema.parse("SELECT id FROM events WHERE dateDiff('day', day, toDate(20000)) < 3")));
}
