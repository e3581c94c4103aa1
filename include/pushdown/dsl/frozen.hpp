#pragma once

#include <concepts>
#include <type_traits>

#include "pushdown/dsl/sentence.hpp"
#include "pushdown/dsl/workspace.hpp"

/// Turns a definition into a `constexpr` relation, once, however many queries and contracts then use it.
/// A recipe is a type whose `build(workspace&)` leaves a bound relation there.
namespace pushdown::detail {

/// What a first build tells: how large the arrays must be, or what is wrong.
struct outline {
    int exprs = 0;
    int operands = 0;
    int nodes = 0;
    int columns = 0;
    int text_size = 0;
    verdict valid{answer::yes, {}};
};

/// A failure as one sentence. In parsed text it starts with the line and the column.
constexpr verdict describe_failure(const workspace& w) {
    if (w.file.empty() || w.problem.position == none) return {answer::unknown, w.problem.message.view()};
    int line = 1;
    int column = 1;
    for (const char c : w.file.substr(0, w.problem.position)) {
        line += c == '\n' ? 1 : 0;
        column = c == '\n' ? 1 : column + 1;
    }
    return because(answer::unknown, line, ':', column, ": ", w.problem.message);
}

template <class Recipe>
inline constexpr outline outline_of = [] {
    workspace w;
    Recipe::build(w);
    if (w.problem.failed) return outline{.valid = describe_failure(w)};
    const plan& graph = w.result_plan();
    return outline{graph.expr_count(), graph.operand_count(), graph.node_count(), graph.column_count(), w.store.size()};
}();

template <class Recipe>
inline constexpr auto objection_to =
    sentence_from<outline_of<Recipe>.valid.reason().size() + 1>(outline_of<Recipe>.valid.reason());

/// The names and types of a definition or query are right. If not, the compiler's message says what is wrong.
#ifdef __clang__
template <class Recipe, auto Why = objection_to<Recipe>>
concept well_formed = Why.text[0] == 0;
#else
template <class Recipe>
concept well_formed = upheld<objection_to<Recipe>, outline_of<Recipe>.valid.is_yes()>;
#endif

template <class Recipe>
inline constexpr auto recorded_text_of = [] {
    sentence<outline_of<Recipe>.text_size + 1> recorded;
    if constexpr (outline_of<Recipe>.text_size > 0) {
        workspace w;
        Recipe::build(w);
        w.store.record(recorded.text);
    }
    return recorded;
}();

template <int Exprs, int Operands, int Nodes, int Columns>
struct frozen_plan {
    relation head;
    expr exprs[Exprs + 1];
    expr_id operands[Operands + 1]{};
    node nodes[Nodes + 1];
    named_column columns[Columns + 1];

    constexpr explicit frozen_plan(const relation& built) : head{built} {
        head.body = {};
        for (int i = 0; i < Exprs; ++i) exprs[i] = built.body.exprs[i];
        for (int i = 0; i < Operands; ++i) operands[i] = built.body.operand_ids[i];
        for (int i = 0; i < Nodes; ++i) nodes[i] = built.body.nodes[i];
        for (int i = 0; i < Columns; ++i) columns[i] = built.body.columns[i];
    }

    constexpr relation view() const {
        relation whole = head;
        whole.body = {exprs, operands, nodes, columns};
        return whole;
    }
};

template <class Recipe>
inline constexpr auto frozen_plan_of = [] {
    static_assert(well_formed<Recipe>);
    constexpr const outline& sizes = outline_of<Recipe>;
    workspace w{recorded_text_of<Recipe>.text};
    Recipe::build(w);
    return frozen_plan<sizes.exprs, sizes.operands, sizes.nodes, sizes.columns>{w.result()};
}();

/// Builds a definition with the values in it as literals.
template <const auto& Definition>
struct with_values {
    static constexpr void build(workspace& w) {
        Definition.for_each_value([&w](const auto& value) { w.values.push(value.as_literal(w)); });
        std::remove_cvref_t<decltype(Definition)>::build(w);
    }
};

template <class T>
concept relation_definition = std::remove_cvref_t<T>::is_relation;

template <const auto& Definition>
using recipe_for =
    std::conditional_t<Definition.has_values, with_values<Definition>, std::remove_cvref_t<decltype(Definition)>>;

/// All that the analyses see of a table or view declared in C++.
template <const auto& Definition>
inline constexpr relation relation_of = frozen_plan_of<recipe_for<Definition>>.view();

}  // namespace pushdown::detail
