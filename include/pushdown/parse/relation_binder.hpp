#pragma once

#include "pushdown/functions/patterns.hpp"
#include "pushdown/parse/query_binder.hpp"
#include "pushdown/plan/projection.hpp"
#include "pushdown/support/name_index.hpp"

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

/// Binds a table, a view or a query.
class relation_binder final : public query_binder {
public:
    constexpr relation_binder(const relation& written, owned_relation& bound, const binding_context& with)
        : query_binder{written.body, bound.graph, with}, written_{written}, head_{bound.head} {}

    constexpr void run() {
        head_ = written_;
        head_.declared = {};
        head_.targets = {};
        in_view = !written_.id.name.empty();
        if (written_.root != no_node) head_.root = bind_source_query(written_.root);
        if (problem.failed) return;
        if (written_.is_view()) return convert_to_declared();
        current = scopes.push({});
        bind_targets();
        bind_columns();
        head_.engine_arguments = bind_engine_arguments();
        head_.partition_by = bind(written_.partition_by);
        head_.order_by = bind(written_.order_by != no_expr ? written_.order_by : written_.primary_key);
        head_.primary_key = written_.primary_key == no_expr ? head_.order_by : bind(written_.primary_key);
        head_.indexes = bind(written_.indexes);
        head_.projections = bind_projections();
        head_.folds = folding_of(head_.engine);
        if (!problem.failed) check_primary_key();
    }

private:
    /// A view's columns are fixed when it is created, and the engine converts its query's to them by name.
    constexpr void convert_to_declared() {
        const range_of<named_column> actual = columns_of(graph, head_.root);
        const range_of<named_column> declared = syntax->columns_in(written_.declared);
        bool differs = declared.size != actual.size;
        for (int i = 0; i < declared.size && !differs; ++i)
            differs =
                declared[i].name != actual[i].name ||
                (declared[i].result.is_known() ? declared[i].result != actual[i].result : written_.outlived_its_types);
        if (declared.empty() && written_.outlived_its_types) graph.edit(head_.root).as_written_only = true;
        if (declared.empty() || !differs) return;

        const node_id inner = add_measured({.kind = node_kind::subquery,
                                            .input = head_.root,
                                            .passes_input = true,
                                            .open = graph.nodes[head_.root].open});
        list<named_column> outputs;
        for (int i = 0; i < declared.size; ++i) {
            // Names that were written without types rename the columns in order.
            int index = declared[i].named_by_engine && i < actual.size ? i : find_column(actual, declared[i].name, i);
            // The engine's name for an expression is not always known.
            if (index == none && declared.size == actual.size && graph.nodes[head_.root].as_written_only) index = i;
            outputs.push(converted(declared[i], inner, index));
        }
        head_.root = add_measured({.input = inner,
                                   .columns = graph.add_columns(outputs),
                                   .position = written_.position,
                                   .as_written_only = as_written_only,
                                   .converts_to_declared = true,
                                   .traits = has::column});
    }

    constexpr named_column converted(const named_column& declared, node_id query, int index) {
        named_column actual = index == none ? named_column{declared.name} : columns_of(graph, query)[index];
        // Without its type, the conversion cannot be written out. A column that was dropped under `*` fails only the
        // queries that ask for it.
        const bool type_is_lost = written_.outlived_its_types && !declared.result.is_known();
        if (type_is_lost) actual.result = {};
        as_written_only = as_written_only || index == none || type_is_lost;
        expr_id value = graph.add_column_use(query, index, actual);
        if (declared.result.is_known() && declared.result != actual.result)
            value = add_cast(graph, value, declared.result);
        return {.name = declared.name, .result = graph[value].result, .value = value};
    }

    constexpr void bind_targets() {
        head_.targets.first = node_id{graph.node_count()};
        const bool understood =
            for_each_target(written_, context.names, context.current_database, [&](const qualified_name& id) {
                node read{
                    .kind = node_kind::read, .database = id.database, .name = id.name, .position = written_.position};
                // A Distributed table's shards may hold a table that this schema does not.
                if (const int index = find_relation(id); index != none && context.names.entries[index].problem.empty())
                    resolve(read);
                add_measured(read);
                ++head_.targets.count;
            });
        if (!understood) problem.report(written_.position, "the pattern of this Merge table is not understood");
    }

