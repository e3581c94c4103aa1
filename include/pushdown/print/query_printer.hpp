#pragma once

#include "pushdown/plan/reach.hpp"
#include "pushdown/print/expression_printer.hpp"
#include "pushdown/support/name_index.hpp"

namespace pushdown::detail {

constexpr void print_name(string_buffer& out, const qualified_name& id) {
    if (!id.database.empty()) out << identifier{id.database} << '.';
    out << identifier{id.name};
}

/// The filters that a rewrite has given to the tables below a SELECT, or `no_expr`.
constexpr expr_id table_filters_of(const plan_view& graph, const node& select) {
    for (const expr_id item : graph.operands(select.clauses().settings))
        if (const expr_id value = graph.operand(item, 0);
            graph[value].kind == expr_kind::table_filters && graph[value].operands.count > 0)
            return value;
    return no_expr;
}

/// The server fills in no parameter within a string. So filters that have one are a parameter as a whole, by this name.
constexpr string_buffer parameter_for_filters(const plan_view& graph, expr_id filters) {
    string_buffer name;
    if (any_parameter(graph, filters, [](const expr& /*parameter*/) { return true; }))
        name << "table_filters_" << int{filters};
    return name;
}

/// Prints a bound query as ClickHouse SQL. Aliases are already expanded in it, so its work is to keep each column a
/// column: one that an alias, a lambda's variable or a second source could capture is printed with its source's name.
class query_printer : public expression_printer {
public:
    constexpr query_printer(string_buffer& sink, const plan_view& source) : expression_printer{sink, source} {}

    constexpr void print_query(node_id id) {
        const node& query = graph.nodes[id];
        if (query.kind == node_kind::select)
            return table_filters_of(graph, query) == no_expr ? print_select(query) : print_guarded(query);
        const range_of<expr_id> branches = graph.operands(query.arguments);
        for (int i = 0; i < branches.size; ++i) {
            if (i > 0) line(query.name), line({});
            const node_id branch = graph[branches[i]].node;
            const node& inner = graph.nodes[branch];
            const bool plain = inner.kind == node_kind::select && inner.clauses().order_by == no_expr &&
                               inner.clauses().limit == no_expr && inner.clauses().settings == no_expr;
            plain ? print_query(branch) : print_subquery(branch);
        }
        clause("SETTINGS ", query.clauses().settings);
    }

    /// The same after a WITH clause that defines these sources, which are then printed as their names.
    constexpr void print_query(node_id id, list<node_id> ctes) {
        ctes_ = std::move(ctes);
        list<text> names;
        for (const node_id use : ctes_) {
            const node& cte = graph.nodes[use];
            if (names.contains(cte.name)) continue;
            out << (names.push(cte.name) == 0 ? text{"WITH "} : text{", "}) << identifier{cte.name} << " AS ";
            print_subquery(cte.input);
        }
        if (!names.empty()) line({});
        print_query(id);
    }

    /// Prints a condition as `additional_table_filters` takes it: on one line, and with no WITH clause to name things.
    constexpr void print_table_filter(expr_id condition) {
        in_setting_ = true;
        print(condition);
    }

protected:
    constexpr ~query_printer() = default;

    constexpr void print_table_filters(expr_id filters) override;

    constexpr void print_subquery(node_id query) override {
        out << '(';
        // A Set table can only be named after IN, and not be read.
        if (const node& s = graph.nodes[query];
            s.kind == node_kind::select && s.passes_input && s.clauses().where == no_expr)
            if (const node& read = graph.nodes[s.input]; read.table().resolved && read.table().source->engine == "Set")
                return print_name(out, {read.database, read.name}), void(out << ')');
        ++depth_;
        line({});
        print_query(query);
        --depth_;
        line(")");
    }

    constexpr void print_column(const expr& used) override {
        // `left.id AS id` hides the `id` of USING, and the binder has seen to it that they are the same.
        if (used.node >= 0 && graph.nodes[used.node].kind == node_kind::join)
            for (const named_column& output : scope_.outputs)
                if (const expr& value = graph[output.value];
                    output.name == used.name && value.kind == expr_kind::column && value.name == used.name &&
                    has_label(graph.nodes[value.node]))
                    return print_column(value);
        if (used.node >= 0 && has_label(graph.nodes[used.node]) &&
            (used.node != scope_.only_source || scope_.hiding.find(used.name) != none ||
             scope_.hiding.find(graph.nodes[used.node].alias) != none || variables.contains(used.name))) {
            print_label(used.node);
            out << '.';
        }
        out << identifier{used.name};
    }

    constexpr bool print_by_name(expr_id id) override {
        if (is_named_subquery(graph[id]) && !in_setting_) return out << identifier{graph[id].name}, true;
        if (!scope_.after_select_list || !variables.empty() || graph[id].kind == expr_kind::column) return false;
        for (const named_column& output : scope_.outputs) {
            if (output.value != id || output.named_by_engine) continue;
            if (graph[id].kind != expr_kind::literal && hides_column(output.name)) return false;
            out << identifier{output.name};
            return true;
        }
        return false;
    }

private:
    struct select_scope {
        node_id from = no_node;
        node_id only_source = no_node;
        range_of<named_column> outputs;
        name_index hiding{};  ///< The aliases that stand for something else than the column of that name.
        bool needs_labels = false;
        bool after_select_list = false;
    };

