// What rewrites gain on the engine, and what they cost. usage: bench_rewrite CHART.svg [PYTHON_WITH_SQLGLOT]
#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>

#include "../target.hpp"
#include "../workload.hpp"
#include "chart.hpp"

namespace {

const std::filesystem::path source_dir = PUSHDOWN_SOURCE_DIR;
const std::filesystem::path events_file = source_dir / "bench/rewrite/events.sql";

void at_least(bench::targets& figures, std::string_view what, double figure, double target) {
    fmt::print("{}: {:.3g} {}\n", what, figure, figures.at_least(figure, target));
}

void measure_events(bench::workload& events, const std::string& chart, bench::targets& figures) {
    const std::string in_prewhere = " SETTINGS optimize_move_to_prewhere_if_final = 1";
    bench::geometric_mean fewer_bytes;
    bench::geometric_mean fewer_bytes_than_tuned;
    bench::geometric_mean faster;
    bench::geometric_mean faster_than_tuned;
    bench::geometric_mean faster_in_prewhere;
    double worst_hold = 0;
    double slowest = HUGE_VAL;
    std::vector<bench::bar_group> bars;
    fmt::print("| Case | As written | Tuned engine | Rewritten |\n|---|--:|--:|--:|\n");
    for (const auto& [name, sql] : events.cases) {
        const auto costs = bench::costs_of(events.server, {sql, sql + bench::best_settings, events.rewritten(sql),
                                                           events.rewritten(sql + in_prewhere)});
        fmt::print("| {} |", name);
        for (int i = 0; i < 3; ++i) fmt::print(" {:.0f} MB, {:.0f} ms |", costs[i].bytes / 1e6, costs[i].seconds * 1e3);
        fmt::print("\n");
        std::fflush(stdout);
        bars.push_back({name, {costs[0].seconds * 1e3, costs[1].seconds * 1e3, costs[2].seconds * 1e3}});
        slowest = std::min(slowest, costs[1].seconds / costs[2].seconds);
        if (name.starts_with("hold-")) {
            worst_hold = std::max(worst_hold, costs[2].bytes / costs[0].bytes);
            continue;
        }
        fewer_bytes.add(costs[0].bytes / costs[2].bytes);
        fewer_bytes_than_tuned.add(costs[1].bytes / costs[2].bytes);
        faster.add(costs[0].seconds / costs[2].seconds);
        faster_than_tuned.add(costs[1].seconds / costs[2].seconds);
        faster_in_prewhere.add(costs[0].seconds / costs[3].seconds);
    }
    at_least(figures, "gain- cases, times fewer bytes than as written", fewer_bytes.value(), 17);
    at_least(figures, "times fewer bytes than the tuned engine", fewer_bytes_than_tuned.value(), 1);
    at_least(figures, "times faster than as written", faster.value(), 6);
    at_least(figures, "times faster than the tuned engine", faster_than_tuned.value(), 3);
    at_least(figures, "times faster with optimize_move_to_prewhere_if_final = 1", faster_in_prewhere.value(), 6);
    at_least(figures, "the slowest case, times the speed of the tuned engine", slowest, 0.9);
    fmt::print("the worst hold- case, times the bytes: {:.3g} {}\n", worst_hold, figures.at_most(worst_hold, 1.1));
    bench::write_chart(chart, bars);
    fmt::print("chart: {}\n", chart);
}

double seconds_a_rewrite(const bench::workload& events) {
    constexpr int rounds = 300;
    double best = 1;
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        for (const auto& query : events.cases) events.rewritten(query.sql);
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best / static_cast<double>(events.cases.size());
}

/// The same for sqlglot, which also gets the views ready parsed.
double seconds_in_sqlglot(const bench::workload& events, const std::string& python) {
    nlohmann::json given;
    for (const auto& column : events.schema.at("ods.event_rep").columns())
        given["schema"]["ods"]["event_rep"][column.name] = *column.type;
    for (const auto& statement : pushdown::embedded::statements(bench::read_file(events_file)))
        if (statement.sql.starts_with("CREATE VIEW")) given["views"].push_back(statement.sql);
    for (const auto& query : events.cases) given["queries"].push_back(query.sql);
    setenv("GIVEN", given.dump().c_str(), 1);
    setenv("PYTHON", python.c_str(), 1);
    constexpr const char* command = R"sh("$PYTHON" -m timeit -u sec -n 3 -r 7 \
        -s 'import json, os; from sqlglot import exp, parse_one; g = json.loads(os.environ["GIVEN"])' \
        -s 'from sqlglot.optimizer import qualify, pushdown_predicates as p; d = "clickhouse"' \
        -s 'views = {exp.table_name(v.this): v.expression for v in (parse_one(v, d) for v in g["views"])}' \
        'for q in g["queries"]: p.pushdown_predicates(qualify.qualify(exp.expand(parse_one(q, d), views, d), d, schema=g["schema"]), d).sql(d)')sh";
    const std::unique_ptr<FILE, int (*)(FILE*)> output{popen(command, "r"), pclose};
    double seconds = 0;
    if (!output || std::fscanf(output.get(), "%*[^:]: %lf", &seconds) != 1)
        throw std::runtime_error{"sqlglot did not run"};
    while (std::fgetc(output.get()) != EOF) {
    }
    return seconds / static_cast<double>(events.cases.size());
}

}  // namespace

int main(int count, char** arguments) {
    bench::targets figures;
    fmt::print(stderr, "filling 3.24 million rows\n");
    bench::workload events{events_file};
    const double ours = seconds_a_rewrite(events);
    fmt::print("text to text: {:.0f} microseconds a query\n", ours * 1e6);
    if (count > 2) at_least(figures, "times faster than sqlglot", seconds_in_sqlglot(events, arguments[2]) / ours, 150);
    measure_events(events, count > 1 ? arguments[1] : "rewrite.svg", figures);
    return figures.exit_status();
}
