#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/support/read_number.hpp"

namespace pushdown::detail {

/// What two results share if they have the same names, types and rows, in whichever order.
class row_digest {
public:
    static constexpr std::string_view format = "TSVWithNamesAndTypes";

    explicit row_digest(std::string_view result) {
        names_ = take(result, '\n');
        types_ = take(result, '\n');
        std::vector<bool> is_float;
        for (std::string_view rest = types_; !rest.empty();) {
            const std::string_view type = take(rest, '\t');
            is_float.push_back(type == "Float64" || type == "Nullable(Float64)");
        }
        const bool has_floats = std::ranges::find(is_float, true) != is_float.end();
        for (; !result.empty(); ++count_) {
            const std::string_view line = take(result, '\n');
            sum_ += std::hash<std::string_view>{}(has_floats ? rounded(line, is_float) : line);
        }
    }

    std::size_t rows() const { return count_; }
    bool operator==(const row_digest&) const = default;

private:
    static std::string_view take(std::string_view& rest, char separator) {
        const std::string_view first = rest.substr(0, rest.find(separator));
        rest.remove_prefix(std::min(first.size() + 1, rest.size()));
        return first;
    }

    /// The last digits of a sum of floats depend on the order in which threads finish.
    static std::string rounded(std::string_view line, const std::vector<bool>& is_float) {
        std::string out;
        for (const bool rounds : is_float) {
            const std::string_view field = take(line, '\t');
            double value = 0;
            out += rounds && read_number(field, value) ? fmt::format("{:.10g}\t", value) : fmt::format("{}\t", field);
        }
        return out;
    }

    std::string names_;
    std::string types_;
    std::size_t count_ = 0;
    std::size_t sum_ = 0;
};

}  // namespace pushdown::detail
