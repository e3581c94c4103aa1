#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "pushdown/parse/bind_relation.hpp"

namespace pushdown::detail {

/// Calls `visit` with each name that a definition reads, as far as its text alone tells.
inline void for_each_name_read(const owned_relation& written, const auto& visit) {
    const plan& graph = written.graph;
    name_index ctes;
    for (int id = 0; id < graph.node_count(); ++id)
        for (const expr_id item : graph.operands(declarations_of(graph, graph.nodes[id]).with))
            ctes.set(graph[item].name, id);
    for (int id = 0; id < graph.node_count(); ++id) {
        const node& n = graph.nodes[id];
        if (n.kind == node_kind::read && (!n.database.empty() || ctes.find(n.name) == none))
            visit(qualified_name{n.database, n.name});
    }
}

inline void for_each_dictionary_named(const plan& graph, const auto& visit) {
    for (const expr_id id : graph.expr_ids(0)) {
        const expr& call = graph[id];
        if (call.kind != expr_kind::call || call.operands.count == 0 || !call.name.starts_with("dict")) continue;
        const expr& name = graph[graph.operand(id, 0)];
        if (name.is_string_literal())
            visit(split_name(name.name));
        else if (name.kind == expr_kind::identifier)
            visit(qualified_name{name.operands.count > 0 ? graph[graph.operand(graph.operand(id, 0), 0)].name : text{},
                                 name.name});
    }
}

inline relation stand_in_for(const relation& unread) {
    relation made;
    made.id = unread.id;
    made.kind = relation_kind::other;
    made.position = unread.position;
    made.is_stand_in = true;
    return made;
}

/// Binds a set of definitions, each after those that it reads. One that cannot be bound spoils only its readers.
class schema_binder {
public:
    struct item {
        owned_relation* written = nullptr;
        text current_database;
        std::unique_ptr<owned_relation> bound;
        enum class state : std::uint8_t { waiting, started, done } stage = state::waiting;
        failure problem;
        bool in_circle = false;
    };

    explicit schema_binder(text_store& store) : store_{store} {}

    /// Whether the readers of a definition that cannot be bound get a stand-in for it, and so are not spoilt.
    bool has_stand_ins = false;

    int add(owned_relation& written, const text& current_database) {
        const int index = names.add(written.get());
        names.entries[index].problem = "it is defined through itself";
        items.push_back({&written, current_database, nullptr, {}, {}});
        return index;
    }

    /// With a stack of its own: a chain of views may be longer than the machine's allows.
    void bind(int wanted) {
        std::vector<int> stack{wanted};
        while (!stack.empty()) {
            const int index = stack.back();
            item& next = items[index];
            if (next.stage == item::state::waiting) {
                next.stage = item::state::started;
                push_sources(next, stack);
            } else if (next.stage == item::state::done) {
                stack.pop_back();
            } else if (const int missing = attempt(index, stack); missing != none) {
                stack.push_back(missing);
            }
        }
    }

    directory names;
    std::deque<item> items;

private:
    void push_sources(const item& reader, std::vector<int>& stack) const {
        const auto push = [&](const qualified_name& id) {
            const int source = names.find(id, reader.written->head.id.database, reader.current_database);
            if (source != none && items[source].stage == item::state::waiting) stack.push_back(source);
        };
        for_each_name_read(*reader.written, push);
        for_each_dictionary_named(reader.written->graph, push);
        for_each_target(reader.written->head, names, reader.current_database, push);
    }

    /// Returns an item that has to be bound first, if binding met one.
    int attempt(int index, const std::vector<int>& stack) {
        item& own = items[index];
        own.problem = {};
        own.bound = std::make_unique<owned_relation>();
        const int blocker = bind_relation(
            own.written->head, *own.bound,
            {names, store_, own.problem, false, false, own.written->head.id.database, own.current_database});
        if (blocker != none && items[blocker].stage == item::state::waiting) return blocker;
        // A materialized view is read from its table, which outlives the sources of its query.
        if (relation& head = own.written->head; own.problem.failed && head.kind == relation_kind::materialized_view &&
                                                head.outlived_its_types && head.declared.count > 0 &&
                                                head.root != no_node) {
            head.root = no_node;
            return attempt(index, stack);
        }

        own.stage = item::state::done;
        own.in_circle = blocker != none && (blocker == index || items[blocker].stage == item::state::started);
        if (own.in_circle) own.problem.message = circle_from(blocker, stack);
        directory::entry& entry = names.entries[index];
        if (own.problem.failed && has_stand_ins) {
            own.bound = std::make_unique<owned_relation>();
            own.bound->head = stand_in_for(own.written->head);
        }
        if (!own.problem.failed || has_stand_ins)
            entry = {&own.bound->get()};
        else
            entry.problem = blocker != none ? names.entries[blocker].problem : store_.keep(own.problem.message);
        constexpr int most_suggestions = 100;
        if (own.problem.failed && ++failures_ == most_suggestions) names.suggests = false;
        return none;
    }

    /// `a reads b, which reads a`. What is being bound stands on the stack, each above its reader.
    string_buffer circle_from(int first, const std::vector<int>& stack) const {
        constexpr int most_named = 10;
        string_buffer words;
        words << items[stack.back()].written->head.id << " reads ";
        const auto start = std::ranges::find(stack.rbegin(), stack.rend(), first).base() - 1;
        int named = 0;
        for (auto at = start; *at != stack.back() && named < most_named; ++at) {
            if (items[*at].stage != item::state::started) continue;
            words << items[*at].written->head.id
                  << (++named < most_named ? text{", which reads "} : text{", and so on to "});
        }
        words << items[stack.back()].written->head.id;
        return words;
    }

    text_store& store_;
    int failures_ = 0;
};

}  // namespace pushdown::detail
