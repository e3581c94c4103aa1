#pragma once

#include <cstdint>

#include "pushdown/plan/relation.hpp"
#include "pushdown/support/failure.hpp"
#include "pushdown/support/name_index.hpp"

namespace pushdown::detail {

/// Where a name without a database is looked for: in the connection's, in the default one, then in `home`, that of the
/// definition it stands in, as migrations run in their database without saying so.
struct search_path {
    text home;
    text current;
};

/// A hash table from qualified names to indices.
class relation_index {
public:
    constexpr int find(const qualified_name& id) const {
        const int slot = slot_of(id);
        return slot == none ? none : slots_[slot].index;
    }

    constexpr int find(const qualified_name& id, const search_path& path) const {
        if (!id.database.empty()) return find(id);
        int index = path.current.empty() ? none : find({path.current, id.name});
        if (index == none) index = find(id);
        return index == none && !path.home.empty() ? find({path.home, id.name}) : index;
    }

    /// Storing `none` forgets the name.
    constexpr void set(const qualified_name& id, int index) {
        if (const int slot = slot_of(id); slot != none)
            slots_[slot].index = index;
        else
            first_slots_.set(key_of(id), slots_.push({id, index, first_slots_.find(key_of(id))}));
    }

private:
    struct chained {
        qualified_name id;
        int index = none;
        int next = none;
    };

    /// The database goes into the hash, as many databases may have a table of one name.
    static constexpr text key_of(const qualified_name& id) {
        text key = id.name;
        key.hash += id.database_or_default().hash;
        return key;
    }

    constexpr int slot_of(const qualified_name& id) const {
        int slot = first_slots_.find(key_of(id));
        while (slot != none && slots_[slot].id != id) slot = slots_[slot].next;
        return slot;
    }

    name_index first_slots_;
    list<chained> slots_;
};

/// The functions made by CREATE FUNCTION, with their earlier bodies: the engine expands a call in a view or a table
/// once, when that is created.
class macro_table {
public:
    struct macro {
        const plan* syntax = nullptr;
        expr_id lambda = no_expr;  ///< `no_expr` once it is dropped.
        int since = none;          ///< A position in the schema's text.
        int earlier = none;
        text name{};
    };
    static constexpr int latest = INT32_MAX;

    constexpr void define(const text& name, macro added) {
        added.name = name;
        added.earlier = newest_.find(name);
        newest_.set(name, all_.push(added));
    }

    /// What the name means at that position. Before its first definition, it means that one.
    constexpr macro find(const text& name, int position = latest) const {
        int index = newest_.find(name);
        if (index == none) return {};
        while (all_[index].since > position && all_[index].earlier != none) index = all_[index].earlier;
        return all_[index];
    }

    constexpr suggestion nearest(const text& name) const {
        suggestion hint{name};
        for (const macro& known : all_)
            if (find(known.name).lambda != no_expr) hint.offer(known.name);
        return hint;
    }

private:
    list<macro> all_;
    name_index newest_;
};

/// What the names in a statement can refer to. It owns none of it.
class directory {
public:
    struct entry {
        const relation* found = nullptr;
        text problem{};  ///< Why it cannot be used, if it cannot.
    };

    constexpr int add(const relation& added) {
        const int index = entries.push({&added});
        index_.set(added.id, index);
        return index;
    }

    constexpr int find(const qualified_name& id, const text& home = {}, const text& current = {}) const {
        return index_.find(id, {home, current});
    }

    constexpr macro_table::macro find_macro(const text& name, int position) const {
        return macros == nullptr ? macro_table::macro{} : macros->find(name, position);
    }

    constexpr void report_missing(failure& problem, int position, const qualified_name& id) const {
        if (problem.failed) return;
        suggestion hint{id.name};
        for (const entry& known : range_of<entry>{entries.begin(), suggests ? entries.size() : 0})
            hint.offer(known.found->id.name);
        problem.report(position, "no table or view `", id, '`');
        if (hint.best().empty()) return;
        for (const entry& known : entries) {
            if (known.found->id.name != hint.best()) continue;
            problem.message << "; did you mean `" << known.found->id << "`?";
            return;
        }
    }

    list<entry> entries;
    const macro_table* macros = nullptr;
    bool suggests = true;  ///< Each suggestion costs a pass over all entries.

private:
    relation_index index_;
};

}  // namespace pushdown::detail
