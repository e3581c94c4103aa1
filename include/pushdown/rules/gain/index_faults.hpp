#pragma once

#include "pushdown/analysis/prediction.hpp"
#include "pushdown/rules/gain/predicate.hpp"

/// A true condition still loses rows if an index misjudges it. These say where the engine's are known to be right.
namespace pushdown::detail {

/// Whether the engine is known to go wrong on this term: its indexes on floats and on `toDayOfWeek` in a zone, and its
/// reads on the length of a FixedString, which is 0 in some plans.
constexpr bool misleads_indexes(const plan_view& graph, expr_id term) {
    return any_term(graph, term, has::column, [&](expr_id id) {
        const expr& e = graph[id];
        return e.result.family == type_family::floating || e.role == op::day_of_week ||
               (e.role == op::length && graph[graph.operand(id, 0)].result.is(type_family::fixed_string));
    });
}

constexpr bool has_zoneless_time(const plan_view& graph, expr_id term) {
    return !all_columns(graph, term, [](const expr& used) {
        return used.result.family != type_family::datetime || !used.result.time_zone().empty();
    });
}

/// Under a `session_timezone` that nobody told us of, a DateTime without a zone is in the server's zone to some
/// functions and indexes and in the session's to others. A condition on one then lets every row pass.
constexpr expr_id unless_session_has_zone(plan& graph, expr_id term) {
    if (!has_zoneless_time(graph, term) || graph[term].uses(has::subquery)) return term;
    const expr_id name = graph.add_string("session_timezone");
    const expr_id zone = add_call(graph, "getSetting", types::string, {&name, 1});
    return joined(graph, op::or_, term, add_predicate(graph, "notEquals", zone, graph.add_string({})));
}

/// The engine prunes by `CAST(id, 'Bool')` as if it were `id`, and loses more rows the narrower its search is.
constexpr bool converts_to_bool(const plan_view& graph, expr_id term) {
    return any_term(graph, term, has::column, [&](expr_id id) {
        return graph[id].kind == expr_kind::call && graph[id].result.base == types::boolean.base &&
               (graph[id].role == op::cast || graph[id].role == op::to_bool);
    });
}

/// Whether a skip index only rules granules out. A text index with a preprocessor also changes what a search means.
constexpr bool is_transparent_index(const index_definition& index) {
    if (index.kind == index_kind::text) return !index.arguments.contains("processor");
    return index.kind != index_kind::other;
}

/// With two skip indexes at work on a filter that has an OR, the engine combines their answers atom by atom, and can
/// mix the atoms up. This follows a filter as it grows.
class disjunction_hazard {
public:
    constexpr explicit disjunction_hazard(const relation& table) : table_{&table} {}

    constexpr void add(const plan_view& graph, expr_id conjunct) {
        const int count = index_count(*table_);
        if (count < 2) return;
        has_or_ = has_or_ || any_term(graph, conjunct, has::column, [&](expr_id id) {
                      return graph[id].role == op::or_ || (graph[id].role == op::and_ && id != conjunct);
                  });
        for (int index = 0; index < count; ++index)
            if (touched_.size() < 2 && !touched_.contains(index) && touches(graph, conjunct, index))
                touched_.push(index);
    }

    constexpr explicit operator bool() const { return has_or_ && touched_.size() > 1; }

private:
    constexpr bool touches(const plan_view& graph, expr_id conjunct, int index) const {
        for (const expr_id part : indexed_by(*table_, index_at(*table_, index)))
            if (share_a_column(table_->body, part, graph, conjunct)) return true;
        return false;
    }

    const relation* table_;
    list<int> touched_;
    bool has_or_ = false;
};

}  // namespace pushdown::detail
