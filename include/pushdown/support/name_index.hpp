#pragma once

#include "pushdown/support/list.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// A hash table from names to indices. It does not own the names.
class name_index {
public:
    /// The index stored under `name`, or `none`.
    constexpr int find(const text& name) const {
        if (entries_.empty()) return none;
        const int entry = slots_[slot_of(name)];
        return entry == none ? none : entries_[entry].index;
    }

    /// Storing `none` forgets the name.
    constexpr void set(const text& name, int index) {
        if (entries_.size() * 2 >= slots_.size()) reserve(entries_.size() * 2 + 4);
        int& entry = slots_[slot_of(name)];
        if (entry == none)
            entry = entries_.push({name, index});
        else
            entries_[entry].index = index;
    }

    constexpr void reserve(int names) {
        if (names * 2 < slots_.size()) return;
        entries_.reserve(names);
        slots_ = list<int>{names * 2 + 1, none};
        for (int i = 0; i < entries_.size(); ++i) slots_[slot_of(entries_[i].name)] = i;
    }

private:
    struct named_index {
        text name;
        int index = none;
    };

    constexpr int slot_of(const text& name) const {
        const int* const slots = slots_.begin();
        const int count = slots_.size();
        int slot = static_cast<int>(name.hash % static_cast<unsigned>(count));
        while (slots[slot] != none && entries_[slots[slot]].name != name) slot = (slot + 1) % count;
        return slot;
    }

    list<named_index> entries_;
    list<int> slots_;
};

}  // namespace pushdown::detail
