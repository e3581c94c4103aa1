#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>

#include "pushdown/parse/bind_relation.hpp"
#include "pushdown/parse/definition_store.hpp"

namespace pushdown::detail {

/// Counts the columns that no text spells out. `*` over a wide table gives many for few bytes.
class column_budget {
public:
    explicit column_budget(failure& problem) : problem_{problem} {}

    void spend(int columns, int position) {
        spent_ += std::max(columns, 0);
        if (spent_ > limits::derived_columns)
            problem_.report(position, "the schema's views and copies take more than ", limits::derived_columns,
                            " columns from their sources");
    }

    bool has_room() const { return !problem_.failed; }

private:
    failure& problem_;
    long long spent_ = 0;
};

/// Works out the columns that the engine gave a definition when it was created. It binds that definition alone, over
/// stand-ins for its sources that have nothing but their columns of that moment.
class column_settler {
public:
    column_settler(const definition_store& definitions, const macro_table& macros, text_store& store,
                   column_budget& budget)
        : definitions_{definitions}, macros_{macros}, store_{store}, budget_{budget} {}

    /// False if its columns are not known, or not its own.
    bool settle(definition& subject) {
        asked_.clear();
        return settle(subject, 0);
    }

private:
    /// None if they are open, as those of a table function are; nothing if the definition cannot be bound.
    using found_columns = std::optional<list<named_column>>;

    bool settle(definition& subject, int depth) {
        if (subject.columns || subject.follows_sources()) return subject.columns.has_value();
        const found_columns& found = columns_once(subject, subject.made_at, depth);
        if (!found || found->empty()) return false;
        subject.columns.emplace(*found);
        asked_.erase(&subject);
        // A table has nothing more to do with the query that it was made from.
        if (relation& head = subject.written.head; !head.is_view() && head.kind != relation_kind::materialized_view)
            head.root = no_node;
        return true;
    }

    /// Views in a circle find nothing in each other.
    const found_columns& columns_once(definition& subject, int moment, int depth) {
        const auto [at, is_new] = asked_.try_emplace(&subject);
        found_columns& found = at->second;
        if (is_new && depth < limits::plan_depth && budget_.has_room())
            found = subject.takes_columns_from_query() ? query_columns(subject, moment, depth) : own_columns(subject);
        return found;
    }

    /// A column that has only a default gets its type.
    found_columns own_columns(definition& subject) {
        list<named_column> columns;
        columns.append(subject.written.graph.columns_in(subject.written.head.declared));
        const auto is_typed = [](const named_column& column) { return column.result.is_known(); };
        if (subject.written.head.is_view() || std::ranges::all_of(columns, is_typed)) return columns;
        relation table = subject.written.get();
        table.root = no_node;
        owned_relation bound;
        directory nothing;
        if (bind(table, subject, nothing, bound))
            for (int i = 0; i < columns.size(); ++i) columns[i].result = columns_of(bound.get())[i].result;
        return columns;
    }

    found_columns query_columns(definition& subject, int moment, int depth) {
        struct stand_in {
            list<named_column> columns;
            relation head{};
        };
        std::deque<stand_in> sources;
        directory names;
        for (const qualified_name& id : mentioned_names{subject, macros_}.all) {
            definition* const named = definitions_.source_of(subject, id);
            if (named == nullptr) continue;
            const bool hides = named->id().database == temporary_database;
            const qualified_name own = hides ? qualified_name{subject.made_in.database, id.name} : named->id();
            if (names.find(own) != none && names.entries[names.find(own)].found->id == own) continue;
            found_columns columns = columns_of_source(definitions_.unaliased(named), moment, depth + 1);
            if (!columns) continue;
            stand_in& source = sources.emplace_back(stand_in{std::move(*columns)});
            source.head.id = own;
            source.head.kind = relation_kind::other;
            source.head.body.columns = source.columns.begin();
            source.head.declared.count = source.columns.size();
            budget_.spend(source.columns.size() / reads_per_column, subject.made_at);
            names.add(source.head);
        }
        owned_relation bound;
        if (!bind(subject.written.get(), subject, names, bound)) return std::nullopt;
        const relation& made = bound.get();
        list<named_column> columns;
        if (made.body.nodes[made.root].open) return columns;
        const bool renames = subject.written.head.declared.count > 0;
        for (const named_column& column : columns_of(made))
            columns.push({.name = column.name, .result = column.result, .named_by_engine = renames});
        budget_.spend(columns.size(), subject.made_at);
        return columns;
    }

    found_columns columns_of_source(definition* source, int moment, int depth) {
        if (source == nullptr) return std::nullopt;
        if (settle(*source, depth)) return source->columns->as_of(moment);
        return columns_once(*source, moment, depth);
    }

    bool bind(const relation& written, const definition& subject, directory& names, owned_relation& bound) {
        failure problem;
        names.macros = &macros_;
        names.suggests = false;
        const script_session& session = subject.made_in;
        bind_relation(written, bound,
                      {names, store_, problem, session.binding.prefers_columns, false, written.id.database,
                       session.database, session.binding});
        return !problem.failed;
    }

    /// A stand-in's column is only copied, and is gone again at once.
    static constexpr int reads_per_column = 16;

    const definition_store& definitions_;
    const macro_table& macros_;
    text_store& store_;
    column_budget& budget_;
    std::unordered_map<const definition*, found_columns> asked_;
};

}  // namespace pushdown::detail
