#pragma once

/// The proleptic Gregorian calendar, without `<chrono>`, which would double the cost of including the library.
namespace pushdown::detail {

inline constexpr int seconds_per_day = 86'400;

struct civil_date {
    int year = 1970;
    int month = 1;
    int day = 1;
};

constexpr bool is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

constexpr int days_in_month(int year, int month) {
    if (month == 2) return is_leap(year) ? 29 : 28;
    return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

/// Days since 1970-01-01, for years from 1 on.
constexpr int day_number(const civil_date& date) {
    const auto days_before = [](int year) {
        return (year - 1) * 365 + (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
    };
    int days = days_before(date.year) - days_before(1970) + date.day - 1;
    for (int month = 1; month < date.month; ++month) days += days_in_month(date.year, month);
    return days;
}

constexpr civil_date date_of(int days) {
    civil_date date{1970 + days / 365 + 1};
    while (day_number(date) > days) --date.year;
    for (days -= day_number(date); days >= days_in_month(date.year, date.month); ++date.month)
        days -= days_in_month(date.year, date.month);
    date.day += days;
    return date;
}

/// Writes a number that is not negative with leading zeros.
constexpr void write_padded(auto& out, long long value, int digits) {
    for (long long bound = 10; --digits > 0; bound *= 10)
        if (value < bound) out << '0';
    out << value;
}

constexpr void write_date(auto& out, const civil_date& date) {
    write_padded(out, date.year, 4);
    write_padded(out << '-', date.month, 2);
    write_padded(out << '-', date.day, 2);
}

}  // namespace pushdown::detail
