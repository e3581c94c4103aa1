#pragma once

#include "pushdown/support/list.hpp"
#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// The first thing that went wrong. Constant evaluation cannot throw, so the work notes its failure here and winds
/// down; the entry point turns it into a compiler message or an exception.
struct failure {
    bool failed = false;
    int position = none;  ///< An offset into the source, if there is one.
    string_buffer message;

    /// Notes a failure, spelled by the parts, unless there is one already.
    constexpr void report(int where, const auto&... parts) {
        if (failed) return;
        failed = true;
        position = where;
        static_cast<void>((message << ... << parts));
    }
};

/// Finds what a misspelt name was meant to be: offer it every candidate, then print it.
class suggestion {
public:
    constexpr explicit suggestion(const text& written) : written_{written}, distance_{written.size / 5 + 3} {}

    constexpr void offer(const text& candidate) {
        const int gap = candidate.size - written_.size;
        if (gap >= distance_ || -gap >= distance_ || candidate.size > longest_compared) return;
        if (const int distance = distance_to(candidate); distance < distance_ && distance < written_.size) {
            distance_ = distance;
            best_ = candidate;
        }
    }

    constexpr const text& best() const { return best_; }

    friend constexpr string_buffer& operator<<(string_buffer& out, const suggestion& hint) {
        return hint.best_.empty() ? out : out << "; did you mean `" << hint.best_ << "`?";
    }

private:
    static constexpr int longest_compared = 64;

    /// Edit distance, blind to letter case, given up once it cannot beat the best so far.
    constexpr int distance_to(const text& candidate) const {
        int row[longest_compared + 1];
        for (int j = 0; j <= candidate.size; ++j) row[j] = j;
        for (int i = 0; i < written_.size; ++i) {
            int diagonal = row[0]++;
            int least = row[0];
            for (int j = 1; j <= candidate.size; ++j) {
                const int replaced = diagonal + ((written_.data[i] | 0x20) == (candidate.data[j - 1] | 0x20) ? 0 : 1);
                const int shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
                diagonal = row[j], row[j] = replaced < shifted ? replaced : shifted;
                least = row[j] < least ? row[j] : least;
            }
            if (least >= distance_) return least;
        }
        return row[candidate.size];
    }

    text written_;
    text best_;
    int distance_;
};

}  // namespace pushdown::detail
