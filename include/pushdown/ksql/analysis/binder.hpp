#pragma once

#include "pushdown/ksql/analysis/typing.hpp"
#include "pushdown/ksql/model/printer.hpp"
#include "pushdown/plan/traversal.hpp"

namespace pushdown::ksql::detail {

/// Resolves the names in one query's expressions, and types them. After a failure it gives `none`.
class binder {
public:
    constexpr binder(script& within, statement& bound) : result{within}, graph{within.graph}, query{bound} {}

    constexpr expr_id bind(expr_id id) {
        if (id == no_expr || result.failed()) return no_expr;
        const expr& e = graph[id];
        expr_id bound = no_expr;
        if (e.kind == expr_kind::identifier)
            bound = column_named(id);
        else if (e.kind == expr_kind::literal)
            bound = literal(id);
        else if (e.kind == expr_kind::call)
            bound = call(id);
        else
            result.refuse(refusal::syntax, e.span.begin, "expected one expression here");
        return result.failed() ? no_expr : bound;
    }

    constexpr expr_id column(node_id side, int index, int position = none) {
        const field& read = query.inputs[side].from.at(index);
        return column(side, index, read, position);
    }

    /// The key that a join makes up. Its name resolves only after `allow_synthetic_key`.
    constexpr expr_id make_synthetic_key(const field& key) {
        synthetic_ = key;
        return column(synthetic_key, 0, key, none);
    }
    constexpr void allow_synthetic_key() { synthetic_allowed_ = true; }

    /// The input called `alias`.
    constexpr node_id side_called(const text& alias, int position) {
        suggestion hint{alias};
        for (const node_id side : query.sides()) {
            const input& read = query.inputs[side];
            if (read.alias == alias) return side;
            if (read.from.name == alias)
                result.refuse(refusal::unknown_name, position, '`', alias, "` is called `", read.alias, "` here");
            hint.offer(read.alias);
        }
        result.refuse(refusal::unknown_name, position, "the query reads no source called `", alias, '`', hint);
        return no_node;
    }

    constexpr void refuse_decimal(int position) {
        result.leave_out(position, "a DECIMAL result (`1.5` is a DECIMAL, `1.5E0` a DOUBLE)");
    }

    constexpr sql_expression sql(expr_id id) const { return {graph, query.inputs, id}; }

    script& result;
    plan& graph;
    statement& query;

private:
    constexpr expr_id column(node_id side, int index, const field& read, int position) {
        return graph.add({.kind = expr_kind::column,
                          .traits = has::column,
                          .node = side,
                          .index = index,
                          .name = read.name,
                          .result = read.result,
                          .span = {position, position}});
    }

    constexpr expr_id column_named(expr_id id) {
        const expr& e = graph[id];
        const node_id only =
            e.operands.count == 0 ? no_node : side_called(graph[graph.operand(id, 0)].name, e.span.begin);
        expr_id found = no_expr;
        for (const node_id side : query.sides()) {
            const int index = only == no_node || only == side ? query.inputs[side].from.find_readable(e.name) : none;
            if (index == none) continue;
            const expr_id read = column(side, index, e.span.begin);
            if (found != no_expr)
                result.refuse(refusal::ambiguous_name, e.span.begin, "both sides of the join have `", e.name,
                              "`; write `", sql(found), "` or `", sql(read), '`');
            found = read;
        }
        if (found == no_expr && only == no_node && e.name == synthetic_.name) {
            if (!synthetic_allowed_)
                result.refuse(refusal::unknown_name, e.span.begin, '`', e.name,
                              "` is made up by the join, and only a SELECT list without GROUP BY can read it; "
                              "derive the join first");
            return column(synthetic_key, 0, synthetic_, e.span.begin);
        }
        if (found == no_expr) refuse_column(e, only == no_node ? left_side : only, only == no_node && query.joins());
        return found;
    }

    constexpr void refuse_column(const expr& e, node_id side, bool or_right) {
        const source_info& from = query.inputs[side].from;
        string_buffer why;
        why << "no column `" << e.name << "` in " << from.name;
        if (or_right) why << " or " << query.inputs[right_side].from.name;
        if (e.name == "ROWKEY" && from.key_count > 0) {
            string_buffer key;
            key << sql(column(side, 0));
            why << ": its key is called `" << from.fields[0].name << "`; to have it in the value too, select `"
                << key_copy{key.str(), from.fields[0].name} << '`';
        } else if (e.name == "ROWKEY") {
            why << ": a stream has no key column unless one is declared `KEY`";
        } else if (is_alias(e.name)) {
            why << ": an alias of the SELECT list cannot be read; repeat its expression";
        } else {
            suggestion hint{e.name};
            for (const input& read : query.inputs)
                for (int i = 0; i < read.from.width(); ++i) hint.offer(read.from.at(i).name);
            why << hint;
            if (has_lower_case(hint.best())) why << " It needs backquotes: a bare name is folded to upper case";
        }
        result.refuse(refusal::unknown_name, e.span.begin, why);
    }

    constexpr bool is_alias(const text& name) const {
        bool found = false;
        for (const expr_id item : query.items)
            found = found || (item != no_expr && graph[item].kind == expr_kind::alias && graph[item].name == name);
        return found;
    }

