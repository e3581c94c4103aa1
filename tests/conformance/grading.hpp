#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/embedded/explain.hpp"
#include "pushdown/report/explanation.hpp"

/// Holds a prediction against the engine's EXPLAIN.
namespace conformance {

using pushdown::answer;

/// From best to worst. A miss says no where the engine says yes; a false claim is the other way round.
enum class grade { agrees, unknown, miss, false_claim };

inline std::string_view to_string(grade given) {
    constexpr std::string_view names[] = {"agrees", "unknown", "missed", "false"};
    return names[static_cast<int>(given)];
}

/// What reaches each index of one read, and PREWHERE, by name. What is not listed is not reached.
using usage = std::map<std::string, answer>;
using usage_by_table = std::map<std::string, std::vector<usage>>;

/// A subquery in an expression has mostly run by the time there is a plan, so its reads are listed apart.
inline usage_by_table usage_of(const pushdown::explanation& predicted, bool in_subqueries = false) {
    usage_by_table tables;
    for (const auto& read : predicted.reads) {
        if (read.in_subquery != in_subqueries) continue;
        usage use{{"Min-Max", read.minmax.reaches},
                  {"Partition", read.partition.reaches},
                  {"PrimaryKey", read.primary_key.reaches},
                  {"PREWHERE", read.prewhere}};
        for (const auto& index : read.skip_indexes) use["index " + index.name] = index.reaches;
        tables[read.table].push_back(use);
    }
    return tables;
}

inline usage_by_table usage_of(const std::vector<pushdown::embedded::read>& measured) {
    using pushdown::detail::answer_of;
    usage_by_table tables;
    for (const auto& read : measured) {
        usage use{{"Min-Max", answer_of(read.minmax)},
                  {"Partition", answer_of(read.partition)},
                  {"PrimaryKey", answer_of(read.primary_key)},
                  {"PREWHERE", answer_of(read.prewhere)}};
        for (const auto& index : read.skip_indexes) use["index " + index] = answer::yes;
        tables[read.table].push_back(use);
    }
    return tables;
}

inline grade grade_of(usage predicted, usage measured) {
    grade worst = predicted.empty() != measured.empty() ? grade::miss : grade::agrees;
    for (const auto& entry : measured) predicted.try_emplace(entry.first, answer::no);
    for (const auto& [name, said] : predicted) {
        if (said == measured[name] || measured[name] == answer::unknown) continue;
        worst = std::max(worst, said == answer::unknown ? grade::unknown
                                : said == answer::no    ? grade::miss
                                                        : grade::false_claim);
    }
    return worst;
}

/// The engine may swap the sides of a join, so the reads of a table are paired in whichever way fits best.
inline grade grade_of(std::vector<usage> predicted, std::vector<usage> measured) {
    // Each shard of a Distributed table has a read of its own.
    const std::vector<usage> once = predicted;
    while (!once.empty() && measured.size() % once.size() == 0 && predicted.size() < measured.size())
        predicted.insert(predicted.end(), once.begin(), once.end());
    predicted.resize(std::max(predicted.size(), measured.size()));
    measured.resize(predicted.size());

    grade best = grade::false_claim;
    std::ranges::sort(predicted);
    do {
        grade worst = grade::agrees;
        for (std::size_t i = 0; i < predicted.size(); ++i) worst = std::max(worst, grade_of(predicted[i], measured[i]));
        best = std::min(best, worst);
    } while (std::ranges::next_permutation(predicted).found);
    return best;
}

inline grade grade_of(usage_by_table predicted, usage_by_table measured) {
    for (const auto& entry : measured) predicted.try_emplace(entry.first);
    grade worst = grade::agrees;
    for (const auto& [table, reads] : predicted) worst = std::max(worst, grade_of(reads, measured[table]));
    return worst;
}

inline usage_by_table in_doubt(usage_by_table tables) {
    for (auto& [table, reads] : tables)
        for (usage& use : reads)
            for (auto& [name, reached] : use) reached = answer::unknown;
    return tables;
}

/// The prediction and the measurement. A set that no index needs is built later, so the plan may show more reads than
/// the query's own: they are held against those that are predicted for its subqueries.
inline std::pair<usage_by_table, usage_by_table> comparable_usage(const pushdown::explanation& said,
                                                                  const usage_by_table& measured) {
    usage_by_table predicted = usage_of(said);
    for (const auto& read : said.reads) {
        // The plan names a projection in its table's place, and the tables that a table function reads.
        const auto is_read = [&](const auto& one) { return one.serves != answer::no && measured.contains(one.name); };
        if (std::ranges::any_of(read.projections, is_read) || (!read.doubt.empty() && !measured.contains(read.table)))
            return {in_doubt(measured), measured};
    }
    for (auto& [table, candidates] : usage_of(said, true)) {
        if (!measured.contains(table)) continue;
        const std::vector<usage>& shown = measured.at(table);
        std::ranges::stable_sort(candidates, {}, [&](const usage& candidate) {
            grade best = grade::false_claim;
            for (const usage& one : shown) best = std::min(best, grade_of(candidate, one));
            return best;
        });
        for (const usage& candidate : candidates)
            if (predicted[table].size() < shown.size()) predicted[table].push_back(candidate);
    }
    return {predicted, measured};
}

inline auto comparable_usage(const pushdown::explanation& said, const std::vector<pushdown::embedded::read>& reads) {
    return comparable_usage(said, usage_of(reads));
}

inline std::string describe(const usage_by_table& tables) {
    std::string out;
    for (const auto& [table, reads] : tables) {
        for (const usage& use : reads) {
            out += table + " {";
            for (const auto& [name, reached] : use)
                if (reached != answer::no) out += ' ' + name + (reached == answer::unknown ? "?" : "");
            out += " } ";
        }
    }
    return out;
}

}  // namespace conformance