    static constexpr bool is_named_subquery(const expr& e) { return e.kind == expr_kind::subquery && !e.name.empty(); }
    static constexpr bool has_label(const node& source) { return source.kind < node_kind::join; }

    constexpr bool hides_column(const text& name) const {
        bool found = false;
        for_each_source(graph, scope_.from, [&](node_id id) {
            found = found || graph.nodes[id].open || find_column(columns_of(graph, id), name) != none;
        });
        return found;
    }

    constexpr void line(const text& words) {
        if (!in_setting_)
            out << '\n';
        else if (!words.empty() && words != ")")
            out << ' ';
        for (int i = 0; !in_setting_ && i < depth_; ++i) out << "    ";
        out << words;
    }

    constexpr void clause(const text& words, expr_id id) {
        if (id == no_expr) return;
        line(words);
        graph[id].kind == expr_kind::list ? print_list(graph.operands(id)) : print(id);
    }

    constexpr select_scope scope_of(const node& s) {
        select_scope scope{.from = s.input, .outputs = graph.columns_in(s.columns)};
        if (s.input != no_node && has_label(graph.nodes[s.input])) scope.only_source = s.input;
        scope.needs_labels = scope.only_source == no_node;
        for (const named_column& output : scope.outputs) {
            const expr& value = graph[output.value];
            if (!output.named_by_engine && (value.kind != expr_kind::column || value.name != output.name))
                scope.hiding.set(output.name, 0);
        }
        const auto note = [&](expr_id id) {
            if (id == no_expr || scope.needs_labels) return;
            scope.needs_labels =
                graph[id].uses(has::variable | has::correlation) ||
                !all_columns(graph, id, [&](const expr& used) { return scope.hiding.find(used.name) == none; });
        };
        for (const named_column& output : scope.outputs) note(output.value);
        for_each_clause(s, note);
        return scope;
    }

    /// A rule names a subquery that it uses twice. It is defined by the outermost SELECT that filters by it.
    constexpr void print_with(const select_clauses& s) {
        const int before = defined_.size();
        for (const expr_id filter : {s.prewhere, s.where})
            for_each_term(graph, filter, has::subquery, [&](expr_id id) {
                const expr& e = graph[id];
                if (!is_named_subquery(e) || in_setting_ || defined_.contains(e.name)) return;
                out << (defined_.push(e.name) == before ? text{"WITH "} : text{", "});
                print_subquery(e.node);
                out << " AS " << identifier{e.name};
            });
        if (defined_.size() > before) line({});
    }

    /// Two things would let the setting show rows that are meant to be hidden: it replaces the session's own, and it
    /// also filters the subqueries of row policies. Scalar subqueries, which run before any row is read, rule both out.
    /// The second asks the view for no rows under filters that throw: the engine then runs a policy's subqueries, and
    /// no more.
    /// They name a column, or the engine would compute them while it plans.
    constexpr void print_guarded(const node& s) {
        out << "SELECT *";
        line("FROM (");
        ++depth_;
        line({});
        print_select(s);
        --depth_;
        line(")");
        line(
            "WHERE NOT ((SELECT throwIf(notEmpty(getSetting('additional_table_filters')), "
            "'Disable filter_inside_view: this session has additional_table_filters')))");
        line("    AND (SELECT 1 FROM ");
        print_source(s.input);
        text before = " WHERE 0 SETTINGS additional_table_filters = {";
        for (const expr_id entry : graph.operands(table_filters_of(graph, s)))
            out << std::exchange(before, text{", "}) << string_literal{graph[entry].name} << ": "
                << string_literal{
                       "throwIf(_part_offset >= 0, 'Disable filter_inside_view: a row policy reads this table')"};
        out << "}) IS NULL";
    }

    constexpr void print_select(const node& query) {
        const select_clauses& s = query.clauses();
        const int defined_outside = defined_.size();
        print_with(s);
        select_scope outer = std::exchange(scope_, scope_of(query));
        out << (s.distinct ? text{"SELECT DISTINCT "} : text{"SELECT "});
        if (query.passes_input) out << '*';
        for (int i = 0; i < scope_.outputs.size; ++i) {
            if (i > 0) out << ", ";
            print_output(scope_.outputs[i]);
        }
        if (query.input != no_node) line("FROM "), print_source(query.input);
        clause("PREWHERE ", s.prewhere);
        clause("WHERE ", s.where);
        scope_.after_select_list = true;
        print_group_by(s);
        clause("HAVING ", s.having);
        clause("QUALIFY ", s.qualify);
        clause("ORDER BY ", s.order_by);
        if (s.limit_by != no_expr) {
            print_limit(s.limit_by_count, s.limit_by_offset);
            out << " BY ";
            print_list(graph.operands(s.limit_by));
        }
        scope_.after_select_list = false;
        s.limit != no_expr ? print_limit(s.limit, s.offset) : clause("OFFSET ", s.offset);
        if (s.with_ties) out << " WITH TIES";
        clause("SETTINGS ", s.settings);
        scope_ = std::move(outer);
        defined_.truncate(defined_outside);
    }

