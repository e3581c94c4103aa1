#pragma once

#include <span>
#include <string>
#include <vector>

#include "pushdown/lint/placeholders.hpp"
#include "pushdown/parse/numbers.hpp"
#include "pushdown/plan/reach.hpp"

namespace pushdown::detail {

/// Gives each placeholder a type by its use, in a query that was bound while they had none.
class parameter_typing {
public:
    parameter_typing(const relation& query, std::span<const placeholder> placeholders) : graph_{query.body} {
        // A variable that is not used as a value may be a column or a whole condition.
        for (const placeholder& one : placeholders) types.emplace_back(one.is_text ? "Identifier" : "String");
        for_each_node(graph_, query.root, [&](node_id id) {
            const select_clauses& s = graph_.nodes[id].clauses();
            for (const expr_id number : {s.limit, s.offset, s.limit_by_count, s.limit_by_offset})
                give(number, types::uint64);
            for (const expr_id filter : {s.prewhere, s.where, s.having}) give_truth(filter);
            for_each_expression(graph_, graph_.nodes[id], [&](expr_id holder) {
                for_each_term(graph_, holder, has::parameter, [&](expr_id term) { type_arguments(term); });
            });
        });
    }

    std::vector<std::string> types;

private:
    std::string* type_of(expr_id id) {
        if (id == no_expr || graph_[id].kind != expr_kind::parameter ||
            graph_[id].result.family != type_family::nothing)
            return nullptr;
        const auto index = integer_value(graph_[id].name.from(1));
        return index && *index < static_cast<wide_int>(types.size()) ? &types[static_cast<std::size_t>(*index)]
                                                                     : nullptr;
    }

    void give(expr_id id, const type& wanted) {
        if (std::string* const own = type_of(id);
            own != nullptr && wanted.is_known() && wanted.family != type_family::nothing)
            *own = string_of(wanted.bare());
    }

    void give_truth(expr_id id) {
        if (const std::string* const own = type_of(id); own != nullptr && *own == "String") give(id, types::uint8);
    }

    /// A variable that is compared with a constant is as likely to be a column.
    void give_like(expr_id id, expr_id other) {
        if (const std::string* const own = type_of(id);
            own != nullptr && (*own == "String" || !graph_[other].is_constant()))
            give(id, graph_[other].result);
    }

    void type_members(expr_id tested, expr_id set) {
        give(set, graph_[tested].result.bare().array());
        if (graph_[set].role == op::tuple || graph_[set].role == op::array)
            for (const expr_id member : graph_.operands(set)) give_like(member, tested);
    }

    void type_pair(const expr& call, expr_id left, expr_id right) {
        const op role = call.role;
        if (is_comparison(role) || role == op::not_distinct || role == op::if_null || role == op::has_any ||
            role == op::has_all) {
            give_like(left, right);
            give_like(right, left);
        } else if (is_membership(role)) {
            type_members(left, right);
        } else if (role == op::has) {
            give(right, graph_[left].result.element());
            give(left, graph_[right].result.bare().array());
        } else if (role >= op::plus && role <= op::modulo) {
            give(left, graph_[right].role == op::interval ? types::datetime : types::int64);
            give(right, types::int64);
        } else if ((role == op::element && graph_[left].result.is_array()) || role == op::add_periods ||
                   role == op::subtract_periods) {
            give(right, types::int64);
        } else if (graph_[left].result.is_string() || graph_[left].result.is(type_family::map)) {
            give(right, types::string);
        }
    }

    void type_arguments(expr_id id) {
        const expr& e = graph_[id];
        const range_of<expr_id> arguments = graph_.operands(id);
        if (e.kind != expr_kind::call || arguments.empty()) return;
        if (e.role >= op::and_ && e.role <= op::not_)
            for (const expr_id operand : arguments) give_truth(operand);
        if (e.role == op::interval || e.callee->accepts == domain::number) give(arguments[0], types::int64);
        if (e.callee->accepts == domain::temporal || e.callee->accepts == domain::time)
            give(arguments[0], types::datetime);
        if (e.role == op::convert || e.role == op::cast) give(arguments[0], types::string);
        if (arguments.size == 2) type_pair(e, arguments[0], arguments[1]);
    }

    const plan_view& graph_;
};

}  // namespace pushdown::detail
