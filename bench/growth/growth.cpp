// Whether ten times the input takes at most twenty times the time and memory, or is refused quickly by name of a limit.
// usage: bench_growth [SHAPE]
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "pushdown/catalog.hpp"
#include "pushdown/report/explain.hpp"

namespace {

using pushdown::catalog;

std::string repeated(int count, const auto& piece) {
    std::string all;
    for (int i = 0; i < count; ++i) all += piece(i);
    return all;
}

std::string table_called(const std::string& name) {
    return "CREATE TABLE " + name +
           " (id UInt64, day Date, s String, p String) ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(day) "
           "ORDER BY (day, id);";
}

void rewrite_both_ways(const std::string& schema, const std::string& sql) {
    const pushdown::query written = catalog::from_text(schema).parse(sql);
    to_sql(rewrite(written));
    to_sql(rewrite(written, pushdown::profile{}.inline_views()));
}

constexpr const char* by_key_and_value = " WHERE addDays(day, 1) > '2026-01-01' AND s = 'a'";

void union_of_one_table(int reads) {
    const auto branch = [](int i) { return fmt::format(" UNION ALL SELECT * FROM t FINAL WHERE id % 9999 = {}", i); };
    rewrite_both_ways(table_called("t") + "CREATE VIEW v AS SELECT * FROM t FINAL" + repeated(reads, branch),
                      std::string{"SELECT * FROM v"} + by_key_and_value);
}

void union_of_tables(int reads) {
    const auto table = [](int i) { return table_called(fmt::format("t{}", i)); };
    const auto branch = [](int i) { return fmt::format(" UNION ALL SELECT * FROM t{} FINAL", i); };
    rewrite_both_ways(repeated(reads, table) + "CREATE VIEW v AS SELECT * FROM t0 FINAL" + repeated(reads, branch),
                      std::string{"SELECT * FROM v"} + by_key_and_value);
}

void diamond_of_views(int views) {
    const auto view = [](int i) {
        return fmt::format("CREATE VIEW v{0} AS SELECT * FROM v{1} UNION ALL SELECT * FROM v{1};", i + 1, i);
    };
    rewrite_both_ways(table_called("t") + "CREATE VIEW v0 AS SELECT * FROM t FINAL;" + repeated(views, view),
                      fmt::format("SELECT * FROM v{}{}", views, by_key_and_value));
}

void conjuncts(int count) {
    const auto conjunct = [](int i) { return fmt::format(" AND id > {}", i); };
    const auto schema = catalog::from_text(table_called("t") + "CREATE VIEW v AS SELECT * FROM t");
    const auto query = schema.parse("SELECT * FROM v WHERE id + 1 > 0" + repeated(count, conjunct));
    to_text(explain(query));
    to_sql(rewrite(query));
}

void columns_under_a_view(int pairs) {
    const auto pair = [](int i) {
        return fmt::format("ALTER TABLE t ADD COLUMN c{} UInt8; CREATE OR REPLACE VIEW v AS SELECT * FROM t;", i);
    };
    catalog::from_text(table_called("t") + repeated(pairs, pair)).at("v").columns();
}

void doubling_aliases(int columns) {
    const auto column = [](int i) { return fmt::format(", a{0} UInt64 ALIAS a{1} + a{1}", i + 1, i); };
    rewrite_both_ways("CREATE TABLE t (a0 UInt64" + repeated(columns, column) + ") ENGINE = MergeTree ORDER BY a0",
                      fmt::format("SELECT a0 FROM t WHERE a{} = 1", columns));
}

void unresolved_views(int views) {
    const auto view = [](int i) { return fmt::format("CREATE VIEW v{0} AS SELECT * FROM missing{0};\n", i); };
    for (const auto& info : catalog::from_text(repeated(views, view)).relations()) info.problem();
}

struct shape {
    std::string_view name;
    void (*run)(int size);
    int small;
};

constexpr shape shapes[] = {
    {"union-of-one-table", union_of_one_table, 250},     {"union-of-tables", union_of_tables, 250},
    {"diamond-of-views", diamond_of_views, 12},          {"conjuncts", conjuncts, 2000},
    {"columns-under-a-view", columns_under_a_view, 500}, {"doubling-aliases", doubling_aliases, 19},
    {"unresolved-views", unresolved_views, 1000}};

enum class outcome { done, refused, failed };

struct cost {
    outcome how = outcome::failed;
    double seconds = 0;
    double megabytes = 0;
};

/// In a process of its own, under a cap on memory and time.
cost cost_of(const shape& measured, int size) {
    std::fflush(stdout);
    if (fork() == 0) {
        const rlimit memory{1U << 30U, 1U << 30U};
        const rlimit seconds{60, 60};
        setrlimit(RLIMIT_AS, &memory);
        setrlimit(RLIMIT_CPU, &seconds);
        try {
            measured.run(size);
            _exit(static_cast<int>(outcome::done));
        } catch (const pushdown::error& refusal) {
            fmt::print(stderr, "  at {}: {}\n", size, refusal.cause().substr(0, 150));
            _exit(static_cast<int>(refusal.cause().find("more than") == std::string::npos ? outcome::failed
                                                                                          : outcome::refused));
        }
    }
    int status = 0;
    rusage used{};
    wait3(&status, 0, &used);
    const auto seconds_in = [](timeval time) {
        return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6;
    };
    return {WIFEXITED(status) ? static_cast<outcome>(WEXITSTATUS(status)) : outcome::failed,
            seconds_in(used.ru_utime) + seconds_in(used.ru_stime), static_cast<double>(used.ru_maxrss) / 1024};
}

cost least_cost_of(const shape& measured, int size) {
    const cost first = cost_of(measured, size);
    if (first.how != outcome::done) return first;
    return std::ranges::min({first, cost_of(measured, size), cost_of(measured, size)}, {}, &cost::seconds);
}

}  // namespace

int main(int count, char** arguments) {
    constexpr double most_growth = 20;
    bool all_met = true;
    fmt::print("| Shape | Size | Cost | At ten times the size |\n|---|--:|--:|--:|\n");
    for (const shape& measured : shapes) {
        if (count > 1 && measured.name != arguments[1]) continue;
        const cost small = least_cost_of(measured, measured.small);
        const cost large = least_cost_of(measured, measured.small * 10);
        const double slower = large.seconds / small.seconds;
        const double larger = large.megabytes / small.megabytes;
        const bool met = small.how == outcome::done && large.how != outcome::failed && slower <= most_growth &&
                         larger <= most_growth;
        fmt::print("| {} | {} | {:.0f} ms, {:.0f} MB | {}{:.1f} times the time, {:.1f} times the memory{} |\n",
                   measured.name, measured.small, small.seconds * 1e3, small.megabytes,
                   large.how == outcome::refused ? "refused in " : "", slower, larger, met ? "" : ": MISSED");
        all_met = all_met && met;
    }
    return all_met ? 0 : 1;
}