    constexpr void print_output(const named_column& output) {
        const int start = out.size();
        print(output.value);
        string_buffer name;
        name << identifier{output.name};
        if (!output.named_by_engine && out.view().substr(static_cast<std::size_t>(start)) != name.view())
            out << " AS " << name;
    }

    constexpr void print_group_by(const select_clauses& s) {
        if (s.group_by_all) {
            line("GROUP BY ALL");
        } else if (s.groups == grouping::sets) {
            line("GROUP BY GROUPING SETS ");
            print(s.group_by);
        } else {
            clause("GROUP BY ", s.group_by);
        }
        if (s.groups == grouping::rollup) out << " WITH ROLLUP";
        if (s.groups == grouping::cube) out << " WITH CUBE";
        if (s.with_totals) out << " WITH TOTALS";
    }

    constexpr void print_limit(expr_id count, expr_id skipped) {
        clause("LIMIT ", count);
        if (skipped != no_expr) out << " OFFSET ", print(skipped);
    }

    constexpr void print_label(node_id id) {
        const node& source = graph.nodes[id];
        if (!source.alias.empty())
            out << identifier{source.alias};
        else if (goes_by_its_name(source))
            print_name(out, {source.database, source.name});
        else
            out << made_up_label(id);
    }

    constexpr string_buffer made_up_label(node_id id) const {
        string_buffer label;
        label << "_source" << int{id};
        for (bool taken = true; taken;) {
            taken = false;
            for_each_source(graph, scope_.from,
                            [&](node_id other) { taken = taken || graph.nodes[other].alias == label.str(); });
            if (taken) label << '_';
        }
        return label;
    }

    static constexpr bool goes_by_its_name(const node& source) {
        return source.kind == node_kind::read && source.arguments == no_expr;
    }

    constexpr void print_source(node_id id) {
        const node& source = graph.nodes[id];
        if (source.kind == node_kind::join) return print_join(source);
        if (source.kind == node_kind::array_join) return print_array_join(source);
        if (ctes_.contains(id)) {
            out << identifier{source.name};
            if (source.alias == source.name) return;
        } else if (source.kind == node_kind::subquery) {
            print_subquery(source.input);
        } else {
            print_name(out, {source.database, source.name});
            if (source.kind == node_kind::table_function)
                out << graph[source.arguments].name;
            else if (source.arguments != no_expr)
                print(source.arguments);
        }
        if (!source.alias.empty() || (scope_.needs_labels && !goes_by_its_name(source))) out << " AS ", print_label(id);
        if (source.table().final) out << " FINAL";
        if (!source.table().sample.empty()) out << " SAMPLE " << source.table().sample;
    }

    constexpr void print_join(const node& j) {
        print_source(j.input);
        line(j.join().global ? text{"GLOBAL "} : text{});
        if (!j.name.empty() || j.join().strict != strictness::all)
            out << strictness_words[static_cast<int>(j.join().strict)] << ' ';
        out << join_kind_words[static_cast<int>(j.join().kind)] << " JOIN ";
        print_source(j.right);
        if (j.join().on != no_expr) out << " ON ", print(j.join().on);
        for (int i = 0; i < j.columns.count; ++i)
            out << (i == 0 ? text{" USING ("} : text{", "}) << identifier{graph.columns[j.columns.first + i].name};
        if (j.columns.count > 0) out << ')';
    }

    constexpr void print_array_join(const node& j) {
        print_source(j.input);
        line(j.join().kind == join_kind::left ? text{"LEFT ARRAY JOIN "} : text{"ARRAY JOIN "});
        for (int i = 0; i < j.columns.count; ++i) {
            const named_column& element = graph.columns[j.columns.first + i];
            if (i > 0) out << ", ";
            if (element.named_by_engine)
                out << identifier{element.name};
            else
                print_output(element);
        }
    }

    select_scope scope_;
    list<text> defined_;
    list<node_id> ctes_;
    int depth_ = 0;
    bool in_setting_ = false;
};

struct plain_query_printer final : query_printer {
    using query_printer::query_printer;
};

constexpr void query_printer::print_table_filters(expr_id filters) {
    if (const string_buffer name = parameter_for_filters(graph, filters); !name.empty()) {
        out << '{' << name << ":Map(String, String)}";
        return;
    }
    out << '{';
    for (const expr_id entry : graph.operands(filters)) {
        string_buffer condition;
        plain_query_printer{condition, graph}.print_table_filter(graph.operand(entry, 0));
        out << (entry == graph.operand(filters, 0) ? text{} : text{", "}) << string_literal{graph[entry].name} << ": "
            << string_literal{condition.str()};
    }
    out << '}';
}

constexpr void print_query(string_buffer& out, const plan_view& graph, node_id root) {
    plain_query_printer{out, graph}.print_query(root);
}

}  // namespace pushdown::detail
