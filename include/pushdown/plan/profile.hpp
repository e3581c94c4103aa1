#pragma once

#include <concepts>
#include <stdexcept>
#include <string_view>

#include "pushdown/plan/function.hpp"
#include "pushdown/plan/harmless_settings.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/rule_names.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/plan/statistics.hpp"

namespace pushdown {

struct rule;

namespace detail {

/// A few things that somebody else owns.
template <class T>
struct few {
    static constexpr int capacity = 32;
    const T* items[capacity]{};
    int count = 0;

    constexpr const T* const* begin() const { return items; }
    constexpr const T* const* end() const { return items + count; }
    constexpr void add(const T& item) {
        if (count == capacity) throw std::length_error{"a profile holds at most 32 functions and 32 rules"};
        items[count++] = &item;
    }
};

struct profile_data {
    settings values;
    server_version first_version = default_version;
    server_version last_version = default_version;
    bool names_version = false;
    few<function> functions;
    few<rule> rules;
    rule_set disabled = rules_off_by_default;
    int lookup_limit = 200;
    bool names_lookup_limit = false;
    range_of<table_statistics> statistics{};
    rewrite_leeway leeway;
    bool inlines_views = false;

    constexpr bool allows(rule_id id) const { return (disabled & bit_of(id)) == 0; }

    constexpr const function& find(const text& name) const {
        for (const function* own : functions)
            if (own->name == name) return *own;
        return unknown_function;
    }
};

}  // namespace detail

/// A server's version, its settings and its own answers to the probes. `read_calibration` makes one.
struct calibration {
    server_version version;
    detail::settings values;
    detail::rewrite_leeway leeway;
    detail::probed_behaviours answers;
};

/// What verdicts hold for: a server's version and settings, and the user's own functions and rules.
///
///     inline constexpr auto tuned = profile{}.set("optimize_move_to_prewhere_if_final", 1).with(price_band);
class profile {
public:
    constexpr profile() = default;

    /// For the server that was calibrated, until another version is named. The calibration must outlive the profile.
    constexpr explicit profile(const calibration& measured) : is_stated_{true} {
        data_.values = measured.values;
        data_.values.is_calibrated = true;
        data_.values.probed = &measured.answers;
        data_.leeway = measured.leeway;
        data_.first_version = data_.last_version = measured.version;
        data_.names_version = true;
    }
    explicit profile(const calibration&&) = delete;

    /// The server's version. One that was not measured answers where those around it agree.
    [[nodiscard]] constexpr profile version(int year, int month) const {
        return versions({year, month}, {year, month});
    }

    /// A verdict is then yes or no only if it is so on each version of the range, and a rewrite is valid on each.
    [[nodiscard]] constexpr profile versions(server_version first, server_version last) const {
        if (first.month < 1 || first.month > 12 || last.month < 1 || last.month > 12 || last < first)
            throw std::invalid_argument{
                "a version is a year and a month, such as 26.3, and a range starts with the older"};
        profile changed = stated();
        changed.data_.first_version = first;
        changed.data_.last_version = last;
        changed.data_.names_version = true;
        changed.data_.values.is_calibrated = false;
        return changed;
    }

    /// A setting that has no bearing on verdicts leaves them as they are. See also `allows_rewrites`.
    [[nodiscard]] constexpr profile set(std::string_view name, std::string_view value) const {
        profile changed = stated();
        apply_setting(changed.data_.values, detail::text{name}, detail::text{value});
        changed.data_.leeway.narrow_by(detail::text{name}, detail::text{value});
        return changed;
    }
    [[nodiscard]] constexpr profile set(std::string_view name, std::integral auto value) const {
        detail::string_buffer spelled;
        return set(name, (spelled << value).view());
    }

    static constexpr bool heeds(std::string_view setting_name) {
        return effect_of_setting(detail::text{setting_name}) != detail::setting_effect::inert;
    }

    /// Under any other setting, queries stay as they are written.
    static constexpr bool allows_rewrites(std::string_view setting_name, std::string_view value = "1") {
        detail::rewrite_leeway leeway;
        leeway.narrow_by(detail::text{setting_name}, detail::text{value});
        return leeway.allows_any();
    }

    /// Your word that the views carry no row policy, and that whoever sends the query may read the tables below them.
    /// `rewrite` may then put a view's query in its place.
    [[nodiscard]] constexpr profile inline_views(bool allowed = true) const {
        profile changed = stated();
        changed.data_.inlines_views = allowed;
        return changed;
    }

    /// Switches one of the library's rules off. Throws `std::invalid_argument` if there is none of that name.
    [[nodiscard]] constexpr profile disable(std::string_view rule_name) const {
        profile changed = stated();
        changed.data_.disabled |=
            bit_of(detail::rule_id{detail::rule_called(detail::text{rule_name})}) & ~detail::rules_always_on;
        return changed;
    }
    [[nodiscard]] constexpr profile enable(std::string_view rule_name) const {
        profile changed = stated();
        changed.data_.disabled &= ~bit_of(detail::rule_id{detail::rule_called(detail::text{rule_name})});
        return changed;
    }

    /// How many matches a key lookup may find before it gives up: from 1 to 1,000,000.
    [[nodiscard]] constexpr profile lookup_limit(int most) const {
        if (most < 1 || most > 1'000'000) throw std::invalid_argument{"the lookup limit is from 1 to 1000000"};
        profile changed = stated();
        changed.data_.lookup_limit = most;
        changed.data_.names_lookup_limit = true;
        return changed;
    }

    /// The sizes of a server's tables, by which `rewrite` decides what gains only on some data. They must outlive it.
    template <class Tables>
    [[nodiscard]] constexpr profile with_statistics(Tables& tables) const {
        profile changed = stated();
        changed.data_.statistics = {std::data(tables), static_cast<int>(std::size(tables))};
        return changed;
    }

    /// The profile refers to its functions and rules, so they must outlive it.
    [[nodiscard]] constexpr profile with(const function& own) const {
        profile changed = stated();
        changed.data_.functions.add(own);
        return changed;
    }
    [[nodiscard]] constexpr profile with(const rule& own) const {
        profile changed = stated();
        changed.data_.rules.add(own);
        return changed;
    }
    profile with(const function&&) const = delete;
    profile with(const rule&&) const = delete;

    friend constexpr const detail::profile_data& data_of(const profile& of) { return of.data_; }

    /// A call that is given no profile, or the empty one, takes that of the schema.
    friend constexpr const profile& profile_for(const detail::relation& subject, const profile& given) {
        return given.is_stated_ || !subject.has_profile ? given : *subject.own_profile;
    }
    friend constexpr const detail::profile_data& data_for(const detail::relation& subject, const profile& given) {
        return profile_for(subject, given).data_;
    }

private:
    constexpr profile stated() const {
        profile copy = *this;
        copy.is_stated_ = true;
        return copy;
    }

    detail::profile_data data_;
    bool is_stated_ = false;
};

inline constexpr profile default_profile;

}  // namespace pushdown
