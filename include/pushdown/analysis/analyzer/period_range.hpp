#pragma once

#include "pushdown/analysis/comparison.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/support/text_store.hpp"
#include "pushdown/versions/behaviours.hpp"

namespace pushdown::detail {

/// The engine turns `toYear(x) = 2026` and `toYYYYMM(x) = 202606` into a range, if x is a bare column.
class period_rewriter {
public:
    constexpr period_rewriter(plan& graph, text_store& store, const settings& active)
        : graph_{graph}, store_{store}, active_{active} {}

    /// The range, or `no_expr`.
    constexpr expr_id operator()(const comparison& c) {
        const expr& subject = graph_.exprs[c.subject];
        const bool yearly = subject.role == op::year;
        const bool daily = subject.role == op::year_month_day;
        if ((!yearly && !daily && subject.role != op::year_month) || subject.operands.count != 1) return no_expr;
        const expr_id column = graph_.operand(c.subject, 0);
        const type& moment = graph_[column].result;
        const expr& constant = graph_[c.constant];
        if (graph_[column].kind != expr_kind::column || !moment.is_temporal() || moment.nullable ||
            moment.low_cardinality || !constant.result.is(type_family::unsigned_integer) ||
            constant.uses(has::subquery) || c.role == op::not_distinct)
            return no_expr;

        const value number = evaluator{graph_}(c.constant);
        if (daily && (!number.is_known() || !active_.does(behaviours::day_number_has_preimage))) return no_expr;
        const period days = daily               ? one_day(number.integer)
                            : number.is_known() ? spelled(number.integer, yearly)
                                                : computed(c.constant, yearly);
        if (days.start == no_expr) return no_expr;
        // The engine clamps both ends to the first or last day that the type holds.
        if (c.role == op::equals && number.is_known() &&
            !holds_year(moment, number.integer / (yearly  ? 1
                                                  : daily ? 10'000
                                                          : 100)))
            return graph_.add_integer(0);
        const auto from = [&](expr_id day) { return add_predicate(graph_, "greaterOrEquals", column, day); };
        const auto before = [&](expr_id day) { return add_predicate(graph_, "less", column, day); };
        switch (c.role) {
        case op::equals: return add_predicate(graph_, "and", from(days.start), before(days.end));
        case op::not_equals: return add_predicate(graph_, "or", before(days.start), from(days.end));
        case op::less: return before(days.start);
        case op::less_or_equals: return before(days.end);
        case op::greater: return from(days.end);
        default: return from(days.start);
        }
    }

private:
    struct period {
        expr_id start = no_expr;
        expr_id end = no_expr;
    };

    static constexpr bool holds_year(const type& moment, wide_int year) {
        if (moment.is(type_family::date)) return moment.bytes == 4 || (year >= 1970 && year <= 2149);
        return moment.bytes == 8 || (year >= 1970 && year <= 2106);
    }

    constexpr expr_id literal(const civil_date& date) {
        string_buffer out;
        write_date(out, date);
        return graph_.add_string(store_.keep(out));
    }

    constexpr period one_day(wide_int number) {
        if (number < 1970'01'01 || number > 2105'12'31) return {};
        const auto digits = static_cast<int>(number);
        const civil_date day{digits / 10'000, digits / 100 % 100, digits % 100};
        if (day.month < 1 || day.month > 12 || day.day < 1 || day.day > days_in_month(day.year, day.month)) return {};
        return {literal(day), literal(date_of(day_number(day) + 1))};
    }

    constexpr period spelled(wide_int number, bool yearly) {
        const wide_int year = yearly ? number : number / 100;
        const int month = yearly ? 1 : static_cast<int>(number % 100);
        if (year < 1900 || year >= 2299 || month < 1 || month > 12) return {};
        const civil_date start{static_cast<int>(year), month};
        return {literal(start),
                literal(yearly || month == 12 ? civil_date{start.year + 1} : civil_date{start.year, month + 1})};
    }

    /// For a number that only the server knows, such as `toYear(today())`.
    constexpr period computed(expr_id number, bool yearly) {
        const expr_id scaled =
            add_call(graph_, "multiply", types::uint64, number, graph_.add_integer(yearly ? 10'000 : 100));
        const expr_id digits = add_call(graph_, "plus", types::uint64, scaled, graph_.add_integer(yearly ? 101 : 1));
        const expr_id start = add_call(graph_, "YYYYMMDDToDate", types::date, {&digits, 1});
        return {start, add_call(graph_, "addMonths", types::date, start, graph_.add_integer(yearly ? 12 : 1))};
    }

    plan& graph_;
    text_store& store_;
    const settings& active_;
};

}  // namespace pushdown::detail
