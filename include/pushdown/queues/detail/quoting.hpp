#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pushdown/print/quoting.hpp"

namespace pushdown::queues::detail {

using pushdown::detail::string_buffer;
using pushdown::detail::text;

inline std::string sql_string(std::string_view content) {
    string_buffer out;
    return std::string{(out << pushdown::detail::string_literal{text{content}}).view()};
}

inline std::string sql_name(std::string_view name) {
    static constexpr text keywords[] = {"CURRENT", "CURRENT_USER", "IF", "NONE", "SET", "TO"};
    string_buffer out;
    if (pushdown::detail::is_one_of(text{name}, keywords))
        pushdown::detail::write_quoted(out, text{name}, '`');
    else
        out << pushdown::detail::identifier{text{name}};
    return std::string{out.view()};
}

/// Each item as `spell` writes it, with commas between.
template <class Item>
std::string comma_list(const std::vector<Item>& items, const auto& spell, std::string_view comma = ", ") {
    std::string list;
    for (const Item& item : items) list.append(&item == items.data() ? "" : comma).append(spell(item));
    return list;
}

}  // namespace pushdown::queues::detail
