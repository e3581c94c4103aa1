#include "pushdown/scalars/labels.hpp"  // NOLINT(misc-header-include-cycle)

#include <algorithm>
#include <charconv>
#include <numeric>
#include <stdexcept>

#include "pushdown/parse/token_stream.hpp"
#include "pushdown/support/error.hpp"
#include "pushdown/support/linkage.hpp"

namespace pushdown::detail {

PUSHDOWN_INLINE label_table::label_table(std::string_view written) {
    text_store store;
    failure problem;
    token_stream tokens{written, store, problem};
    do {
        if (tokens.current().kind != token_kind::string) tokens.expected("a label in quotes");
        label& added = labels_.emplace_back(label{.name = std::string{tokens.take().value.view()}});
        tokens.expect("=");
        const bool negative = tokens.accept("-");
        const text digits = tokens.take().value;
        if (std::from_chars(digits.begin(), digits.end(), added.number).ec != std::errc{}) tokens.expected("a number");
        if (negative && !problem.failed) added.number = -added.number;
    } while (tokens.accept(",") && !problem.failed);
    if (!tokens.at_end()) tokens.expected("a comma");
    throw_if_failed(problem);
    std::ranges::sort(labels_, {}, &label::number);
    by_name_.resize(labels_.size());
    std::iota(by_name_.begin(), by_name_.end(), std::size_t{0});
    std::ranges::sort(by_name_, {}, [this](std::size_t place) -> std::string_view { return labels_[place].name; });
}

PUSHDOWN_INLINE std::size_t label_table::place_of(std::string_view name) const {
    const auto name_at = [this](std::size_t place) -> std::string_view { return labels_[place].name; };
    const auto found = std::ranges::lower_bound(by_name_, name, {}, name_at);
    if (found != by_name_.end() && name_at(*found) == name) return *found;
    throw std::out_of_range{"pushdown: `" + std::string{name} + "` is no label of its Enum"};
}

PUSHDOWN_INLINE std::size_t label_table::place_of(long long number) const {
    const auto found = std::ranges::lower_bound(labels_, number, {}, &label::number);
    if (found != labels_.end() && found->number == number) return static_cast<std::size_t>(found - labels_.begin());
    throw std::out_of_range{"pushdown: " + std::to_string(number) + " is no value of its Enum"};
}

}  // namespace pushdown::detail
