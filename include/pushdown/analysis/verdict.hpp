#pragma once

#include <cstddef>
#include <string_view>

#include "pushdown/support/answer.hpp"
#include "pushdown/support/source_span.hpp"
#include "pushdown/support/string_buffer.hpp"

namespace pushdown {

/// Yes, no or unknown, and the reason in one sentence. A plain value, for run time and `if constexpr` alike.
/// It has three-valued logic: where the answer is unknown, neither `v` nor `!v` is true.
class verdict {
public:
    constexpr verdict(answer given, std::string_view reason, source_span cause = {}) : answer_{given}, cause_{cause} {
        const char* const chars = reason.data();
        size_ = reason.size() < longest_reason ? reason.size() : longest_reason;
        while (size_ < reason.size() && size_ > 0 && (chars[size_] & 0xC0) == 0x80) --size_;  // cut between characters
        for (std::size_t i = 0; i < size_; ++i) reason_[i] = chars[i];
    }

    constexpr answer value() const { return answer_; }
    constexpr bool is_yes() const { return answer_ == answer::yes; }
    constexpr bool is_no() const { return answer_ == answer::no; }
    constexpr bool is_unknown() const { return answer_ == answer::unknown; }
    constexpr std::string_view reason() const { return {reason_, size_}; }

    /// The SQL that the reason is about: a condition, or what stops it in a view. `locate(query, cause())` gives its
    /// file, line and column.
    constexpr source_span cause() const { return cause_; }

    /// It is unknown because the question names a column or an index that there is not.
    constexpr bool has_unknown_name() const { return has_unknown_name_; }
    static constexpr verdict of_unknown_name(std::string_view reason) {
        verdict made{answer::unknown, reason};
        made.has_unknown_name_ = true;
        return made;
    }

    constexpr explicit operator bool() const { return is_yes(); }
    constexpr verdict operator!() const {
        return is_unknown() ? *this : verdict{detail::opposite(answer_), reason(), cause_};
    }

private:
    static constexpr std::size_t longest_reason = 640;

    answer answer_;
    bool has_unknown_name_ = false;
    source_span cause_;
    std::size_t size_ = 0;
    char reason_[longest_reason]{};
};

constexpr std::string_view to_string(answer given) {
    return given == answer::yes ? "yes" : given == answer::no ? "no" : "unknown";
}

namespace detail {

constexpr verdict because(answer given, const auto&... parts) {
    string_buffer reason;
    return {given, (reason << ... << parts).view()};
}

constexpr verdict because_of(source_span cause, answer given, const auto&... parts) {
    string_buffer reason;
    return {given, (reason << ... << parts).view(), cause};
}

}  // namespace detail
}  // namespace pushdown
