#pragma once

#include "pushdown/functions/patterns.hpp"
#include "pushdown/plan/directory.hpp"
#include "pushdown/support/pattern.hpp"

/// What the name and the arguments of a table's engine say.
namespace pushdown::detail {

constexpr folding folding_of(text engine) {
    if (!engine.ends_with("MergeTree")) return folding::no_final;
    if (engine.starts_with("Replicated")) engine = engine.from(10);
    if (engine.starts_with("Shared")) engine = engine.from(6);
    if (engine == "MergeTree") return folding::no_final;
    if (engine == "ReplacingMergeTree") return folding::replacing;
    if (engine == "CollapsingMergeTree") return folding::collapsing;
    if (engine == "VersionedCollapsingMergeTree") return folding::versioned_collapsing;
    if (engine == "SummingMergeTree") return folding::summing;
    return engine == "AggregatingMergeTree" ? folding::aggregating : folding::other;
}

constexpr relation_kind kind_of_engine(const text& engine) {
    if (engine.ends_with("MergeTree")) return relation_kind::table;
    if (engine == "Distributed") return relation_kind::distributed;
    return engine == "Merge" ? relation_kind::merge : relation_kind::other;
}

/// A name among an engine's arguments: `ods`, `'ods'`, or `currentDatabase()`, which gives the empty one.
constexpr text name_argument(const plan_view& syntax, const relation& written, int index) {
    const range_of<expr_id> arguments = syntax.operands(written.engine_arguments);
    return index < arguments.size && syntax[arguments[index]].kind != expr_kind::call ? syntax[arguments[index]].name
                                                                                      : text{};
}

/// The table that `index` and the argument after it name, or `index` alone, as `database.table` or `table`.
constexpr qualified_name table_named_by(const relation& written, int index) {
    const plan_view& syntax = written.body;
    const range_of<expr_id> arguments = syntax.operands(written.engine_arguments);
    const text name = name_argument(syntax, written, index);
    if (index + 1 != arguments.size) return {name, name_argument(syntax, written, index + 1)};
    const bool is_qualified = syntax[arguments[index]].operands.count == 1;
    return {is_qualified ? syntax[syntax.operand(arguments[index], 0)].name : text{}, name};
}

/// Without a database, it is in that of the Alias.
constexpr qualified_name aliased_table(const relation& alias) {
    const qualified_name id = table_named_by(alias, 0);
    return {id.database.empty() ? alias.id.database : id.database, id.name};
}

/// What a name must start with to match, as far as is plain to see. It spares the matcher most of a large schema.
constexpr text required_start(const text& regex) {
    if (!regex.starts_with("^") || regex.contains('|')) return {};
    int end = 1;
    while (end < regex.size && !is_regex_operator(regex[end])) ++end;
    if (end > 1 && end < regex.size && text{"?*{"}.contains(regex[end])) --end;
    return regex.first(end).from(1);
}

/// Calls `visit` with the name of each table that a Distributed, Buffer, Alias or Merge table or a view's TO stands
/// for. False if a Merge table's pattern is beyond the matcher.
constexpr bool for_each_target(const relation& written, const directory& names, const text& current_database,
                               const auto& visit) {
    const plan_view& syntax = written.body;
    for (const node_id target : written.targets)
        visit(qualified_name{syntax.nodes[target].database, syntax.nodes[target].name});
    if (written.kind == relation_kind::distributed)
        visit(qualified_name{name_argument(syntax, written, 1), name_argument(syntax, written, 2)});
    if (written.engine == "Buffer" && !name_argument(syntax, written, 1).empty())
        visit(qualified_name{name_argument(syntax, written, 0), name_argument(syntax, written, 1)});
    if (written.engine == "Alias") visit(aliased_table(written));
    if (written.kind != relation_kind::merge) return true;

    const range_of<expr_id> arguments = syntax.operands(written.engine_arguments);
    if (arguments.empty()) return false;
    const bool by_pattern = arguments.size > 1 && equal_ignoring_case(syntax[arguments[0]].name, "REGEXP") &&
                            syntax[arguments[0]].operands.count == 1;
    const text named = arguments.size > 1 ? name_argument(syntax, written, 0) : text{};
    const text& database = !named.empty()              ? named
                           : !current_database.empty() ? current_database
                                                       : written.id.database_or_default();
    bool understood = true;
    const auto matches = [&understood](const text& regex, const text& name) {
        pattern_matcher matcher{regex, name};
        const bool found = matcher.search();
        understood = understood && matcher.understood();
        return found;
    };
    const text& pattern = syntax[arguments[arguments.size - 1]].name;
    const text start = required_start(pattern);
    for (const directory::entry& known : names.entries) {
        const qualified_name& id = known.found->id;
        if (!id.name.view().starts_with(start.view())) continue;
        const bool in_database = by_pattern
                                     ? matches(syntax[syntax.operand(arguments[0], 0)].name, id.database_or_default())
                                     : id.database_or_default() == database;
        if (in_database && id != written.id && matches(pattern, id.name)) visit(id);
    }
    return understood;
}

}  // namespace pushdown::detail
