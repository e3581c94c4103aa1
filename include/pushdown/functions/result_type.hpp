#pragma once

#include "pushdown/plan/plan.hpp"
#include "pushdown/support/string_literal.hpp"
#include "pushdown/support/text_store.hpp"

namespace pushdown::detail {

constexpr int larger(int a, int b) { return a < b ? b : a; }

constexpr type common_moment(const type& a, const type& b) {
    if (a.family == type_family::date && b.family == type_family::date) return types::date32;
    if (a.family == b.family && a.bytes == b.bytes) return a.bytes == 4 || a.base[11] >= b.base[11] ? a : b;
    // Otherwise the wider one, with its own zone.
    const type& wider = a.bytes > b.bytes ? a : b;
    return a.bytes != b.bytes && wider.family == type_family::datetime ? wider : type{};
}

constexpr type common_number(const type& a, const type& b) {
    if (a.base == types::boolean.base || b.base == types::boolean.base) return {};
    if (a.is_integer() && b.is_integer()) {
        if (a.family == b.family) return a.bytes < b.bytes ? b : a;
        const type& positive = a.family == type_family::unsigned_integer ? a : b;
        return positive.bytes < 8 ? types::integer(true, larger(larger(a.bytes, b.bytes), positive.bytes * 2)) : type{};
    }
    const type& other = a == types::float64 ? b : a;
    return (a == types::float64 || b == types::float64) && other.bytes > 0 && other.bytes <= 4 ? types::float64
                                                                                               : type{};
}

/// The type that holds the values of both, as for the branches of `if` or a UNION; unknown where that is intricate.
constexpr type common_type(const type& a, const type& b) {
    if (a == b) return a;
    if (a == types::null || b == types::null) return (a == types::null ? b : a).bare().or_null();
    type common;
    if (a.bare() == b.bare())
        common = a.bare();
    else if (a.is_number() && b.is_number())
        common = common_number(a.bare(), b.bare());
    else if (a.is_temporal() && b.is_temporal())
        common = common_moment(a.bare(), b.bare());
    else if (a.is_string() && b.is_string())
        common = types::string;
    return common.or_null(a.nullable || b.nullable);
}

/// False only where the engine is sure to refuse. A constant string is read as a value of the other side's type.
constexpr bool comparable(const expr& a, const expr& b) {
    const auto refused = [](const expr& x, const type& other) {
        if (x.result.is(type_family::date)) return other.is_number();
        if (x.result.is_array()) return other.is_number() || other.is_temporal();
        return x.result.is_string() && !x.is_constant() && (other.is_number() || other.is_temporal());
    };
    return !refused(a, b.result) && !refused(b, a.result);
}

constexpr bool within(domain accepted, const type& t) {
    if (!t.is_string() && !t.is_number() && !t.is_temporal()) return true;
    switch (accepted) {
    case domain::any: return true;
    case domain::number: return !t.is_string();
    case domain::temporal: return t.is_temporal();
    case domain::time: return t.is(type_family::datetime);
    case domain::string: return t.is_string();
    }
    return true;
}

/// Works out the type of a call as the engine does, or leaves it unknown.
class call_typer {
public:
    constexpr call_typer(const plan_view& graph, const function& callee, range_of<expr_id> arguments, text_store& store)
        : graph_{graph}, callee_{callee}, arguments_{arguments}, store_{store} {}

