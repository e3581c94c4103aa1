#include <chrono>
#include <cstdio>
#include <pushdown/pushdown.hpp>

using namespace pushdown;

constexpr auto events = table<"ods.events">(column<"EventDate", Date>, column<"UserID", UInt64>, column<"URL", String>)
                            .engine(replacing_merge_tree())
                            .partition_by(col<"EventDate">)
                            .order_by(col<"UserID">, col<"EventDate">);

// Add `.limit(1000)` after `.final()`: the view then stops the filter, and the build fails.
constexpr auto visits = view<"dds.visits">(from<events>.final().select(as<"day">(col<"EventDate">), col<"URL">));

int main() {
    const auto query = from<visits>.where(col<"day"> == std::chrono::year{2026} / 6 / 1);
    static_assert(prunes_partitions<decltype(query)>());
    std::puts(to_statement(query).sql.c_str());
}
