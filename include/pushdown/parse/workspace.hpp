#pragma once

#include <utility>

#include "pushdown/parse/bind_relation.hpp"
#include "pushdown/plan/profile.hpp"
#include "pushdown/plan/trace_entry.hpp"

namespace pushdown::detail {

/// Where one table, view or query is written down, bound and perhaps rewritten, whichever way it came in.
class workspace {
public:
    constexpr workspace() = default;
    constexpr workspace(char* text_room, int capacity) : store{text_room, capacity} {}

    text_store store;
    failure problem;
    owned_relation written;
    directory names;
    text source;            ///< The SQL that it was parsed from, for as long as no rule has changed it.
    std::string_view file;  ///< The whole of a text that the compiler parses, for the places in its messages.
    text format;
    bool is_draft = false;
    bool in_query = false;  ///< A typed SELECT is being written down.
    list<trace_entry> trace;

    /// Literals to stand for the run-time values of a typed tree, in order. Without them, those become parameters.
    list<expr_id> values;
    int values_seen = 0;

    /// The variant of a typed tree that is written down: a bit for each choice that is still to come.
    unsigned choices = 0;
    constexpr bool take_choice() { return (std::exchange(choices, choices >> 1U) & 1U) != 0; }

    constexpr void bind(const binding_context& context) {
        if (!problem.failed) bind_relation(written.get(), *latest_, context);
    }
    constexpr void bind() {
        bind({.names = names,
              .store = store,
              .problem = problem,
              .is_draft = is_draft,
              .session = session(),
              .checks_calls = true});
    }

    /// `write(owned_relation&)` makes the next form of the result, and says whether that is to be kept.
    constexpr void transform(const auto& write) {
        owned_relation* const next = stages_[stages_.push(new owned_relation)];
        trace.truncate(0);
        if (problem.failed || !write(*next)) return;
        latest_ = next;
        source = {};
        changed_ = true;
    }

    constexpr bool changed() const { return changed_; }
    constexpr const relation& result() { return latest_->get(); }
    constexpr const plan& result_plan() const { return latest_->graph; }

    workspace(const workspace&) = delete;
    workspace& operator=(const workspace&) = delete;
    constexpr ~workspace() {
        for (const owned_relation* stage : stages_) delete stage;
    }

private:
    /// A query's columns have the types that the schema's profile gives them. A view keeps those of its creation.
    constexpr binding_settings session() const {
        if (!written.head.id.name.empty()) return {};
        for (int i = 0; i < written.graph.node_count(); ++i)
            if (const table_details& read = written.graph.nodes[i].table(); read.resolved && read.source->has_profile)
                return session_of(*read.source->own_profile);
        for (const auto& entry : names.entries)  // the sources of SQL text
            if (entry.found->has_profile) return session_of(*entry.found->own_profile);
        return {};
    }

    static constexpr binding_settings session_of(const profile& server) {
        const settings& given = data_of(server).values;
        return {.join_use_nulls = given.join_use_nulls,
                .group_by_use_nulls = given.group_by_use_nulls,
                .cast_keep_nullable = given.cast_keep_nullable};
    }

    owned_relation bound_;
    owned_relation* latest_ = &bound_;
    list<owned_relation*> stages_;
    bool changed_ = false;
};

}  // namespace pushdown::detail