    constexpr type result() {
        const bool needs_arguments = callee_.rule > result_rule::zoned && callee_.rule != result_rule::datetime64;
        if (arguments_.empty() && needs_arguments) return {};
        switch (callee_.rule) {
        case result_rule::fixed:
        case result_rule::comparison: return wrapped(fixed());
        case result_rule::never_null:
            return callee_.name.ends_with("DistinctFrom") ? in_dictionary(callee_.result) : callee_.result;
        case result_rule::zoned: return wrapped(zoned());
        case result_rule::first:
            return callee_.kind != function_kind::window ? wrapped(at(0).bare()) : at(0).bare().or_null(at(0).nullable);
        case result_rule::last: return at(arguments_.size - 1);
        case result_rule::nullable: return in_dictionary(at(0).or_null());
        case result_rule::not_null: return at(0).low_cardinality ? type{} : at(0).bare();
        case result_rule::arithmetic: return wrapped(arithmetic());
        case result_rule::common: return in_dictionary(common(0, 1));
        case result_rule::branches: return common_type(common(1, 2), common(arguments_.size - 1, 1));
        case result_rule::coalesced: return in_dictionary(coalesced());
        case result_rule::element: return element();
        case result_rule::array:
            return common(0, 1).is_known() && !at(0).low_cardinality ? common(0, 1).array() : type{};
        case result_rule::sum: return sum().or_null(at(0).nullable);
        case result_rule::datetime64: return wrapped(datetime64());
        case result_rule::truncated: return wrapped(truncated());
        case result_rule::magnitude: return wrapped(magnitude());
        case result_rule::bitwise: return wrapped(bitwise());
        case result_rule::joined: return wrapped(joined());
        case result_rule::later_day:
            return at(0).is_temporal() && arguments_.size == 2 ? wrapped(at(0).bare()) : type{};
        case result_rule::later_time: return arguments_.size == 2 ? wrapped(later_time(at(0).bare())) : type{};
        case result_rule::sized: return wrapped(sized());
        case result_rule::dictionary: return dictionary();
        case result_rule::quantile: return real_unless(!at(0).is_integer() && !at(0).is(type_family::floating));
        case result_rule::mean: return real_unless(at(0).is_temporal());
        case result_rule::spread: return real_unless(at(0).bare() == types::float32);
        case result_rule::parsed: return callee_.result.or_null(wrapped(callee_.result).nullable);
        case result_rule::precise:
            return at(0).is(type_family::datetime) && at(0).bytes == 8 && arguments_.size == 1 ? wrapped(at(0).bare())
                                                                                               : type{};
        case result_rule::collected: return collected();
        case result_rule::cases: return common_type(common(2, 2), common(arguments_.size - 1, 1));
        case result_rule::unknown: return {};
        }
        return {};
    }

private:
    constexpr const expr& argument(int i) const { return graph_.exprs[arguments_.data[i]]; }
    constexpr const type& at(int i) const { return i < arguments_.size ? argument(i).result : types::unknown; }

    static constexpr bool may_be_dictionary(const type& t) {
        return t.family != type_family::decimal && t.family != type_family::enumeration &&
               (t.family != type_family::datetime || t.bytes == 4);
    }

    /// Most functions pass NULL through, and keep the dictionary of their one LowCardinality argument.
    constexpr type wrapped(type result) const {
        if (!result.is_known() || result.is_array()) return result;
        const int counted = is_membership(callee_.role) && !arguments_.empty() ? 1 : arguments_.size;
        int varying = 0;
        for (int i = 0; i < counted; ++i) {
            const expr& e = argument(i);
            if (e.result == types::null && callee_.role != op::and_ && callee_.role != op::or_) return types::null;
            if (e.result.array_depth == 0) {
                result.nullable = result.nullable || e.result.nullable;
                result.low_cardinality = result.low_cardinality || e.result.low_cardinality;
            }
            if ((e.traits & has::row_value) != 0) ++varying;
        }
        if (varying > 1 || !may_be_dictionary(result) || callee_.kind != function_kind::scalar ||
            callee_.role == op::and_ || callee_.role == op::or_)
            result.low_cardinality = false;
        return result;
    }

    /// For a function that treats NULL in its own way.
    constexpr type in_dictionary(type result) const {
        if (!result.is_array()) result.low_cardinality = wrapped(result.bare()).low_cardinality;
        return result;
    }