    /// The parser typed numbers as ClickHouse does.
    constexpr expr_id literal(expr_id id) {
        expr e = graph[id];
        if (!e.result.is_number() || e.result == types::boolean) return id;
        const bool exponent = e.name.contains('e') || e.name.contains('E');
        if (e.result.is_integer() && e.integer <= INT64_MAX)
            e.result = e.integer >= INT32_MIN && e.integer <= INT32_MAX ? types::int32 : types::int64;
        else if (exponent || e.name.contains('.'))
            e.result = exponent ? types::float64 : decimal_literal;
        else
            result.refuse(refusal::types, e.span.begin, "this number does not fit a BIGINT");
        return graph.add(e);
    }

    constexpr expr_id call(expr_id id) {
        const expr& e = graph[id];
        const bool lists = e.name == "in" || e.name == "notIn";
        list<expr_id> operands;
        for (int i = 0; i < e.operands.count; ++i) {
            const expr_id written = graph.operand(id, i);
            const bool spread = lists && i == 1 && graph[written].kind == expr_kind::list;
            for (const expr_id item : spread ? graph.operands(written) : range_of<expr_id>{&written, 1})
                operands.push(bind(item));
        }
        if (result.failed()) return no_expr;
        if (e.name == "notIn") return negated(typed(operation::in, e, operands), e);
        if (e.name == "notLike") return negated(typed(operation::like, e, operands), e);
        if (e.name == "concat") return typed(operation::concat, e, operands);
        if (is_not_between(id)) return not_between(operands, e);

        suggestion hint{e.name};
        for (int i = 0; i < operation_count; ++i)
            if (operations[i].name.hash == e.name.hash && operations[i].name == e.name)
                return typed(static_cast<operation>(i), e, operands);
        for (int i = static_cast<int>(operation::as_value); i < operation_count; ++i) hint.offer(operations[i].name);
        result.refuse(refusal::unsupported, e.span.begin, "the function `", e.name, "` is not among those modelled",
                      hint);
        return no_expr;
    }

    constexpr expr_id negated(expr_id condition, const expr& written) {
        return result.failed() ? no_expr : typed(operation::not_, written, {&condition, 1});
    }

    /// The parser makes `x < a OR x > b` of NOT BETWEEN, sharing `x`. For a NULL that is false, and ksqlDB says true.
    constexpr bool is_not_between(expr_id id) const {
        const range_of<expr_id> sides = graph.operands(id);
        return graph[id].name == "or" && sides.size == 2 && graph[sides[0]].operands.count == 2 &&
               graph[sides[1]].operands.count == 2 && graph.operand(sides[0], 0) == graph.operand(sides[1], 0);
    }
    constexpr expr_id not_between(range_of<expr_id> outside, const expr& written) {
        const expr_id bounds[] = {typed(operation::greater_or_equals, written, graph.operands(outside[0])),
                                  typed(operation::less_or_equals, written, graph.operands(outside[1]))};
        return negated(typed(operation::and_, written, {bounds, 2}), written);
    }

    constexpr expr_id typed(operation does, const expr& written, range_of<expr_id> operands) {
        const operation_info& info = info_of(does);
        const bool counted = operands.size >= info.fewest && (info.most == none || operands.size <= info.most);
        const type returns = counted ? call_typing{graph, operands}.of(does, written.result) : types::unknown;
        if (!returns.is_known()) refuse_operands(does, written, operands);
        if (returns == decimal_literal ||
            (does == operation::cast && returns.is_string() && graph[operands[0]].result == decimal_literal))
            refuse_decimal(written.span.begin);
        return graph.add({.kind = expr_kind::call,
                          .role = does == operation::and_ ? op::and_ : op::other,
                          .traits = is_aggregate(does) ? has::aggregate : 0,
                          .index = static_cast<int>(does),
                          .name = does == operation::cast ? result.keep(sql_type{returns}) : info.name,
                          .result = returns,
                          .span = written.span},
                         operands);
    }

    constexpr void refuse_operands(operation does, const expr& written, range_of<expr_id> operands) {
        const operation_info& info = info_of(does);
        string_buffer given;
        bool has_null = false;
        for (int i = 0; i < operands.size; ++i) {
            const type& t = graph[operands[i]].result;
            (i > 0 ? given << ", " : given) << sql_type{t};
            has_null = has_null || is_null(t);
            if (t == decimal_literal && does > operation::modulo) refuse_decimal(written.span.begin);
            if (graph[operands[i]].kind == expr_kind::column && graph[operands[i]].name == "ROWTIME" &&
                info.binds == precedence::comparison)
                result.leave_out(written.span.begin, "comparing ROWTIME with anything but a number");
            if (t.is_array() && does == operation::cast) result.leave_out(written.span.begin, "a cast of an ARRAY");
        }
        if (does == operation::in) result.leave_out(written.span.begin, "IN over mixed types (", given, ')');
        if (does == operation::cast)
            result.refuse(refusal::types, written.span.begin, given, " cannot be cast to ", sql_type{written.result});
        result.refuse(refusal::types, written.span.begin, '`', info.spelling.empty() ? info.name : info.spelling,
                      "` does not take (", given, ')',
                      has_null && info.binds == precedence::comparison ? text{"; write `IS NULL`"} : text{});
    }

    field synthetic_;
    bool synthetic_allowed_ = false;
};

}  // namespace pushdown::ksql::detail
