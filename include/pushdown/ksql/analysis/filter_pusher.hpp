#pragma once

#include "pushdown/ksql/analysis/join.hpp"

namespace pushdown::ksql::detail {

/// Moves each condition of a WHERE towards the start of the pipeline.
///
///     B = SELECT * FROM A PARTITION BY x            B = SELECT * FROM A WHERE c PARTITION BY x
///     C = SELECT * FROM B WHERE c              ->   C = SELECT * FROM B
///
///     J = SELECT * FROM L JOIN R ON e WHERE c  ->   F = SELECT * FROM L WHERE c
///                                                   J = SELECT * FROM F L JOIN R ON e
///
/// A record passes if every condition is true and none fails, so conditions can be taken apart and reordered.
/// Counterexample: in `L LEFT JOIN R WHERE R.x = 1`, filtering R would bring out L's records with NULLs instead.
/// Statements are visited once, last to first, and conditions only move to earlier ones, so this ends.
class filter_pusher {
public:
    /// Any stream but the `outputs` may lose records.
    constexpr filter_pusher(script& changed, range_of<text> outputs)
        : script_{changed}, graph_{changed.graph}, outputs_{outputs} {}

    constexpr void run() {
        for (int i = script_.statements.size() - 1; i >= 0; --i) {
            list<statement> filters;
            for (const node_id side : script_.statements[i].sides()) push(script_.statements[i], side, filters);
            for (statement& filter : filters) script_.statements.insert(i, std::move(filter));
        }
    }

private:
    constexpr void push(statement& reader, node_id side, list<statement>& filters) {
        if (!may_thin(reader, side)) return;
        const source_info& from = reader.inputs[side].from;
        const int producer = private_producer(from);
        list<expr_id> staying;
        list<expr_id> ahead_of_join;
        for (const expr_id condition : conjuncts_of(graph_, reader.where)) {
            const bool own =
                graph_[condition].uses(has::column) && all_columns(graph_, condition, [&](const expr& used) {
                    return used.node == side && used.index < from.fields.size;
                });
            if (own && producer != none && absorb(script_.statements[producer], condition)) continue;
            (own && reader.joins() && !from.values().empty() ? ahead_of_join : staying).push(condition);
        }
        reader.where = all_of(staying);
        if (!ahead_of_join.empty()) filters.push(filter_for(reader, side, all_of(ahead_of_join)));
    }

    /// Whether the reader's result is the same if records that its WHERE would drop never reach this side.
    constexpr bool may_thin(const statement& reader, node_id side) const {
        const source_info& from = reader.inputs[side].from;
        if (from.is_table || reads_position(reader, side)) return false;
        if (!reader.joins()) return true;
        // With GRACE PERIOD, any record may be the one that releases those without a partner.
        const bool releases = reader.join.keeps(side) && reader.join.within.grace != none;
        return !reader.join.keeps(other_side(side)) && !releases &&
               from.topic != reader.inputs[other_side(side)].from.topic;
    }

    constexpr bool reads_position(const statement& reader, node_id side) const {
        list<expr_id> used = reader.values;
        used.append(reader.key);
        for (const expr_id clause : {reader.where, reader.having, reader.join.condition}) used.push(clause);
        const int rowtime = reader.inputs[side].from.fields.size;
        bool found = false;
        for (const expr_id id : used)
            for_each_column(graph_, id, [&](const expr& e) { found = found || (e.node == side && e.index > rowtime); });
        return found;
    }

    /// The statement that writes the stream, if it is stateless and nobody else sees its topic.
    constexpr int private_producer(const source_info& stream) const {
        int producer = none;
        int uses = 0;
        for (int i = 0; i < script_.statements.size(); ++i) {
            const statement& other = script_.statements[i];
            if (other.made.name == stream.name) producer = i;
            uses += static_cast<int>(other.made.topic == stream.topic);
            for (const input& read : other.inputs) uses += static_cast<int>(read.from.topic == stream.topic);
        }
        for (const text& output : outputs_) uses += static_cast<int>(output == stream.name);
        return producer != none && uses == 2 && script_.statements[producer].inputs.size() == 1 ? producer : none;
    }

    /// Only for columns that are copied, and that come back from the topic as they went in: DELIMITED turns an empty
    /// string into NULL, and a bare NULL is a null record.
    constexpr bool absorb(statement& producer, expr_id condition) {
        const source_info& made = producer.made;
        const auto origin = [&](const expr& used) {
            return used.index < made.key_count ? producer.key[used.index]
                                               : producer.values[used.index - made.key_count];
        };
        const bool copied = all_columns(graph_, condition, [&](const expr& used) {
            const format form = (used.index < made.key_count ? made.key : made.value).form;
            return graph_[origin(used)].kind == expr_kind::column &&
                   (form != format::delimited || !used.result.is_string());
        });
        if (!copied || made.value.bare || made.value.form == format::kafka) return false;
        list<expr_id> conditions = conjuncts_of(graph_, producer.where);
        conditions.push(replace_columns(graph_, condition, [&](expr_id used) { return origin(graph_[used]); }));
        producer.where = all_of(conditions);
        return true;
    }

    /// A new stream that the reader takes in place of this side.
    constexpr statement filter_for(statement& reader, node_id side, expr_id condition) {
        input& read = reader.inputs[side];
        text name = script_.keep(reader.made.name, '_', read.alias, "_FILTERED");
        while (is_taken(name)) name = script_.keep(name, '_');
        statement filter{.made = {.name = name, .topic = name}, .where = condition};
        filter.items.push(graph_.add({.kind = expr_kind::star}));
        filter.inputs.push({read.from, read.from.name});
        read.from.name = read.from.topic = name;
        return filter;
    }

    constexpr bool is_taken(const text& name) const {
        bool taken = false;
        for (const statement& other : script_.statements)
            taken = taken || other.made.name == name || other.made.topic == name;
        return taken;
    }

    constexpr expr_id all_of(const list<expr_id>& conditions) {
        if (conditions.size() < 2) return conditions.empty() ? no_expr : conditions[0];
        return graph_.add({.kind = expr_kind::call,
                           .role = op::and_,
                           .index = static_cast<int>(operation::and_),
                           .result = types::boolean},
                          conditions);
    }

    script& script_;
    plan& graph_;
    range_of<text> outputs_;
};

}  // namespace pushdown::ksql::detail
