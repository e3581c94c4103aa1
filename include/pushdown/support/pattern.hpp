#pragma once

#include "pushdown/support/list.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// The regular expressions that Merge tables choose their children by; `std::regex` is not constant.
/// It carries the set of all places that a match may have reached, so it never backtracks.
class pattern_matcher {
public:
    constexpr pattern_matcher(const text& pattern, const text& subject) : pattern_{pattern}, subject_{subject} {}

    /// Whether the pattern matches somewhere in the subject. Meaningless unless `understood()` afterwards.
    constexpr bool search() {
        const bool found = alternatives(places{subject_.size + 1, true}).contains(true);
        understood_ = understood_ && at_ == pattern_.size;
        return found;
    }

    constexpr bool understood() const { return understood_; }

private:
    using places = list<bool>;
    static constexpr int deepest_group = 4;
    static constexpr int most_repeats = 64;

    constexpr char ahead(int n = 0) const { return at_ + n < pattern_.size ? pattern_[at_ + n] : '\0'; }
    constexpr bool accept(char c) { return ahead() == c && ++at_ > 0; }

    /// Adds `more`, and says whether any of it was new.
    static constexpr bool merge(places& into, const places& more) {
        bool grew = false;
        for (int i = 0; i < into.size(); ++i)
            if (more[i] && !into[i]) grew = into[i] = true;
        return grew;
    }

    constexpr places alternatives(const places& from) {
        places reached{from.size(), false};
        do {
            places branch = from;
            while (ahead() != '\0' && ahead() != '|' && ahead() != ')') branch = repeated(branch);
            merge(reached, branch);
        } while (accept('|'));
        return reached;
    }

    constexpr places repeated(const places& from) {
        const int start = at_;
        places current = atom(from);
        int least = ahead() == '*' || ahead() == '?' ? 0 : 1;
        int most = ahead() == '*' || ahead() == '+' ? none : 1;
        if (accept('{')) {
            most = least = count();
            if (accept(',')) most = is_digit(ahead()) ? count() : none;
            understood_ = accept('}') && understood_;
        } else if (least != most) {
            ++at_;
        }
        accept('?');
        const int end = at_;
        places reached{from.size(), false};
        if (least == 0) reached = from;
        for (int times = 1; most == none || times <= most; ++times) {
            if (times >= least && !merge(reached, current)) break;
            at_ = start;
            if (times != most) current = atom(current);
        }
        at_ = end;
        return reached;
    }

    constexpr int count() {
        int value = 0;
        while (is_digit(ahead()) && value <= most_repeats) value = value * 10 + (pattern_[at_++] - '0');
        return value;
    }

    constexpr places atom(const places& from) {
        places reached{from.size(), false};
        if (accept('(')) {
            if (accept('?')) understood_ = accept(':') && understood_;
            understood_ = understood_ && ++depth_ <= deepest_group;
            if (understood_) reached = alternatives(from);
            --depth_;
            understood_ = accept(')') && understood_;
        } else if (ahead() == '^' || ahead() == '$') {
            const int anchor = pattern_[at_++] == '^' ? 0 : subject_.size;
            reached[anchor] = from[anchor];
        } else {
            const int start = at_;
            for (int i = 0; i <= subject_.size; ++i) {
                at_ = start;
                if (takes(i < subject_.size ? subject_[i] : '\0') && i < subject_.size) reached[i + 1] = from[i];
            }
        }
        return reached;
    }

    /// Reads one character or class, and says whether `c` is in it.
    constexpr bool takes(char c) {
        if (accept('.')) return true;
        if (!accept('[')) return takes_single(c);
        const bool negated = accept('^');
        bool found = false;
        while (ahead() != '\0' && ahead() != ']') {
            const bool is_range = ahead(1) == '-' && ahead(2) != ']' && ahead(2) != '\0';
            understood_ = understood_ && ahead() != '[';
            found = (is_range ? c >= ahead() && c <= ahead(2) : takes_single(c)) || found;
            if (is_range) at_ += 3;
        }
        understood_ = accept(']') && understood_;
        return found != negated;
    }

    constexpr bool takes_single(char c) {
        const bool escaped = accept('\\');
        const char wanted = ahead();
        if (wanted != '\0') ++at_;
        const auto is_letter = [](char x) { return to_lower(x) >= 'a' && to_lower(x) <= 'z'; };
        if (escaped && wanted == 'd') return is_digit(c);
        if (escaped && wanted == 'w') return is_digit(c) || is_letter(c) || c == '_';
        understood_ = understood_ && !(escaped && is_letter(wanted));
        return c == wanted;
    }

    text pattern_;
    text subject_;
    int at_ = 0;
    int depth_ = 0;
    bool understood_ = true;
};

}  // namespace pushdown::detail
