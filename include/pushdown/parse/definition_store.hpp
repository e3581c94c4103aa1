#pragma once

#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/parse/definition.hpp"

namespace pushdown::detail {

/// Where the engine keeps a session's temporary tables.
inline constexpr text temporary_database = "_temporary_and_external_tables";

using name_key = std::pair<std::string_view, std::string_view>;
inline name_key key_of(const qualified_name& id) { return {id.database_or_default().view(), id.name.view()}; }

/// Which definition has which name. Each keeps its slot, so the slots are in the order of creation.
class definition_store {
public:
    int slot_of(const qualified_name& id) const { return index_.find(id); }
    definition* at(int slot) const { return slot == none ? nullptr : slots_[slot].get(); }
    definition* find(const qualified_name& id, const search_path& path = {}) const { return at(index_.find(id, path)); }

    /// What a name means in a definition's query. A temporary table that was there by then hides any other.
    definition* source_of(const definition& reader, const qualified_name& id) const {
        definition* const temporary = id.database.empty() ? find({temporary_database, id.name}) : nullptr;
        return temporary != nullptr && temporary->made_at < reader.made_at ? temporary : find(id, reader.path());
    }

    /// The table behind an Alias, or nothing if there is none. Any other definition is itself.
    definition* unaliased(definition* subject) const {
        for (int steps = 0; subject != nullptr && subject->is_alias(); ++steps)
            subject = steps < limits::nesting ? find(aliased_table(subject->written.head)) : nullptr;
        return subject;
    }

    int add(std::unique_ptr<definition> added) {
        const int slot = static_cast<int>(slots_.size());
        index_.set(added->id(), slot);
        slots_.push_back(std::move(added));
        return slot;
    }

    /// Only the last that had a name can come back, so the one before it is freed.
    void drop(const qualified_name& id) {
        const int slot = slot_of(id);
        dropped_[key_of(id)] = {slot, std::move(slots_[slot])};
        index_.set(id, none);
    }

    /// Brings back what last had this name, and returns its slot.
    int restore(const qualified_name& id) {
        auto last = dropped_.extract(key_of(id));
        if (last.empty()) return none;
        auto& [slot, kept] = last.mapped();
        slots_[slot] = std::move(kept);
        index_.set(id, slot);
        return slot;
    }

    /// Gives each of two names to what had the other. Either may be free.
    void exchange(const qualified_name& a, const qualified_name& b) {
        const int first = slot_of(a);
        const int second = slot_of(b);
        index_.set(a, second);
        index_.set(b, first);
        if (first != none) slots_[first]->written.head.id = b;
        if (second != none) slots_[second]->written.head.id = a;
    }

    void for_each(const auto& visit) const {
        for (const auto& slot : slots_)
            if (slot != nullptr) visit(*slot);
    }

    std::vector<qualified_name> names_in(const text& database) const {
        std::vector<qualified_name> found;
        for_each([&](const definition& one) {
            if (one.id().database_or_default() == database) found.push_back(one.id());
        });
        return found;
    }

    /// Their heads alone, for suggestions and for the patterns of Merge tables.
    directory names() const {
        directory standing;
        for_each([&standing](const definition& one) { standing.add(one.written.head); });
        return standing;
    }

    std::vector<std::unique_ptr<definition>> release() && {
        std::erase(slots_, nullptr);
        return std::move(slots_);
    }

private:
    std::vector<std::unique_ptr<definition>> slots_;
    relation_index index_;
    std::map<name_key, std::pair<int, std::unique_ptr<definition>>> dropped_;
};

}  // namespace pushdown::detail
