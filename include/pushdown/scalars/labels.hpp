#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pushdown::detail {

/// The labels of an Enum, in the order of their numbers.
class label_table {
public:
    struct label {
        int number = 0;
        std::string name;
    };

    label_table() = default;
    /// From `'low' = 1, 'high' = 2`. Throws `error`.
    explicit label_table(std::string_view written);

    /// Each throws `std::out_of_range` if there is no such label.
    std::size_t place_of(std::string_view name) const;
    std::size_t place_of(long long number) const;

    const label& operator[](std::size_t place) const { return labels_[place]; }
    const label* begin() const { return labels_.data(); }
    const label* end() const { return labels_.data() + labels_.size(); }

private:
    std::vector<label> labels_;
    std::vector<std::size_t> by_name_;
};

}  // namespace pushdown::detail

#ifndef PUSHDOWN_COMPILED
#include "pushdown/scalars/labels.ipp"
#endif
