#pragma once

#include "pushdown/ksql/analysis/grouping.hpp"
#include "pushdown/ksql/analysis/join.hpp"
#include "pushdown/ksql/analysis/select_list.hpp"
#include "pushdown/support/name_index.hpp"

namespace pushdown::ksql::detail {

/// Follows the key through a query, and sorts the SELECT list into key columns and value columns.
///
/// FROM gives the records a key, PARTITION BY or GROUP BY may replace it, and each of its expressions must then be
/// selected exactly once. Faults are looked for in ksqlDB's order, so that of several we name the same one.
class query_planner : binder {
public:
    using binder::binder;

    constexpr void plan_query() {
        join_planner joined{*this};
        if (query.joins()) joined.plan();
        if (result.failed()) return;

        query.key = key_of_inputs();
        bind_condition(query.where, "WHERE");
        replace_key(query.group_by, refusal::grouping);
        replace_key(query.partition_by, refusal::partitioning);
        bind_condition(query.having, "HAVING");
        if (result.failed()) return;
        if (query.group_by.empty()) allow_synthetic_key();
        const list<selected> columns = select_list{*this, synthetic_}.expand();
        check_value_formats();
        if (query.joins()) joined.check_sources();
        if (result.failed()) return;

        list<expr_id> results;
        for (const selected& column : columns) results.push(column.value);
        check_grouping(*this, std::move(results));
        sort_into_key_and_value(columns);
        check_kind();
        if (query.joins()) joined.check_topology();
    }

private:
    constexpr void check_value_formats() {
        for (const input& read : query.inputs)
            if (read.from.value.form == format::kafka && (query.joins() || !query.group_by.empty()))
                result.refuse(refusal::format, read.position, "values in the KAFKA format cannot be ",
                              query.joins() ? text{"joined"} : text{"grouped"}, "; derive a copy of ", read.from.name,
                              " `WITH (VALUE_FORMAT='JSON')`");
    }

    constexpr list<expr_id> key_of_inputs() {
        list<expr_id> key;
        if (query.joins() && query.join.method != join_method::foreign_key)
            key.push(join_key());
        else
            for (int i = 0; i < query.inputs[left_side].from.key_count; ++i) key.push(column(left_side, i));
        return key;
    }

    /// The first side of the equality that is a bare column and is selected. A full join can rely on neither side.
    constexpr expr_id join_key() {
        for (const expr_id on : query.join.on)
            if (graph[on].kind == expr_kind::column && query.join.type != join_type::full) candidates_.push(on);
        for (const expr_id candidate : candidates_)
            if (is_selected(graph[candidate])) return candidate;
        if (!candidates_.empty()) return candidates_[0];
        int next = 0;
        const field key{unused_name(result, query.inputs, "ROWKEY", next), graph[query.join.on[left_side]].result};
        return synthetic_ = make_synthetic_key(key);
    }

    /// Asked before the items are bound, since the answer decides which names they can use.
    constexpr bool is_selected(const expr& wanted) const {
        const text& alias = query.inputs[wanted.node].alias;
        bool found = false;
        for (const expr_id item : query.items) {
            const expr_id id = graph[item].kind == expr_kind::alias ? graph.operand(item, 0) : item;
            const expr& e = graph[id];
            if (e.kind == expr_kind::star) found = found || e.name.empty() || e.name == alias;
            if (e.kind == expr_kind::identifier && e.name == wanted.name)
                found = found || e.operands.count == 0 || graph[graph.operand(id, 0)].name == alias;
        }
        return found;
    }

    constexpr void bind_condition(expr_id& condition, const text& clause) {
        condition = bind(condition);
        if (condition != no_expr && !is_boolean(graph[condition].result))
            result.refuse(refusal::types, graph[condition].span.begin, clause, " needs a BOOLEAN, and `",
                          sql(condition), "` is ", sql_type{graph[condition].result});
    }

    constexpr void replace_key(list<expr_id>& written, refusal why) {
        if (written.empty()) return;
        const bool partitions = why == refusal::partitioning;
        if (partitions && (query.reads_tables() || !query.group_by.empty())) {
            result.refuse(why, graph[written[0]].span.begin, "PARTITION BY re-keys streams only; ",
                          "a table gets another key from GROUP BY alone");
            return;
        }
        list<expr_id> key;
        for (expr_id& id : written) {
            id = bind(id);
            if (id == no_expr) return;
            const expr& e = graph[id];
            if (contains_same(graph, key, id)) result.refuse(why, e.span.begin, "the key has `", sql(id), "` twice");
            if (!is_null(e.result))
                key.push(id);
            else if (!partitions || written.size() > 1)
                result.refuse(why, e.span.begin, "NULL can only stand alone, in `PARTITION BY NULL`");
        }
        query.rekeys = key.size() != query.key.size();
        for (int i = 0; !query.rekeys && i < key.size(); ++i) query.rekeys = !same(graph, key[i], query.key[i]);
        query.key = std::move(key);
    }

