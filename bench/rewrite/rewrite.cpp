// What rewrites gain on the engine, and what they cost. usage: bench_rewrite CHART.svg [PYTHON_WITH_SQLGLOT]
#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

#include "chart.hpp"
#include "measure.hpp"

namespace {

const std::filesystem::path source_dir = PUSHDOWN_SOURCE_DIR;
const std::filesystem::path events_file = source_dir / "bench/rewrite/events.sql";

/// Prints each figure beside its target, and remembers a miss.
class targets {
public:
    void at_least(std::string_view what, double figure, double target) { note(what, figure, target, figure >= target); }
    void at_most(std::string_view what, double figure, double target) { note(what, figure, target, figure <= target); }
    bool all_met() const { return all_met_; }

private:
    void note(std::string_view what, double figure, double target, bool met) {
        fmt::print("{}: {:.3g} (target {}){}\n", what, figure, target, met ? "" : ": MISSED");
        all_met_ = all_met_ && met;
    }

    bool all_met_ = true;
};

void measure_events(bench::workload& events, const std::string& chart, targets& figures) {
    const std::string tuned = " SETTINGS query_plan_optimize_lazy_final = 1, optimize_move_to_prewhere_if_final = 1";
    const std::string in_prewhere = " SETTINGS optimize_move_to_prewhere_if_final = 1";
    bench::geometric_mean fewer_bytes;
    bench::geometric_mean fewer_bytes_than_tuned;
    bench::geometric_mean faster;
    bench::geometric_mean faster_than_tuned;
    bench::geometric_mean faster_in_prewhere;
    double worst_hold = 0;
    std::vector<bench::bar_group> bars;
    fmt::print("| Case | As written | Tuned engine | Rewritten |\n|---|--:|--:|--:|\n");
    for (const auto& [name, sql] : events.cases) {
        const auto costs = bench::costs_of(
            events.server, {sql, sql + tuned, events.rewritten(sql), events.rewritten(sql + in_prewhere)});
        fmt::print("| {} |", name);
        for (int i = 0; i < 3; ++i) fmt::print(" {:.0f} MB, {:.0f} ms |", costs[i].bytes / 1e6, costs[i].seconds * 1e3);
        fmt::print("\n");
        std::fflush(stdout);
        bars.push_back({name, {costs[0].seconds * 1e3, costs[1].seconds * 1e3, costs[2].seconds * 1e3}});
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
    figures.at_least("gain- cases, times fewer bytes than as written", fewer_bytes.value(), 14);
    figures.at_least("times fewer bytes than the tuned engine", fewer_bytes_than_tuned.value(), 1);
    figures.at_least("times faster than as written", faster.value(), 6);
    figures.at_least("times faster than the tuned engine", faster_than_tuned.value(), 2);
    figures.at_least("times faster with optimize_move_to_prewhere_if_final = 1", faster_in_prewhere.value(), 6);
    figures.at_most("the worst hold- case, times the bytes", worst_hold, 1.1);
    bench::write_chart(chart, bars);
    fmt::print("chart: {}\n", chart);
}

void measure_nothing_to_gain(targets& figures) {
    bench::workload plain{source_dir / "bench/rewrite/nothing_to_gain.sql"};
    for (const auto& [name, sql] : plain.cases) {
        const auto costs = bench::costs_of(plain.server, {sql, plain.rewritten(sql)});
        figures.at_most(name + ", times the bytes", costs[1].bytes / costs[0].bytes, name == "merged" ? 2 : 1.1);
    }
}

/// A trap has a known gain if its `-rewritten` twin reads less than it does.
void measure_traps(targets& figures) {
    int known = 0;
    int matched = 0;
    const std::filesystem::directory_iterator files{source_dir / "tests/conformance/traps"};
    for (const auto& file : std::set<std::filesystem::path>{begin(files), end(files)}) {
        bench::workload trap{file};
        const auto bytes = [&](const std::string& sql) {
            return static_cast<double>(trap.server.query(sql).bytes_read());
        };
        for (const auto& query : trap.cases) {
            const auto twin = std::ranges::find(trap.cases, query.case_name + "-rewritten",
                                                &pushdown::embedded::script_statement::case_name);
            if (twin == trap.cases.end() || bytes(twin->sql) >= bytes(query.sql)) continue;
            const double ratio = bytes(trap.rewritten(query.sql)) / bytes(twin->sql);
            fmt::print("{}, {}: {:.2f} times its twin's bytes\n", file.stem().string(), query.case_name, ratio);
            ++known;
            matched += ratio <= 1.3 ? 1 : 0;
        }
    }
    figures.at_least(fmt::format("traps within 1.3 times their twin, {} of {}", matched, known), 1.0 * matched / known,
                     0.8);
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
    return seconds / static_cast<double>(events.cases.size());
}

}  // namespace

int main(int count, char** arguments) {
    targets figures;
    {
        fmt::print(stderr, "filling 3.24 million rows\n");
        bench::workload events{events_file};
        const double ours = seconds_a_rewrite(events);
        fmt::print("text to text: {:.0f} microseconds a query\n", ours * 1e6);
        if (count > 2) {
            const double theirs = seconds_in_sqlglot(events, arguments[2]);
            figures.at_least("times faster than sqlglot", theirs / ours, 50);
        }
        measure_events(events, count > 1 ? arguments[1] : "rewrite.svg", figures);
    }
    measure_traps(figures);
    measure_nothing_to_gain(figures);
    return figures.all_met() ? 0 : 1;
}
