#pragma once

#include <cstdint>
#include <utility>

#include "pushdown/parse/binding_settings.hpp"
#include "pushdown/plan/relation.hpp"

namespace pushdown::detail::binding {

/// The names that one SELECT brings: its aliases, its CTEs and its sources.
struct scope {
    struct alias {
        text name;
        expr_id syntax = no_expr;
        int next = none;  ///< In its bucket.
        bool from_with = false;
        bool binding = false;  ///< Within its own definition, the name means the column.
        expr_id bound = no_expr;
    };
    struct cte {
        text name;
        node_id syntax = no_node;
        bool materialized = false;
        node_id bound = no_node;
        bool binding = false;
    };

    int outer = none;
    bool sees_outer_columns = false;  ///< A subquery in an expression does; one in FROM does not.
    bool correlated = false;
    binding_settings settings;
    bool typed = false;
    bool in_filter = false;
    bool replaces = false;  ///< It has `* REPLACE`.
    node_id from = no_node;
    int hint = 0;
    list<alias> aliases{};
    list<int> alias_buckets{};  ///< Chained by hand: `name_index` would double the cost of a wide view to the compiler.
    list<cte> ctes{};
    list<expr_id> captures{};
    expr_id windows = no_expr;
    bool uses_merged_column = false;  ///< One of USING or of ARRAY JOIN.

    constexpr int find_alias(const text& name) const {
        const unsigned count = alias_buckets.size();
        int index = count == 0 ? none : alias_buckets[name.hash % count];
        while (index != none && aliases[index].name != name) index = aliases[index].next;
        return index;
    }

    constexpr void reserve_aliases(int count) {
        aliases.reserve(count);
        alias_buckets = list<int>{2 * count + 1, none};
        for (int i = 0; i < aliases.size(); ++i)
            aliases[i].next = std::exchange(alias_buckets[aliases[i].name.hash % alias_buckets.size()], i);
    }

    /// The first of a name counts.
    constexpr void declare_alias(const text& name, expr_id value, bool from_with = false) {
        if (aliases.size() == aliases.capacity()) reserve_aliases(2 * aliases.size() + 4);
        int& first = alias_buckets[name.hash % alias_buckets.size()];
        if (first == none || find_alias(name) == none) first = aliases.push({name, value, first, from_with});
    }
};

/// The scopes from the outermost SELECT to the one at hand. A CTE is bound in the scope of its WITH, so the current one
/// need not be the last.
class scope_stack {
public:
    int current = none;

    constexpr scope& operator[](int level) { return all_[level]; }
    constexpr const scope& operator[](int level) const { return all_[level]; }

    /// Returns the level to go back to.
    constexpr int enter(scope added) { return std::exchange(current, all_.push(std::move(added))); }
    constexpr void leave(int previous) {
        all_.pop();
        current = previous;
    }
    /// The alias of this name around the current SELECT: its scope and index, or `none`.
    constexpr std::pair<int, int> outer_alias(const text& name, bool only_from_with = true) const {
        for (int level = all_[current].outer; level != none; level = all_[level].outer) {
            const int index = all_[level].find_alias(name);
            if (index != none && (all_[level].aliases[index].from_with || !only_from_with) &&
                !all_[level].aliases[index].binding)
                return {level, index};
        }
        return {none, none};
    }

    /// The CTE that a read means: its scope and index, or `none`.
    constexpr std::pair<int, int> find_cte(const node& read) const {
        for (int level = current; level != none && read.database.empty() && !read.table().resolved;
             level = all_[level].outer)
            for (int i = 0; i < all_[level].ctes.size(); ++i)
                if (all_[level].ctes[i].name == read.name && !all_[level].ctes[i].binding) return {level, i};
        return {none, none};
    }

private:
    list<scope> all_;
};

/// The variables of the lambdas and functions around the term at hand.
struct variable_stack {
    struct variable {
        text name;
        expr_id value = no_expr;
    };

    list<variable> all{};
    int first_visible = 0;           ///< An alias's definition and a subquery see none from outside.
    int first_argument = INT32_MAX;  ///< While a stored function is expanded.

    /// Returns the `first_visible` to go back to.
    constexpr int hide() { return std::exchange(first_visible, all.size()); }

    constexpr expr_id find(const plan_view& graph, const text& name) const {
        for (int i = all.size() - 1; i >= first_visible; --i)
            if (all[i].name == name) return all[i].value;
        // A function's subqueries see its arguments. Only a constant means there what it means outside.
        for (int i = first_visible - 1; i >= first_argument; --i)
            if (all[i].name == name && graph[all[i].value].is_constant()) return all[i].value;
        return no_expr;
    }
};

}  // namespace pushdown::detail::binding
