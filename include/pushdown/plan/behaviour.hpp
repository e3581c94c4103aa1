#pragma once

#include <compare>

#include "pushdown/support/answer.hpp"
#include "pushdown/support/string_buffer.hpp"

namespace pushdown {

/// A ClickHouse release, such as 26.3.
struct server_version {
    int year = 0;
    int month = 0;

    friend constexpr auto operator<=>(const server_version&, const server_version&) = default;
    friend constexpr detail::string_buffer& operator<<(detail::string_buffer& out, const server_version& version) {
        return out << version.year << '.' << version.month;
    }
};

/// What verdicts are for if the profile names no version. It is also the embedded engine's.
inline constexpr server_version default_version{26, 7};

/// If the profile names no version, a rewrite is valid on this one and on all later ones.
inline constexpr server_version oldest_default_target{26, 3};

namespace detail {

/// The release in a text such as `26.3` or `26.3.9.8-lts`. A part that is missing is 0.
constexpr server_version version_from(const text& spelled) {
    int parts[2] = {};
    for (int i = 0, part = 0; i < spelled.size && i < 8 && part < 2; ++i) {
        if (is_digit(spelled[i]))
            parts[part] = parts[part] * 10 + (spelled[i] - '0');
        else
            ++part;
    }
    return {parts[0], parts[1]};
}

/// Some of the measured versions, by their places in `measured_versions`.
using version_set = unsigned;

/// Something that the engine does beyond logic, in some versions. `versions/probes.hpp` has the query that decides it.
struct behaviour {
    const char* clause;  ///< Completes "it is not known whether".
    version_set present = 0;
    version_set absent = 0;

    /// `answers` has a `+`, a `-` or, where the probe could not run, a `.` for each measured version.
    constexpr behaviour(const char* answers, const char* described) : clause{described} {
        for (unsigned i = 0; answers[i] != 0; ++i) {
            if (answers[i] == '+') present |= 1U << i;
            if (answers[i] == '-') absent |= 1U << i;
        }
    }

    /// Unknown unless the versions agree.
    constexpr answer on(version_set versions) const {
        if (versions == 0) return answer::unknown;
        return (versions & ~present) == 0 ? answer::yes : (versions & ~absent) == 0 ? answer::no : answer::unknown;
    }
};

/// What one server answered to the probes itself.
struct probed_behaviours {
    static constexpr int capacity = 400;
    unsigned clause_hashes[capacity]{};
    bool is_present[capacity]{};
    int count = 0;
    bool has_neighbours = false;  ///< Measured versions lie on both sides, and speak for what it did not answer.

    constexpr answer on(const behaviour& asked, version_set neighbours) const {
        const unsigned hash = text{std::string_view{asked.clause}}.hash;
        for (int i = 0; i < count; ++i)
            if (clause_hashes[i] == hash) return is_present[i] ? answer::yes : answer::no;
        return has_neighbours ? asked.on(neighbours) : answer::unknown;
    }
};

}  // namespace detail
}  // namespace pushdown
