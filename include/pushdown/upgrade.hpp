#pragma once

#include <algorithm>
#include <vector>

#include "pushdown/check.hpp"
#include "pushdown/report/changes.hpp"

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

}  // namespace detail

/// One entry for each SELECT. A SET holds to the end of the file. Throws `error` for bad input, as `check_contracts`
/// does.
inline std::vector<query_changes> changes_in(const catalog& schema, const source_text& file, const profile& before,
                                             const profile& after) {
    const std::vector<detail::explained_query> old = detail::explain_each(schema, file, before);
    const std::vector<detail::explained_query> now = detail::explain_each(schema, file, after);
    std::vector<query_changes> all;
    all.reserve(old.size());
    for (std::size_t i = 0; i < old.size(); ++i)
        all.push_back({old[i].where, changes_between(old[i].found, now[i].found)});
    return all;
}

}  // namespace pushdown
