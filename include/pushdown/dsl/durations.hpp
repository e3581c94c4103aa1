#pragma once

#include <concepts>
#include <cstdint>
#include <stdexcept>

#include "pushdown/plan/time_units.hpp"
#include "pushdown/support/string_buffer.hpp"

/// A `std::chrono::duration` as an INTERVAL. It is recognised by shape, as the other types of `<chrono>` are.
namespace pushdown::detail {

template <class T>
concept duration_like = requires(const T& length) {
    { length.count() } -> std::same_as<typename T::rep>;
    T::period::num;
};

/// One tick is `count` of `time_units[unit]`.
struct interval_unit {
    int unit = 0;
    long long count = 0;
};

/// The longest unit that makes up a tick. The engine's days, months and years are those of the calendar, so only the
/// ticks that `<chrono>` has for them stand for them: 24 hours are not always a day.
constexpr interval_unit interval_unit_of(long long seconds, long long per) {
    constexpr long long day = 86'400;
    constexpr long long month = 2'629'746;
    const auto in = [](const text& unit, long long count) { return interval_unit{find_time_unit(unit), count}; };
    if (per == 1 && seconds == 12 * month) return in("year", 1);
    if (per == 1 && seconds % month == 0) return in("month", seconds / month);
    if (per == 1 && seconds == 7 * day) return in("week", 1);
    if (per == 1 && seconds % day == 0) return in("day", seconds / day);
    if (per == 1 && seconds % 3600 == 0) return in("hour", seconds / 3600);
    if (per == 1 && seconds % 60 == 0) return in("minute", seconds / 60);
    if (per == 1) return in("second", seconds);
    if (1'000 % per == 0) return in("millisecond", 1'000 / per * seconds);
    if (1'000'000 % per == 0) return in("microsecond", 1'000'000 / per * seconds);
    return in("nanosecond", 1'000'000'000 % per == 0 ? 1'000'000'000 / per * seconds : 0);
}

template <class Duration>
struct as_interval {
    static constexpr interval_unit tick = interval_unit_of(Duration::period::num, Duration::period::den);
    static constexpr bool is_whole = std::integral<typename Duration::rep> && tick.count > 0;

    /// The engine's arithmetic wraps, so `now() - years{60}` would lie in the future.
    static constexpr std::int64_t count(const Duration& length) {
        constexpr wide_int longest = wide_int{50} * 31'556'952;  // in seconds
        const auto ticks = static_cast<wide_int>(length.count());
        if ((ticks < 0 ? -ticks : ticks) * Duration::period::num > longest * Duration::period::den)
            throw std::out_of_range{
                "pushdown: a duration is at most 50 years, as a Date or a DateTime wraps before 1970"};
        return static_cast<std::int64_t>(ticks * tick.count);
    }
};

}  // namespace pushdown::detail
