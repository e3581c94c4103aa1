#pragma once

#include "pushdown/analysis/model.hpp"

namespace pushdown::detail {

/// Whether the engine prunes by each index of each read of a query, to compare two forms of it by.
class pruning {
public:
    constexpr pruning(const relation& query, const profile_data& assumed) {
        prediction found;
        predict(found, query, assumed, detail_level::indexes);
        for (const table_read& read : found.reads) {
            const auto note = [&](const auto& measure) {
                uses_.push(read.reads_nothing() ? answer::yes : read.best(measure));
            };
            note([](const arrival& a) { return either(a.minmax.excludes, a.partition.excludes); });
            for (int place = 0; place < read.table->body.operands(read.table->order_by).size; ++place)
                note([place](const arrival& a) {
                    return (a.primary.perhaps & key_bit(place)) == 0 ? answer::no : a.primary.excludes;
                });
            for (int i = 0; i < read.table->body.operands(read.table->indexes).size; ++i)
                note([i](const arrival& a) { return a.skips[i].excludes; });
        }
    }

    /// Whether some read surely prunes by one index more than in the other form, and none by fewer.
    constexpr bool beats(const pruning& other) const {
        if (uses_.size() != other.uses_.size()) return false;
        bool gains = false;
        for (int i = 0; i < uses_.size(); ++i) {
            if (uses_[i] < other.uses_[i]) return false;
            gains = gains || (other.uses_[i] != answer::yes && uses_[i] == answer::yes);
        }
        return gains;
    }

private:
    list<answer> uses_;
};

}  // namespace pushdown::detail
