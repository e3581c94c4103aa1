#pragma once

#include <algorithm>
#include <unordered_set>
#include <utility>
#include <vector>

#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/traversal.hpp"

namespace pushdown::detail {

class source_collector {
public:
    explicit source_collector(const plan_view& graph) : graph_{graph} {}

    void search_node(node_id id) {
        if (id == no_node) return;
        const node& n = graph_.nodes[id];
        if (n.table().resolved && std::ranges::find(found, n.table().source) == found.end())
            found.push_back(n.table().source);
        search_node(n.input);
        search_node(n.right);
        for_each_clause(n, [this](expr_id clause) { search_term(clause); });
        search_columns(n.columns);
    }

    void search_columns(slice columns) {
        for (const named_column& column : graph_.columns_in(columns)) search_term(column.value);
    }

    std::vector<const relation*> found;

private:
    void search_term(expr_id within) {
        for_each_term(graph_, within, has::subquery, [this](expr_id term) {
            if (graph_[term].kind == expr_kind::subquery) search_node(graph_[term].node);
        });
    }

    const plan_view& graph_;
};

/// The tables and views that a definition names itself.
inline std::vector<const relation*> sources_of(const relation& subject) {
    source_collector sources{subject.body};
    sources.search_node(subject.root);
    sources.search_columns(subject.declared);
    for (const node_id target : subject.targets) sources.search_node(target);
    return std::move(sources.found);
}

/// These and all that they are built on, each after its sources.
inline std::vector<const relation*> with_their_sources(const std::vector<const relation*>& wanted) {
    std::vector<const relation*> ordered;
    std::unordered_set<const relation*> seen;
    const auto visit = [&](const auto& self, const relation* next) -> void {
        if (!seen.insert(next).second) return;
        for (const relation* source : sources_of(*next)) self(self, source);
        ordered.push_back(next);
    };
    for (const relation* one : wanted) visit(visit, one);
    return ordered;
}

}  // namespace pushdown::detail