    constexpr type fixed() const {
        if (callee_.rule == result_rule::comparison) return types::uint8;
        if ((callee_.role >= op::and_ && callee_.role <= op::not_) || callee_.name == "xor")
            for (int i = 0; i < arguments_.size; ++i)
                if (at(i).base == types::boolean.base) return types::boolean;
        return callee_.result;
    }

    constexpr type common(int first, int step) const {
        type result = at(first);
        for (int i = first + step; i < arguments_.size; i += step) result = common_type(result, at(i));
        result.low_cardinality = result.low_cardinality && result.is_array();
        return result;
    }

    constexpr type coalesced() const {
        return at(0).nullable ? common(0, 1).bare().or_null(at(arguments_.size - 1).nullable) : at(0);
    }

    constexpr type real_unless(bool keeps_type) const { return wrapped(keeps_type ? at(0).bare() : types::float64); }

    constexpr type collected() const {
        const bool drops_zone = callee_.name == "groupUniqArray" && !at(0).time_zone().empty();
        return at(0).is_known() && !at(0).is_array() && !drops_zone ? at(0).bare().array() : type{};
    }

    constexpr type magnitude() const {
        return at(0).is_integer() ? types::integer(false, at(0).bytes) : at(0).is_number() ? at(0).bare() : type{};
    }

    constexpr type bitwise() const {
        const type& last = at(arguments_.size - 1);
        if (!at(0).is_integer() || !last.is_integer()) return {};
        return types::integer(at(0).family == type_family::signed_integer || last.family == type_family::signed_integer,
                              larger(at(0).bytes, last.bytes));
    }

    constexpr type joined() const {
        for (int i = 0; i < arguments_.size; ++i)
            if (at(i).is(type_family::string) || at(i).is_number() || at(i).is_temporal()) return types::string;
        return {};
    }

    static constexpr type later_time(const type& moment) {
        if (moment == types::date32) return {"DateTime64(3)", type_family::datetime, 8};
        return moment == types::date ? types::datetime : moment.is_temporal() ? moment : type{};
    }

    /// The entry's own type is spelled up to the number: `Decimal(18, ` or `FixedString(`.
    constexpr type sized() {
        if (arguments_.size != 2 || !argument(1).is_integer_literal()) return {};
        type result = callee_.result;
        result.base = store_.keep(string_buffer{} << result.base << argument(1).integer << ')');
        return result;
    }

    constexpr type dictionary() const {
        type result = at(0);
        result.low_cardinality = true;
        return result.is_string() || result.is_integer() || result.is(type_family::date) ? result : type{};
    }

    constexpr type element() const {
        type item = at(0).element();
        item.low_cardinality = item.low_cardinality && (item.is_array() || callee_.role == op::array_join);
        return item;
    }

    constexpr type sum() const {
        if (at(0).is_integer())
            return types::integer(at(0).family == type_family::signed_integer, larger(8, at(0).bytes));
        return at(0).is(type_family::floating) ? types::float64 : type{};
    }

    constexpr type arithmetic() const {
        const type a = at(0).bare();
        const type b = at(arguments_.size - 1).bare();
        const op role = callee_.role;
        if (a.is_temporal() || b.is_temporal()) return shifted(a, b);
        if (!a.is_number() || !b.is_number() || a.bytes == 0 || b.bytes == 0) return {};
        const bool real = a.family == type_family::floating || b.family == type_family::floating;
        const bool is_signed = a.family != type_family::unsigned_integer || b.family != type_family::unsigned_integer;
        const auto doubled = [](int bytes) { return bytes < 8 ? bytes * 2 : bytes; };
        if (role == op::negate) return is_signed ? a : types::integer(true, doubled(a.bytes));
        if (role == op::int_div) return types::integer(is_signed, a.bytes);
        if (real || role == op::divide) return types::float64;
        if (role == op::modulo)
            return a.family == type_family::signed_integer ? types::integer(true, doubled(b.bytes))
                                                           : types::integer(false, b.bytes);
        return types::integer(is_signed || role == op::minus, doubled(larger(a.bytes, b.bytes)));
    }

