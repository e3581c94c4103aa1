#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/check.hpp"
#include "pushdown/report/changes.hpp"
#include "pushdown/support/string_of.hpp"
#include "pushdown/versions/support.hpp"

/// What another version of ClickHouse, or another profile, does to the queries in a file.
namespace pushdown {

struct query_changes {
    location where;
    std::vector<change> changes;  ///< Empty if the query is read alike.

    effect worst() const {
        return changes.empty() ? effect::better : std::ranges::max(changes, {}, &change::effect).effect;
    }
};

namespace detail {

struct explained_query {
    location where;
    explanation found;
};

inline std::vector<explained_query> explain_each(const catalog& schema, const source_text& file, profile session) {
    text_store store;
    failure problem;
    token_stream tokens{file.text, store, problem};
    locator place_of{file.name, file.text};
    std::vector<explained_query> all;
    while (!tokens.at_end() && !problem.failed) {
        const int begin = tokens.position();
        const bool is_query = tokens.at("SELECT") || tokens.at("WITH") || tokens.at("FROM") || tokens.at("(");
        const std::size_t end = pass_statement(file, tokens, session);
        if (is_query && !problem.failed)
            all.push_back({place_of(begin), explain(schema.parse(file, begin, end, session), session)});
    }
    throw_if_failed(problem, file.name, file.text);
    if (all.empty()) throw error{"the file has no query", {file.name}};
    return all;
}

/// The queries of a file on each measured version that speaks for the profile.
inline std::vector<std::vector<explained_query>> explain_on_each_version(const catalog& schema, const source_text& file,
                                                                         const profile& assumed) {
    std::vector<std::vector<explained_query>> all;
    for (const profile& single : on_each_version(assumed)) all.push_back(explain_each(schema, file, single));
    if (all.empty()) throw error{string_of(beyond_measured{data_of(assumed)})};
    return all;
}

}  // namespace detail

/// One entry for each SELECT. A SET holds to the end of the file. Throws `error` for a version beyond the measured
/// ones, and for bad input, as `check_contracts` does.
inline std::vector<query_changes> changes_in(const catalog& schema, const source_text& file, const profile& before,
                                             const profile& after) {
    const auto old = detail::explain_on_each_version(schema, file, before);
    const auto now = detail::explain_on_each_version(schema, file, after);
    std::vector<query_changes> all;
    for (std::size_t i = 0; i < old[0].size(); ++i) {
        std::map<std::pair<std::string, effect>, std::size_t> times_seen;
        for (const auto& from : old)
            for (const auto& to : now)
                for (const change& one : changes_between(from[i].found, to[i].found))
                    ++times_seen[{one.message, one.effect}];
        std::vector<change>& changes = all.emplace_back(query_changes{old[0][i].where, {}}).changes;
        for (const auto& [seen, times] : times_seen) {
            const bool is_sure = times == old.size() * now.size();
            changes.push_back({is_sure ? seen.second : effect::unknown,
                               (is_sure ? "" : "between some of these versions, ") + seen.first});
        }
    }
    return all;
}

}  // namespace pushdown