    constexpr range_of<named_column> columns_as_written() const {
        if (written_.declared.count > 0) return syntax->columns_in(written_.declared);
        if (head_.root != no_node) return columns_of(graph, head_.root);
        return head_.targets.count > 0 ? columns_of(graph, head_.targets.first) : range_of<named_column>{};
    }

    constexpr void bind_columns() {
        columns_.append(columns_as_written());
        own_columns = columns_;
        if (written_.declared.count > 0) check_distinct(columns_);
        for (named_column& column : columns_) {
            if (written_.declared.count == 0)
                column = {.name = column.name, .result = column.result, .named_by_engine = true};
            if (column.value == no_expr) continue;
            declare_aliases_in(column.value);
            column.value = bind(column.value);
            if (!column.result.is_known()) column.result = graph[column.value].result.or_null(column.result.nullable);
        }
        for (int i = 0; i < columns_.size() && !problem.failed; ++i)
            if (columns_[i].kind == column_kind::alias) expand_alias(i, 0);
        head_.declared = graph.add_columns(columns_);
    }

    constexpr void check_distinct(range_of<named_column> columns) {
        name_index seen;
        seen.reserve(columns.size);
        for (int i = 0; i < columns.size; ++i) {
            const text& name = columns.data[i].name;
            if (seen.find(name) != none)
                return problem.report(written_.position, "the column `", name, "` is declared twice");
            seen.set(name, i);
        }
    }

    /// Makes an ALIAS column's value one over stored columns, and of the column's own type.
    constexpr expr_id expand_alias(int index, int depth) {
        if (expanded_.contains(index)) return columns_[index].value;
        if (depth > limits::nesting || problem.failed)
            return fail(written_.position, "the ALIAS column `", columns_[index].name, "` is defined by itself");
        const expr_id value = replace_columns(graph, columns_[index].value, [&](expr_id use) {
            const int used = graph[use].index;
            return used != none && columns_[used].kind == column_kind::alias ? expand_alias(used, depth + 1) : use;
        });
        expanded_.push(index);
        const type& declared = columns_[index].result;
        const bool fits = graph[value].result == declared || !graph[value].result.is_known();
        return columns_[index].value = checked(fits ? value : add_cast(graph, value, declared));
    }

    /// Those of a MergeTree name its columns. Any other engine's are names of other things, or expressions.
    constexpr expr_id bind_engine_arguments() {
        if (written_.engine_arguments == no_expr) return no_expr;
        list<expr_id> arguments;
        for (const expr_id id : syntax->operands(written_.engine_arguments)) {
            const bool names_columns = written_.is_merge_tree() || (written_.kind == relation_kind::distributed &&
                                                                    arguments.size() == 3 && !columns_.empty());
            arguments.push(names_columns ? bind(id) : copy_expr(*syntax, id, graph));
        }
        return graph.add_list(arguments);
    }

    constexpr expr_id bind_projections() {
        if (written_.projections == no_expr) return no_expr;
        sees_own_virtual_columns = true;
        list<expr_id> all;
        for (projection one : projections_of(written_)) {
            current = scopes.push({});
            for (const expr_id part : {std::exchange(one.with, no_expr), one.outputs, one.where, one.key})
                declare_aliases_in(part);
            one.outputs = bind_with_stars(one.outputs);
            one.where = bind(one.where);
            one.key = bind_with_stars(one.key);
            all.push(add_projection(graph, one));
        }
        return graph.add_list(all);
    }

    constexpr expr_id bind_with_stars(expr_id items) {
        list<expr_id> bound;
        for (const expr_id item : syntax->operands(items))
            (*syntax)[item].kind == expr_kind::star ? bind_star(item, bound) : void(bound.push(bind(item)));
        return graph.add_list(bound);
    }

    constexpr void check_primary_key() {
        const range_of<expr_id> primary = graph.operands(head_.primary_key);
        const range_of<expr_id> sorting = graph.operands(head_.order_by);
        for (int i = 0; i < primary.size; ++i)
            if (i >= sorting.size ||
                !same(graph, without_modifiers(graph, primary[i]), without_modifiers(graph, sorting[i])))
                problem.report(written_.position, "the primary key of ", written_.id,
                               " must be a prefix of its sorting key");
        if (primary.size == sorting.size) head_.primary_key = head_.order_by;
    }

    const relation& written_;
    relation& head_;
    list<named_column> columns_;
    list<int> expanded_;
};

}  // namespace pushdown::detail
