#pragma once

#include <concepts>
#include <type_traits>

#include "pushdown/dsl/sentence.hpp"
#include "pushdown/parse/workspace.hpp"

/// Turns a definition or a query into a `constexpr` relation, once, however many checks and contracts then use it.
/// A recipe is a type whose `build(workspace&)` leaves a bound relation there. Its `width` is about the number of
/// columns that it lists.
namespace pushdown::detail {

using builder = void (*)(workspace&);

struct plan_size {
    int exprs = 0;
    int operands = 0;
    int nodes = 0;
    int columns = 0;
    int chars = 0;
    int rule_uses = 0;
};

/// A bound relation with the arrays that it points into. If they prove too small, it only says what it needs.
/// The `{}` after each array matters: without it, g++ constructs the elements one by one.
template <plan_size Room>
struct frozen_plan {
    bool failed = false;
    bool fits = false;
    plan_size needed;
    relation head;
    text source;  ///< As in `workspace`, and so is `format`.
    text format;
    expr exprs[Room.exprs + 1]{};
    expr_id operands[Room.operands + 1]{};
    node nodes[Room.nodes + 1]{};
    named_column columns[Room.columns + 1]{};
    char chars[Room.chars + 1]{};
    trace_entry trace[Room.rule_uses + 1]{};

    constexpr explicit frozen_plan(builder build) {
        workspace w{chars, Room.chars};
        build(w);
        const plan& graph = w.result_plan();
        const plan_size size{graph.expr_count(),   graph.operand_count(), graph.node_count(),
                             graph.column_count(), w.store.size(),        w.trace.size()};
        needed = size;
        failed = w.problem.failed;
        fits = !failed && size.exprs <= Room.exprs && size.operands <= Room.operands && size.nodes <= Room.nodes &&
               size.columns <= Room.columns && size.chars <= Room.chars && size.rule_uses <= Room.rule_uses;
        if (!fits) return;
        for (int i = 0; i < size.exprs; ++i) exprs[i] = graph.exprs[i];
        for (int i = 0; i < size.operands; ++i) operands[i] = graph.operand_ids[i];
        for (int i = 0; i < size.nodes; ++i) nodes[i] = graph.nodes[i];
        for (int i = 0; i < size.columns; ++i) columns[i] = graph.columns[i];
        for (int i = 0; i < size.rule_uses; ++i) trace[i] = w.trace[i];
        head = w.result();
        source = w.source;
        format = w.format;
        head.body = {exprs, operands, nodes, columns};
    }
};

/// Enough for most plans of that width. It goes in steps, so that few sizes are instantiated.
template <class Recipe>
constexpr plan_size likely_size() {
    const int columns = (Recipe::width::value + 15) / 16 * 16;
    plan_size size{columns * 5 / 4 + 32, columns / 2 + 48, columns / 8 + 8, columns, 128};
    if constexpr (requires { Recipe::likely_rule_uses; }) size.rule_uses = Recipe::likely_rule_uses;
    return size;
}

/// A size is known only after a build, so the first one is given room by a guess, and most need no second.
template <class Recipe>
inline constexpr frozen_plan<likely_size<Recipe>()> first_build{&Recipe::build};

template <class Recipe>
inline constexpr frozen_plan<first_build<Recipe>.needed> second_build{&Recipe::build};

/// The build that holds the whole of a recipe's plan, unless that has `failed`.
template <class Recipe>
constexpr const auto& frozen() {
    if constexpr (first_build<Recipe>.fits || first_build<Recipe>.failed)
        return first_build<Recipe>;
    else
        return second_build<Recipe>;
}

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

constexpr verdict try_building(builder build) {
    workspace w;
    build(w);
    return w.problem.failed ? describe_failure(w) : verdict{answer::yes, {}};
}

template <class Recipe>
inline constexpr verdict failure_of = try_building(&Recipe::build);

/// What is wrong with a recipe; an empty sentence if nothing is. `void` stands for all that are known to be right.
template <class Recipe>
inline constexpr auto objection_to = sentence_of<failure_of<Recipe>>;
template <>
inline constexpr sentence<1> objection_to<void>{};

/// A query that may still get its GROUP BY.
template <class Query>
struct draft {
    static constexpr void build(workspace& w) {
        w.is_draft = true;
        Query::build(w);
    }
};

/// What is no recipe, such as a query that was parsed at run time, has been checked already.
template <class Recipe>
concept failing = requires { typename Recipe::width; } && first_build<Recipe>.failed;

template <class Recipe, class Suspect>
using if_failed = std::conditional_t<failing<Recipe>, Suspect, void>;

/// Asserts that the names and types of a definition or query are right.
template <class Recipe>
using well_formed = upheld<objection_to<if_failed<Recipe, Recipe>>>;

/// The same for a query that is not finished.
template <class Query>
using well_begun = upheld<objection_to<if_failed<Query, draft<Query>>>>;

/// Builds a definition with the values in it as literals.
template <const auto& Definition>
struct with_values {
    using width = std::remove_cvref_t<decltype(Definition)>::width;
    static constexpr void build(workspace& w) {
        w.choices = Definition.variant();
        Definition.for_each_value([&w](const auto& value) { w.values.push(value.as_literal(w)); });
        std::remove_cvref_t<decltype(Definition)>::build(w);
    }
};

template <class T>
concept relation_definition = requires { typename std::remove_cvref_t<T>::is_relation; };

/// A view is its query, as that was built to check its last clause, under a name.
template <class Definition>
struct same_plan_as : std::type_identity<Definition> {};
template <class View>
    requires requires { typename View::query; }
struct same_plan_as<View> : std::type_identity<typename View::query> {};

template <const auto& Definition>
constexpr relation relation_defined_by() {
    using written = std::remove_cvref_t<decltype(Definition)>;
    static_assert(relation_definition<written>, "pushdown: this is no table, view or query");
    using recipe =
        std::conditional_t<written::has_values, with_values<Definition>, typename same_plan_as<written>::type>;
    static_assert(well_formed<recipe>::value);
    relation made = frozen<recipe>().head;
    if constexpr (requires { written::id; }) made.id = written::id;
    return made;
}

/// All that the analyses see of a table or view declared in C++.
template <const auto& Definition>
inline constexpr relation relation_of = relation_defined_by<Definition>();

}  // namespace pushdown::detail
