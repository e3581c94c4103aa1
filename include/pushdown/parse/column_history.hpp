#pragma once

#include "pushdown/plan/relation.hpp"
#include "pushdown/support/name_index.hpp"

namespace pushdown::detail {

/// A table's columns as its ALTERs leave them, and when each was touched. A moment is a position in the schema's text.
/// It can tell what `*` meant before a column was added, so adding one costs the views above the table nothing.
class column_history {
public:
    explicit column_history(range_of<named_column> first) { columns_.append(first); }

    range_of<named_column> now() const { return columns_; }

    list<named_column> as_of(int moment) const {
        list<named_column> then;
        then.reserve(columns_.size());
        for (const named_column& column : columns_)
            if (last_addition_ <= moment || added_at_.find(column.name) <= moment) then.push(column);
        return then;
    }

    /// The search starts at the end, after which most columns are added.
    int find(const text& name) {
        if (!is_indexed_)
            for (const named_column& column : columns_) present_.set(column.name, 0);
        is_indexed_ = true;
        int place = present_.find(name) == none ? none : columns_.size() - 1;
        while (place != none && columns_[place].name != name) --place;
        return place;
    }

    void add(int place, const named_column& column, int moment) {
        insert(place, column, moment);
        added_at_.set(column.name, last_addition_ = moment);
    }

    /// Puts back, perhaps changed, what was taken.
    void insert(int place, const named_column& column, int moment) {
        columns_.insert(place, column);
        present_.set(column.name, 0);
        touched_at_.set(column.name, moment);
    }

    named_column take(int place, int moment) {
        const named_column taken = columns_[place];
        columns_.erase(place);
        present_.set(taken.name, none);
        touched_at_.set(taken.name, last_change_ = moment);
        return taken;
    }

    /// For what no reader can tell: a default, a codec.
    named_column& edit(int place) { return columns_[place]; }

    bool was_touched_after(int moment, const text& name) const { return touched_at_.find(name) > moment; }
    bool grew_after(int moment) const { return last_addition_ > moment; }
    bool changed_after(int moment) const { return last_change_ > moment; }

private:
    list<named_column> columns_;
    name_index present_;
    name_index added_at_;
    name_index touched_at_;
    bool is_indexed_ = false;
    int last_addition_ = none;
    int last_change_ = none;
};

}  // namespace pushdown::detail