    constexpr void sort_into_key_and_value(const list<selected>& columns) {
        list<int> key_columns{query.key.size(), none};
        list<int> value_columns;
        for (int i = 0; i < columns.size(); ++i) {
            int part = 0;
            while (part < query.key.size() && !same(graph, query.key[part], columns[i].value)) ++part;
            if (part == query.key.size())
                value_columns.push(i);
            else if (key_columns[part] == none)
                key_columns[part] = i;
            else
                refuse_repeated_key(columns[key_columns[part]], columns[i]);
        }
        if (value_columns.empty()) refuse_empty_value(columns[0]);
        if (key_columns.contains(none)) {
            refuse_missing_key(key_columns, columns);
            return;
        }

        query.made.key_count = key_columns.size();
        for (const int i : key_columns) add_field(columns[i], result.keep(sql(columns[i].value)));
        for (const int i : value_columns) {
            add_field(columns[i]);
            query.values.push(columns[i].value);
        }
    }

    constexpr void add_field(const selected& column, const text& definition = {}) {
        const type& held = graph[column.value].result;
        if (held == decimal_literal) refuse_decimal(column.position);
        if (is_null(held))
            result.refuse(refusal::types, column.position,
                          "NULL has no type; write `CAST(NULL AS STRING)` or the like");
        if (const int i = field_index_.find(column.name); i != none) {
            if (i < query.made.key_count && is_copy_of(column.value, query.key[i]))
                result.refuse(refusal::duplicate_name, column.position, "the key and its copy are both called `",
                              column.name, "`; rename the key: `", key_copy{query.fields[i].definition, column.name},
                              '`');
            result.refuse(refusal::duplicate_name, column.position, "two columns are called `", column.name,
                          "`; give one another alias");
        }
        field_index_.set(column.name, query.fields.push({column.name, held, definition}));
    }

    constexpr bool is_copy_of(expr_id id, expr_id key) const {
        return is_call(graph[id], operation::as_value) && same(graph, graph.operand(id, 0), key);
    }

    constexpr void refuse_repeated_key(const selected& first, const selected& again) {
        result.refuse(refusal::key_repeated, again.position, "the key `", sql(again.value),
                      "` is selected twice; to copy it into the value, write `AS_VALUE(", sql(again.value), ") AS ",
                      sql_name{again.name == first.name ? result.keep(again.name, "_COPY") : again.name}, '`');
    }

    constexpr void refuse_empty_value(const selected& key) {
        result.refuse(refusal::no_value_columns, key.position, query.made.name,
                      " would have a key and no value; select another column, or `",
                      key_copy{result.keep(sql(key.value)), key.name}, '`');
    }

    constexpr void refuse_missing_key(const list<int>& key_columns, const list<selected>& columns) {
        string_buffer why;
        why << query.made.name << " must select its key";
        if (!query.group_by.empty() || !query.partition_by.empty())
            why << ", which is what it is " << (query.group_by.empty() ? text{"partitioned"} : text{"grouped"})
                << " by";
        else if (synthetic_ != no_expr)
            why << ", which this join makes up because no column of its sources always holds it";
        why << ": add ";
        bool first = true;
        for (int part = 0; part < key_columns.size(); ++part) {
            if (key_columns[part] != none) continue;
            (std::exchange(first, false) ? why : why << " and ") << '`';
            write_missing(why, query.key[part], columns);
        }
        if (candidates_.size() == 2 && query.key[0] == candidates_[0]) why << " or `" << sql(candidates_[1]) << '`';
        result.refuse(refusal::key_missing, columns[0].position, why, " to the SELECT list");
    }

    /// Where a copy has taken the key's name, the key needs another.
    constexpr void write_missing(string_buffer& out, expr_id key, const list<selected>& columns) const {
        bool name_taken = false;
        for (const selected& column : columns) name_taken = name_taken || column.name == graph[key].name;
        out << sql(key) << (name_taken ? text{" AS ROWKEY`"} : text{"`"});
    }

    constexpr void check_kind() {
        const bool yields_table = query.reads_tables() || !query.group_by.empty();
        if (yields_table != query.made.is_table)
            result.refuse(refusal::wrong_kind, query.position, "this query yields a ",
                          yields_table ? text{"table; write `CREATE TABLE`"} : text{"stream; write `CREATE STREAM`"});
    }

    name_index field_index_;
    list<expr_id> candidates_;
    expr_id synthetic_ = no_expr;
};

}  // namespace pushdown::ksql::detail
