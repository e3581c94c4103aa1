#include "pushdown/client/wire_column.hpp"  // NOLINT(misc-header-include-cycle)

#include <algorithm>
#include <stdexcept>

#include "pushdown/client/signature.hpp"
#include "pushdown/scalars.hpp"
#include "pushdown/support/calendar.hpp"
#include "pushdown/support/error.hpp"
#include "pushdown/support/linkage.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

inline number_form number_form_of(const wire_form& form) {
    return {form.bytes, form.kind != wire_kind::unsigned_integer, form.scale, form.precision};
}

PUSHDOWN_INLINE wire_column::wire_column(const wire_term& term)
    : wire_form{static_cast<const wire_form&>(term)}, is_low_cardinality{term.is_low_cardinality} {
    for (const wire_term& part : parts_of(term)) parts.emplace_back(part);
    if (kind == wire_kind::enumeration) labels = label_table{term.arguments.view()};
    if (kind >= wire_kind::date && kind <= wire_kind::time) set_limits();
}

PUSHDOWN_INLINE void wire_column::set_limits() {
    const auto per_second = power_of_ten<wide_int>(scale);
    const wide_int per_day = kind == wire_kind::date ? 1 : seconds_per_day * per_second;
    if (kind == wire_kind::time) {
        highest_ = static_cast<std::int64_t>(per_second * 1000 * 3600 - 1);
        lowest_ = -highest_;
    } else if (bytes == (kind == wire_kind::date ? 2 : 4)) {
        highest_ = kind == wire_kind::date ? UINT16_MAX : UINT32_MAX;
    } else {
        lowest_ = static_cast<std::int64_t>(day_number({1900}) * per_day);
        highest_ = static_cast<std::int64_t>(std::min<wide_int>(day_number({2300}) * per_day - 1, INT64_MAX));
    }
}

PUSHDOWN_INLINE void wire_column::refuse_count() const {
    throw std::out_of_range{kind == wire_kind::time   ? "a Time is less than 1000 hours"
                            : lowest_ < 0             ? "it holds the years from 1900 to 2299"
                            : kind == wire_kind::date ? "it holds the days from 1970-01-01 to 2149-06-06"
                                                      : "it holds the times from 1970 to 2106-02-07 06:28:15 UTC"};
}

PUSHDOWN_INLINE void wire_column::clear() {
    values.clear();
    string_ends.clear();
    keys.clear();
    for (wire_column& part : parts) part.clear();
}

PUSHDOWN_INLINE std::size_t wire_column::bytes_held() const {
    std::size_t sum = values.size();
    for (const wire_column& part : parts) sum += part.bytes_held();
    return sum;
}

PUSHDOWN_INLINE void wire_column::check_enumerators(const member_type& member, std::string_view column_name) const {
    if (kind == wire_kind::nullable && member.kind != wire_kind::nullable)
        return parts[0].check_enumerators(member, column_name);
    for (int i = 0; i < member.parts.size; ++i) parts[i].check_enumerators(member.parts[i], column_name);
    int number = member.enumerators.first;
    for (const text& name : names_in_signature(member.enumerators.signature)) {
        const auto has_name = [&](const auto& label) { return equal_ignoring_case(text{label.name}, name); };
        const auto agrees = [&](const auto& label) { return label.number == number && has_name(label); };
        const auto* const namesake = name.empty() ? labels.end() : std::ranges::find_if(labels, has_name);
        if (namesake != labels.end() && std::ranges::none_of(labels, agrees))
            throw error{string_of("the column `", column_name, "` has '", namesake->name, "' = ", namesake->number,
                                  ", and the row's enum has ", name, " = ", number)};
        ++number;
    }
}

PUSHDOWN_INLINE void wire_column::read_text(std::size_t row, std::string& out) const {
    switch (kind) {
    case wire_kind::string:
    case wire_kind::json_text: out = string_at(row); return;
    case wire_kind::fixed_string: out = values.view().substr(row * bytes, bytes); return;
    case wire_kind::enumeration: out = label_at(row); return;
    case wire_kind::uuid: out = to_string(values.at<scalars::uuid>(row)); return;
    case wire_kind::ipv4: out = to_string(values.at<scalars::ipv4>(row)); return;
    case wire_kind::ipv6: out = to_string(values.at<scalars::ipv6>(row)); return;
    default: out = number_text(values.data() + row * bytes, number_form_of(*this));
    }
}

PUSHDOWN_INLINE void wire_column::put_text(std::string_view written) {
    switch (kind) {
    case wire_kind::string:
    case wire_kind::json_text: return values.put_string(written);
    case wire_kind::fixed_string:
        if (std::ssize(written) > bytes)
            throw std::length_error{string_of("the string has ", written.size(), " bytes")};
        values.append(written);
        return values.append_zeros(bytes - written.size());
    case wire_kind::enumeration: return put_enum_number(labels[labels.place_of(written)].number);
    case wire_kind::uuid: return values.put(scalars::uuid{written});
    case wire_kind::ipv4: return values.put(scalars::ipv4{written});
    case wire_kind::ipv6: return values.put(scalars::ipv6{written});
    default: return read_digits(written, number_form_of(*this), values.add(bytes));
    }
}

PUSHDOWN_INLINE void wire_column::put_enum_number(long long number) {
    const int known = labels[labels.place_of(number)].number;
    bytes == 1 ? values.put(static_cast<std::int8_t>(known)) : values.put(static_cast<std::int16_t>(known));
}

PUSHDOWN_INLINE void wire_column::put_default() {
    switch (kind) {
    case wire_kind::string:
    case wire_kind::json_text:
        values.put_string(kind == wire_kind::json_text ? "{}" : "");
        return string_ends.put(values.size());
    case wire_kind::enumeration: return put_enum_number(labels[0].number);
    case wire_kind::array:
    case wire_kind::map: return put_size(0);
    case wire_kind::nullable: values.put(true); break;
    default: values.append_zeros(bytes);
    }
    for (wire_column& part : parts) part.put_default();
}

}  // namespace pushdown::detail
