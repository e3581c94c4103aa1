#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/report/explanation.hpp"

namespace pushdown {

enum class effect : std::uint8_t { better, unknown, worse };

constexpr std::string_view to_string(effect given) {
    return given == effect::better ? "better" : given == effect::worse ? "worse" : "unknown";
}

/// One difference between two explanations of a query.
struct change {
    pushdown::effect effect = effect::unknown;
    std::string message;
};

namespace detail {

/// Something that is true of a query or not: `events` `is pruned by its primary key`.
struct outcome {
    answer holds = answer::no;
    std::string subject;
    std::string phrase;
    effect if_gained = effect::better;
    effect if_lost = effect::worse;
};

/// By a key that is the same in each explanation of a query.
inline std::map<std::string, outcome> outcomes_of(const explanation& subject) {
    std::map<std::string, outcome> all;
    std::map<std::string, int> reads_of;
    for (const read_report& read : subject.reads) {
        const int ordinal = ++reads_of[read.table];
        const std::string table = ordinal == 1 ? read.table : read.table + " (read " + std::to_string(ordinal) + ')';
        const auto add = [&](answer holds, const std::string& phrase) -> outcome& {
            return all[table + phrase] = {holds, table, phrase};
        };
        add(either(read.minmax.prunes, read.partition.prunes), "pruned by its partition key");
        add(read.primary_key.prunes, "pruned by its primary key");
        for (const index_report& index : read.skip_indexes) add(index.prunes, "pruned by the skip index " + index.name);
        add(read.prewhere, "filtered by PREWHERE");
        add(answer_of(read.final), "read with FINAL, which changes the rows").if_gained = effect::worse;
    }
    for (const warning& one : subject.warnings)
        if (one.severity == severity::wrong_rows)
            all[one.code] = {answer::yes, "the query", "at risk of wrong rows [" + one.code + ']', effect::worse,
                             effect::better};
    return all;
}

}  // namespace detail

/// What is better or worse in the second explanation of a query, as on another version or after a migration.
inline std::vector<change> changes_between(const explanation& before, const explanation& after) {
    std::map<std::string, detail::outcome> old = detail::outcomes_of(before);
    std::map<std::string, detail::outcome> all = detail::outcomes_of(after);
    for (const auto& [key, lost] : old)
        if (const auto [place, is_new] = all.emplace(key, lost); is_new) place->second.holds = answer::no;

    std::vector<change> found;
    for (const auto& [key, now] : all) {
        const answer earlier = old[key].holds;
        if (earlier == now.holds) continue;
        const bool is_gained = now.holds > earlier;
        if (earlier == answer::unknown || now.holds == answer::unknown)
            found.push_back(
                {effect::unknown, now.subject + (is_gained ? " may now be " : " may no longer be ") + now.phrase});
        else
            found.push_back({is_gained ? now.if_gained : now.if_lost,
                             now.subject + (is_gained ? " is now " : " is no longer ") + now.phrase});
    }
    return found;
}

}  // namespace pushdown