    constexpr type shifted(const type& a, const type& b) const {
        if (callee_.role != op::plus && callee_.role != op::minus) return {};
        if (a.is_temporal() && b.is_temporal())
            return a.family == b.family && a.bytes < 8 && b.bytes < 8 ? types::int32 : type{};
        const type& moment = a.is_temporal() ? a : b;
        const type& step = a.is_temporal() ? b : a;
        if (step.is_integer() || (step.is(type_family::interval) && counts_days(step.base.from(8)))) return moment;
        return step.is(type_family::interval) && !step.base.ends_with("second") ? later_time(moment) : type{};
    }

    static constexpr bool counts_days(const text& unit) {
        constexpr text long_units[] = {"day", "week", "month", "quarter", "year"};
        return is_one_of(unit, long_units);
    }

    constexpr type in_zone(const text& precision, int zone_argument, int moment) {
        const bool named = zone_argument < arguments_.size && argument(zone_argument).result.is_string();
        if (named && !argument(zone_argument).is_string_literal()) return {};
        if (!named && moment < arguments_.size && !at(moment).is_known()) return {};
        const text zone = named ? argument(zone_argument).name : at(moment).time_zone();
        if (precision.empty() && zone.empty()) return types::datetime;
        string_buffer spelling;
        spelling << (precision.empty() ? text{"DateTime("} : text{"DateTime64("}) << precision;
        if (!zone.empty()) spelling << (precision.empty() ? text{} : text{", "}) << string_literal{zone};
        spelling << ')';
        const bool unchanged = spelling.str() == at(moment).base;
        return {unchanged ? at(moment).base : store_.keep(spelling), type_family::datetime,
                static_cast<std::uint8_t>(precision.empty() ? 4 : 8)};
    }

    constexpr type zoned() {
        if (callee_.determinism == determinism::per_query) return in_zone({}, 0, 1);
        if (callee_.role == op::convert && at(1).is_integer()) return {};
        const bool keeps_precision = !callee_.result.is_known() && at(0).bytes == 8 && at(0).is(type_family::datetime);
        return in_zone(keeps_precision ? at(0).base.from(11).first(1) : text{}, 1, 0);
    }

    constexpr type datetime64() {
        constexpr text digits = "0123456789";
        const int scale_at = callee_.role == op::convert ? 1 : 0;
        const int moment = callee_.role == op::convert ? 0 : 2;
        if (scale_at >= arguments_.size) return in_zone("3", 1, 2);
        const expr& scale = argument(scale_at);
        if (!scale.is_integer_literal() || scale.integer < 0 || scale.integer > 9) return {};
        return in_zone(digits.from(static_cast<int>(scale.integer)).first(1), scale_at + 1, moment);
    }

    /// `dateTrunc` keeps the range of a Date32 or a DateTime64.
    constexpr type extended_truncation(const text& unit) {
        return counts_days(unit) && !equal_ignoring_case(unit, "day") ? types::date32 : in_zone("0", 2, 1);
    }

    constexpr type truncated() {
        if (arguments_.size < 2) return {};
        const bool unit_first = argument(0).is_string_literal();
        if (!unit_first && !at(1).is(type_family::interval)) return {};
        const text unit = unit_first ? argument(0).name : at(1).base.from(8);
        const type& moment = at(unit_first ? 1 : 0);
        const bool extended = moment.bytes == (moment.is(type_family::date) ? 4 : 8);
        if (!moment.is_temporal() || unit.ends_with("isecond") || unit.ends_with("osecond")) return {};
        if (extended && unit_first) return extended_truncation(unit);
        if (counts_days(unit) && !equal_ignoring_case(unit, "day")) return types::date;
        return in_zone({}, 2, unit_first ? 1 : 0);
    }

    const plan_view& graph_;
    const function& callee_;
    range_of<expr_id> arguments_;
    text_store& store_;
};

}  // namespace pushdown::detail
