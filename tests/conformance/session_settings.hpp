#pragma once

#include <map>
#include <string>
#include <string_view>

#include "pushdown/embedded/explain.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/plan/profile.hpp"

namespace conformance {

/// What the SET statements of a script have left standing.
class session_settings {
public:
    /// Takes what follows the keyword.
    void set(std::string_view list) {
        using pushdown::embedded::detail::trimmed;
        for (const std::string_view item : pushdown::embedded::detail::split_arguments(list)) {
            const std::size_t sign = item.find('=');
            std::string_view value = sign == std::string_view::npos ? "1" : trimmed(item.substr(sign + 1));
            if (value.starts_with('\'')) value = value.substr(1, value.size() - 2);
            values_[std::string{trimmed(item.substr(0, sign))}] = value;
        }
    }

    pushdown::profile profile() const {
        pushdown::profile assumed;
        for (const auto& [name, value] : values_)
            if (!equal_ignoring_case(pushdown::detail::text{value}, "DEFAULT")) assumed = assumed.set(name, value);
        return assumed;
    }

private:
    std::map<std::string, std::string> values_;
};

}  // namespace conformance
