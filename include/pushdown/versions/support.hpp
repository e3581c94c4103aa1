#pragma once

#include "pushdown/plan/profile.hpp"
#include "pushdown/versions/behaviours.hpp"

/// Which measured versions speak for a profile. No other code looks at a version's number.
namespace pushdown::detail {

inline constexpr int measured_count = sizeof measured_versions / sizeof(server_version);

/// Those in the range, and the nearest beyond each end that was not measured itself. None if it has no such neighbour.
constexpr version_set versions_around(const server_version& first, const server_version& last) {
    if (first < measured_versions[0] || last > measured_versions[measured_count - 1]) return 0;
    int from = measured_count - 1;
    while (measured_versions[from] > first) --from;
    int to = 0;
    while (measured_versions[to] < last) ++to;
    return (2U << to) - (1U << from);
}

inline constexpr version_set default_versions = versions_around(default_version, default_version);
inline constexpr version_set default_targets =
    versions_around(oldest_default_target, measured_versions[measured_count - 1]);

constexpr version_set versions_for_verdicts(const profile_data& assumed) {
    // A later server has answered the probes itself. What is known of functions is then that of the newest version.
    if (assumed.values.is_calibrated && assumed.last_version > measured_versions[measured_count - 1])
        return 1U << (measured_count - 1);
    return assumed.names_version ? versions_around(assumed.first_version, assumed.last_version) : default_versions;
}

/// The versions of a set that `versions_around` gave, which follow each other.
constexpr range_of<server_version> measured_among(version_set versions) {
    if (versions == 0) return {};
    return {measured_versions + __builtin_ctz(versions), __builtin_popcount(versions)};
}

/// The profile for each measured version that speaks for this one.
constexpr list<profile> on_each_version(const profile& assumed) {
    list<profile> each;
    if (data_of(assumed).values.is_calibrated && versions_for_verdicts(data_of(assumed)) != 0)
        return each.push(assumed), each;
    for (const server_version& version : measured_among(versions_for_verdicts(data_of(assumed))))
        each.push(assumed.version(version.year, version.month));
    return each;
}

/// Whether the behaviour is there on the servers for which a rewrite is made.
constexpr answer on_rewrite_targets(const behaviour& asked, const profile_data& assumed) {
    if (assumed.values.is_calibrated) return assumed.values.probed->on(asked, versions_for_verdicts(assumed));
    return asked.on(assumed.names_version ? versions_for_verdicts(assumed) : default_targets);
}

/// The settings with which a query starts.
constexpr settings settings_of(const profile_data& assumed) {
    settings initial = assumed.values;
    initial.versions = versions_for_verdicts(assumed);
    return initial;
}

/// A profile's version or range of versions, in a sentence.
struct version_words {
    const profile_data& of;

    friend constexpr string_buffer& operator<<(string_buffer& out, const version_words& what) {
        out << what.of.first_version;
        return what.of.first_version == what.of.last_version ? out : out << " to " << what.of.last_version;
    }
};

struct beyond_measured {
    const profile_data& of;

    friend constexpr string_buffer& operator<<(string_buffer& out, const beyond_measured& what) {
        return out << "ClickHouse " << version_words{what.of} << " is beyond the measured versions, "
                   << measured_versions[0] << " to " << measured_versions[measured_count - 1];
    }
};

}  // namespace pushdown::detail
