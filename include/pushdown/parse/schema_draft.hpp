#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "pushdown/parse/ddl_parser.hpp"
#include "pushdown/parse/schema_binder.hpp"

namespace pushdown::detail {

/// The definitions that the statements so far have left standing, with their names not yet bound.
class schema_draft {
public:
    struct definition {
        owned_relation written;
        creation how;
        text current_database;
        bool dropped = false;
        bool has_fixed_columns = false;

        search_path path() const { return {written.head.id.database, current_database}; }
    };

    explicit schema_draft(text_store& store) : store_{store} {}

    definition* find(const qualified_name& id, const search_path& path = {}) {
        const int index = index_.find(id, path);
        return index == none ? nullptr : definitions[index].get();
    }

    void add(std::unique_ptr<definition> added) {
        const qualified_name id = added->written.head.id;
        if (find(id) != nullptr) {
            // A table may be made from the one that it replaces.
            if (added->written.head.is_merge_tree() && added->written.head.root != none) fix_columns(*added);
            if (added->how.like == id || (added->how.like.database.empty() && added->how.like.name == id.name))
                take_structure(*added);
            drop(id);
        }
        definition& own = *definitions.emplace_back(std::move(added));
        index_.set(id, static_cast<int>(definitions.size()) - 1);
        note_reads(own);
        if (!own.how.like.name.empty() && !take_structure(own)) copies_.emplace(own.how.like.name.view(), &own);
        serve_copies_of(own);
    }

    void note_reads(definition& reader) {
        reader.has_fixed_columns = reader.written.head.root == none || reader.written.head.declared.count > 0;
        if (reader.has_fixed_columns) return;
        for_each_name_read(reader.written, [&](const qualified_name& id) {
            readers_.emplace(key_of(id), &reader);
            if (!id.database.empty()) return;
            for (const text& database : {reader.path().home, reader.path().current})
                if (!database.empty()) readers_.emplace(key_of({database, id.name}), &reader);
        });
    }

    void drop(const qualified_name& id) {
        before_change_of(id);
        find(id)->dropped = true;
        index_.set(id, none);
    }

    /// Brings back what last had this name, if nothing has it now.
    void restore(const qualified_name& id) {
        for (int i = static_cast<int>(definitions.size()) - 1; i >= 0 && index_.find(id) == none; --i) {
            if (definitions[i]->written.head.id != id) continue;
            definitions[i]->dropped = false;
            index_.set(id, i);
        }
    }

    /// Gives each of two names to what had the other. Either may be free.
    void exchange(const qualified_name& a, const qualified_name& b) {
        before_change_of(a);
        before_change_of(b);
        const int first = index_.find(a);
        const int second = index_.find(b);
        index_.set(a, second);
        index_.set(b, first);
        if (first != none) definitions[first]->written.head.id = b;
        if (second != none) definitions[second]->written.head.id = a;
    }

    /// A view keeps the columns that it had when it was created, whatever becomes of its `*` later. Views are bound
    /// only at the end, so their columns are written down just before something that they read changes.
    void before_change_of(const qualified_name& id) {
        const auto [first, last] = readers_.equal_range(key_of(id));
        for (auto at = first; at != last; ++at) fix_columns(*at->second);
        readers_.erase(first, last);
    }

    void fix_columns(definition& subject) {
        if (subject.dropped || subject.has_fixed_columns) return;
        schema_binder binder{store_};
        binder.names.macros = macros;
        std::vector<definition*> pending{&subject};
        std::unordered_set<const definition*> seen{&subject};
        while (!pending.empty()) {
            definition& next = *pending.back();
            pending.pop_back();
            binder.add(next.written, next.current_database);
            for_each_name_read(next.written, [&](const qualified_name& id) {
                definition* const source = find(id, next.path());
                if (source != nullptr && seen.insert(source).second) pending.push_back(source);
            });
        }
        binder.bind(0);
        if (binder.items[0].problem.failed) return;
        const relation& bound = binder.items[0].bound->get();
        if (bound.body.nodes[bound.root].open) return;
        list<named_column> columns;
        for (const named_column& column : columns_of(bound)) columns.push({column.name, column.result});
        relation& head = subject.written.head;
        head.declared = subject.written.graph.add_columns(columns);
        if (!head.is_view() && head.kind != relation_kind::materialized_view) head.root = none;
        subject.has_fixed_columns = true;
    }

    void report_missing(failure& problem, int position, const qualified_name& id) {
        directory standing;
        for (const auto& known : definitions)
            if (!known->dropped) standing.add(known->written.head);
        standing.report_missing(problem, position, id);
    }

    std::vector<std::unique_ptr<definition>> definitions;
    list<directory::macro> macros;

private:
    using name_key = std::pair<std::string_view, std::string_view>;
    static name_key key_of(const qualified_name& id) { return {id.database_or_default().view(), id.name.view()}; }

    /// For `CREATE TABLE copy AS model`, whose model may come later.
    bool take_structure(definition& copy) {
        definition* const model = find(copy.how.like, copy.path());
        if (model == nullptr || model == &copy || !model->how.like.name.empty()) return false;
        fix_columns(*model);
        if (!model->has_fixed_columns) return false;
        copy_structure(model->written.get(), copy.written);
        copy.how.like = {};
        return true;
    }

    void serve_copies_of(const definition& first_model) {
        for (std::vector<const definition*> models{&first_model}; !models.empty();) {
            const auto [first, last] = copies_.equal_range(models.back()->written.head.id.name.view());
            models.pop_back();
            for (auto at = first; at != last;) {
                const bool served = take_structure(*at->second);
                if (served) models.push_back(at->second);
                at = served ? copies_.erase(at) : std::next(at);
            }
        }
    }

    text_store& store_;
    relation_index index_;
    std::multimap<name_key, definition*> readers_;  ///< Under each name that a read may mean.
    std::multimap<std::string_view, definition*> copies_;
};

}  // namespace pushdown::detail
