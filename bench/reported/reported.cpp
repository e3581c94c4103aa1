// What rewrites gain on slow queries that people reported and fixed by hand, and what they cost where nothing is to
// gain.
#include <fmt/format.h>

#include <set>

#include "../target.hpp"
#include "../workload.hpp"

namespace {

const std::filesystem::path source_dir = PUSHDOWN_SOURCE_DIR;

/// The engine learns the sizes of a join's sides from its first run.
double bytes_of(bench::workload& tables, const std::string& sql) {
    tables.server.query(sql);
    return static_cast<double>(tables.server.query(sql).bytes_read());
}

/// The cases of a folder whose twin, the fix by hand, reads at most a part of their bytes.
struct comparison {
    comparison(const std::filesystem::path& folder, double part, double tolerance) {
        fmt::print("| Case | Times fewer bytes: ours | By hand |\n|---|--:|--:|\n");
        const std::filesystem::directory_iterator files{folder};
        for (const auto& file : std::set<std::filesystem::path>{begin(files), end(files)}) {
            if (bench::read_file(file).find("-rewritten\n") == std::string::npos) continue;
            bench::workload tables{file};
            for (const auto& [name, sql] : tables.cases) {
                const std::string* twin = tables.twin_of(name);
                if (twin == nullptr) continue;
                const double written = bytes_of(tables, sql);
                const double theirs = bytes_of(tables, *twin);
                if (theirs >= written || theirs > written * part) continue;
                const double own = bytes_of(tables, tables.rewritten(sql));
                fmt::print("| {}, {} | {:.1f} | {:.1f} |\n", file.stem().string(), name, written / own,
                           written / theirs);
                ours.add(written / own);
                by_hand.add(written / theirs);
                ++count;
                matched += own <= theirs * tolerance ? 1 : 0;
            }
        }
    }

    double share_matched() const { return 1.0 * matched / count; }

    bench::geometric_mean ours;
    bench::geometric_mean by_hand;
    int count = 0;
    int matched = 0;
};

}  // namespace

int main() {
    bench::targets figures;
    const comparison reported{source_dir / "bench/reported/slow", 0.5, 1.5};
    fmt::print("reported queries within 1.5 times the fix by hand: {} of {} {}\n", reported.matched, reported.count,
               figures.at_least(reported.share_matched(), 0.8));
    fmt::print("times fewer bytes: {:.1f} {}; by hand {:.1f}\n\n", reported.ours.value(),
               figures.at_least(reported.ours.value(), 15), reported.by_hand.value());

    const comparison traps{source_dir / "tests/conformance/traps", 1, 1.3};
    fmt::print("traps within 1.3 times the fix by hand: {} of {} {}\n\n", traps.matched, traps.count,
               figures.at_least(traps.share_matched(), 0.8));

    bench::workload worst{source_dir / "bench/reported/nothing_to_gain.sql"};
    for (const auto& [name, sql] : worst.cases) {
        // A read that a LIMIT ends differs from run to run.
        const std::string ours = worst.rewritten(sql);
        const double ratio = ours == sql ? 1 : bytes_of(worst, ours) / bytes_of(worst, sql);
        fmt::print("{}: {:.2f} times the bytes {}\n", name, ratio, figures.at_most(ratio, 1.1));
    }
    return figures.exit_status();
}
