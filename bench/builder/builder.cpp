// What binding a static query costs beside fmt::format, and how memory grows while ten million rows stream.

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <string>
#include <string_view>

#include "../target.hpp"
#include "pushdown/embedded/fetch.hpp"
#include "pushdown/pushdown.hpp"

using namespace pushdown;

namespace {

constexpr auto orders = ddl<R"(CREATE TABLE orders (day Date, id UInt64, shop UInt32, status String, total Float64)
                               ENGINE = ReplacingMergeTree PARTITION BY day ORDER BY (shop, id))">;
constexpr auto current = view<"current">(from<orders>.final());

struct values {
    std::chrono::year_month_day day = std::chrono::year{2026} / 6 / 1;
    std::uint32_t shop = 42'150'607;
    std::string_view status = "refunded";
    double total = 19.99;
    unsigned limit = 100;
};

/// Makes the compiler assume that the object is read and changed.
void escape(auto& object) { asm volatile("" : : "g"(&object) : "memory"); }

statement bound(const values& v) {
    return to_statement(rewrite(from<current>
                                    .where(col<"day"> == v.day && col<"shop"> == v.shop && col<"status"> == v.status &&
                                           col<"total"> > v.total)
                                    .limit(v.limit)));
}

std::string values_alone(const values& v) {
    return fmt::format("{}-{:02}-{:02} {} {} {} {}", static_cast<int>(v.day.year()),
                       static_cast<unsigned>(v.day.month()), static_cast<unsigned>(v.day.day()), v.shop, v.status,
                       v.total, v.limit);
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double nanoseconds_for(const auto& make) {
    constexpr int calls = 200'000;
    values given;
    const double start = cpu_seconds();
    for (int i = 0; i < calls; ++i) {
        escape(given);
        auto made = make(given);
        escape(made);
    }
    return (cpu_seconds() - start) / calls * 1e9;
}

void measure_binding(bench::targets& target) {
    double ours = 1e9;
    double baseline = 1e9;
    for (int round = 0; round < 15; ++round) {
        ours = std::min(ours, nanoseconds_for(bound));
        baseline = std::min(baseline, nanoseconds_for(values_alone));
    }
    fmt::print("fmt::format of five values: {:.0f} ns\n", baseline);
    fmt::print("building and binding the query: {:.0f} ns, {:.2f} x {}\n", ours, ours / baseline,
               target.at_most(ours / baseline, 2));
}

double resident_megabytes() {
    double pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages >> pages;  // the second figure
    return pages * static_cast<double>(::sysconf(_SC_PAGESIZE)) / 1e6;
}

void measure_streaming(bench::targets& target) {
    using line = typed_row<result_field<"id", std::uint64_t>, result_field<"url", std::string>>;
    constexpr std::uint64_t total = 10'000'000;
    embedded::engine db;
    statement sent{"SELECT number AS id, concat('/products/page/', toString(number)) AS url FROM numbers({n:UInt64})"};
    set_parameter(sent, "n", total);

    double early = 0;
    double peak = 0;
    std::uint64_t bytes = 0;
    for (const auto& [id, url] : embedded::fetch<line>(db, sent)) {
        bytes += sizeof id + url.size();
        if (id % 50'000 == 0) peak = std::max(peak, resident_megabytes());
        if (id == total / 10) early = peak;
    }
    fmt::print(
        "peak memory: {:.0f} MB over the first million rows, {:.0f} MB over ten million ({} MB of data), "
        "{:.2f} x {}\n",
        early, peak, bytes / 1'000'000, peak / early, target.at_most(peak / early, 1.25));
}

}  // namespace

int main() {
    bench::targets target;
    measure_binding(target);
    measure_streaming(target);
    return target.exit_status();
}
