#pragma once

#include <cstdint>

#include "pushdown/plan/profile.hpp"
#include "pushdown/plan/traversal.hpp"

/// The one interface of all rules. A rule looks at a place in a query and proposes candidates. It may add terms and
/// nodes to the plan for them, but changes nothing: whoever asked decides what a candidate is worth, and carries it
/// out.
namespace pushdown::detail {

/// A condition on the rows of one node, such that the query's result depends only on those rows that pass it.
///
/// Each WHERE gives predicates to the source below it. A rule of `rewrite` either hands one further down, or derives a
/// weaker one. At a table, a predicate may be added as a filter: whichever of the other rows that drops, the result
/// stays the same. As the written conditions never move, every such rule has just this one thing to prove.
struct predicate {
    expr_id term = no_expr;
    expr_id origin = no_expr;  ///< The written conjunct that it comes from.
    rule_set rules = 0;        ///< Those that brought it here.
    bool leads = false;        ///< As a filter, it must stand before the written conjuncts.
    bool is_verbatim = false;  ///< A user's rule has said it of these very rows, so it needs no proof of ours.
};

using predicates = list<predicate>;

enum class action : std::uint8_t {
    imply,           ///< `condition` follows from what the rule was asked about. Of a join, on the side `target`.
    bound,           ///< The same, and it is a range on a plain term, from which nothing but images follow.
    near_bound,      ///< The same, and no far date is in the range.
    replace,         ///< `condition` takes the place of the conjunct, with the rule's other candidates.
    pin,             ///< The conjunct stays where it stands.
    move,            ///< The conjunct goes to the `clause` of `target`, as `condition`.
    require_groups,  ///< Only those groups count, alike in `keys`, of which some row passes `condition`.
    precede,         ///< `condition` may be tested before FINAL.
    look_up,         ///< `condition` tests a key against a search.
    set_clause,      ///< `condition` becomes the `clause` of `target`.
    set_source,      ///< `query` takes the place of the source `target`.
    share_source,    ///< The same, and `query` gives its rows from a constant that others use too.
};

struct candidate {
    action does = action::imply;
    predicate condition{};
    node_id target = no_node;
    expr_id select_clauses::* clause = &select_clauses::where;
    node_id query = no_node;
    expr_id keys = no_expr;       ///< A list.
    expr_id picked_by = no_expr;  ///< What picks the row of a group that must pass.
    expr_id part_of = no_expr;    ///< The predicate of which `condition` is a part,
    bool is_whole = false;        ///< or all.
};

using candidates = list<candidate>;

/// One candidate, or none if there is no such condition.
constexpr candidates offer(action does, expr_id term) {
    candidates one;
    if (term != no_expr) one.push({does, {term}});
    return one;
}

constexpr candidates implying(const predicates& all, node_id target = no_node) {
    candidates proposed;
    for (const predicate& one : all) proposed.push({action::imply, one, target});
    return proposed;
}

/// Each rule specialises this, for each place at which `library_rules` says that it is tried.
template <rule_id Rule, class Place>
constexpr candidates propose(Place& at) = delete;

constexpr int next_rule_at(unsigned place, int first) {
    while (first < rule_count && (library_rules[first].places & place) == 0) ++first;
    return first;
}

/// Calls `choose(rule, candidates)` for each rule that is on and has some, until that returns true.
template <unsigned Where, int First = 0>
constexpr bool try_rules(auto& at, const profile_data& assumed, const auto& choose) {
    constexpr int next = next_rule_at(Where, First);
    if constexpr (next == rule_count) {
        return false;
    } else {
        if (assumed.allows(rule_id{next})) {
            candidates proposed = propose<rule_id{next}>(at);
            for (candidate& one : proposed) one.condition.rules |= bit_of(rule_id{next});
            if (!proposed.empty() && choose(rule_id{next}, proposed)) return true;
        }
        return try_rules<Where, next + 1>(at, assumed, choose);
    }
}

/// A filter that came from a view stays one, so that no contract takes it for the caller's.
constexpr expr_id with_origin_of(plan& graph, expr_id written, expr_id term) {
    if (!graph[written].uses(has::view_origin) || graph[term].uses(has::view_origin)) return term;
    expr marked = graph[term];
    marked.traits |= has::view_origin;
    return graph.add(marked);
}

}  // namespace pushdown::detail
