#pragma once

#include <cstdint>

#include "pushdown/analysis/atoms.hpp"
#include "pushdown/analysis/index_doubt.hpp"
#include "pushdown/analysis/key_constant.hpp"
#include "pushdown/functions/monotonicity.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/versions/behaviours.hpp"

namespace pushdown::detail {

/// A set of a key's elements, by their places. Those after the 64th are in no set.
using key_set = std::uint64_t;
constexpr key_set key_bit(int place) { return place < 64 ? key_set{1} << place : 0; }

/// What an index makes of a condition.
struct key_use {
    answer reaches = answer::no;   ///< EXPLAIN shows it.
    answer excludes = answer::no;  ///< It is of a kind that can rule data out, on whichever element.
    key_set bounded = 0;           ///< The elements on which it surely does.
    key_set pinned = 0;            ///< Those of them that it leaves single values.
    key_set perhaps = 0;           ///< The elements on which it may.
    index_doubt doubt = index_doubt::absent;

    static constexpr key_use in_doubt(index_doubt why) {
        return {answer::unknown, answer::unknown, 0, 0, ~key_set{0}, why};
    }

    constexpr void and_with(const key_use& other) {
        *this = {either(reaches, other.reaches), either(excludes, other.excludes), bounded | other.bounded,
                 pinned | other.pinned,          perhaps | other.perhaps,          first_of(doubt, other.doubt)};
    }
    constexpr void or_with(const key_use& other) {
        *this = {both(reaches, other.reaches), both(excludes, other.excludes), bounded & other.bounded,
                 pinned & other.pinned,        perhaps & other.perhaps,        first_of(doubt, other.doubt)};
    }
    constexpr key_use at_most(answer certain, index_doubt why = index_doubt::absent) const {
        if (certain == answer::yes) return *this;
        if (certain == answer::no) return {};
        return {both(reaches, certain), both(excludes, certain), 0, 0, perhaps, first_of(doubt, why)};
    }
};

enum class key_kind : std::uint8_t {
    ranges,     ///< The primary key, Min-Max and a minmax skip index: a range of values a granule or part.
    partition,  ///< One value a part, so the engine can simply compute any function of it.
};

/// Why the engine may not find an indexed expression in a query that spells it alike. In the query it goes by a
/// function's own name and not by an alias such as `toStartOfFiveMinute`, and it folds `INTERVAL 2 HOUR`.
constexpr index_doubt doubt_of_spelling(const plan_view& table, expr_id indexed) {
    const expr& e = table.exprs[indexed];
    if (e.operands.count == 0) return index_doubt::absent;
    if (e.kind == expr_kind::call && e.is_constant()) return index_doubt::computed_constant;
    index_doubt why = is_called_by_alias(e) ? index_doubt::function_alias : index_doubt::absent;
    for (const expr_id operand : table.operands(indexed)) why = first_of(why, doubt_of_spelling(table, operand));
    return why;
}

/// Whether the indexes can list what stands on the right of IN.
constexpr bool has_known_members(const expr& set, const settings& active) {
    return !set.uses(has::set_table) && (set.kind != expr_kind::subquery || active.use_index_for_in_with_subqueries);
}

/// The engine's KeyCondition: which conditions an ordered index can use.
class key_analysis {
public:
    constexpr key_analysis(const plan_view& graph, const plan_view& table, range_of<expr_id> key, key_kind kind,
                           const settings& active)
        : graph_{graph}, table_{table}, key_{key}, kind_{kind}, active_{active} {}

    bool is_through_view = false;  ///< The condition was written outside the view that reads the table.

    constexpr key_use operator()(expr_id condition) const {
        if (key_.empty()) return {};
        if (graph_.exprs[condition].role == op::not_ && graph_[graph_.operand(condition, 0)].role == op::index_hint &&
            !active_.does(behaviours::negated_hint_reaches_key))
            return {};
        return judge_atoms(graph_, condition, false, [this](expr_id id, bool negated) { return atom(id, negated); });
    }

    constexpr key_use atom(expr_id id, bool negated) const {
        const expr& e = graph_.exprs[id];
        // A false constant that folding has left, as in `materialize(0)`, does not spoil an OR.
        if (e.is_constant()) {
            const value known = evaluator{graph_}(id);
            const bool is_void = e.kind == expr_kind::literal && known.keeps() == answer_of(negated);
            return known.is_known() && !is_void ? key_use{} : key_use::in_doubt(index_doubt::constant_value);
        }
        if (e.role == op::if_ && hangs_on_constant(graph_, id)) return key_use::in_doubt(index_doubt::constant_value);
        if (const comparison c = comparison_in(graph_, id))
            return c.role == op::not_distinct ? only_if(behaviours::not_distinct_reaches_key, compared(c, negated))
                                              : compared(c, negated);
        if (is_membership(e.role))
            return membership(graph_.operand(id, 0), graph_.operand(id, 1),
                              negated != (e.role == op::not_in || e.role == op::global_not_in));
        if (e.role == op::has)
            return only_if(behaviours::has_reaches_key,
                           membership(graph_.operand(id, 1), graph_.operand(id, 0), negated, true));
        if (e.role == op::is_null || e.role == op::is_not_null)
            return null_test(id, negated == (e.role == op::is_null));
        if (e.role == op::empty || e.role == op::not_empty) return empty_test(id, negated == (e.role == op::empty));
        if (e.role == op::like || e.role == op::not_like || e.role == op::starts_with || e.role == op::match)
            return pattern(id, negated != (e.role == op::not_like));
        if (place_among(graph_, id, table_, key_) != none && !e.result.nullable)
            return use_of(id, negated ? test::null : test::other_exclusion);
        return is_undescribed_call(e) ? opaque(id) : key_use{};
    }

    /// How a subject meets the key.
    struct match {
        answer found = answer::no;
        int place = none;
        monotonicity order = monotonicity::always;
        bool exact = true;         ///< No function stands between the two.
        bool inexact_key = false;  ///< The key is a function of the subject, so the constant is put through it.
    };

    /// The subject as a chain of functions over an element of the key.
    constexpr match over_key(expr_id subject, bool any_function = false) const {
        subject = unwrapped(graph_, subject);
        const expr& e = graph_.exprs[subject];
        if (const int place = place_among(graph_, subject, table_, key_);
            place != none && (e.kind != expr_kind::call || sees_key_function()))
            return {answer::yes, place};
        if (e.role == op::if_ && hangs_on_constant(graph_, subject)) return over_key_in_branch(subject, any_function);
        const expr_id variable =
            e.kind == expr_kind::call && e.operands.count <= 2 ? sole_variable(graph_, subject) : no_expr;
        if (e.role == op::tuple_element) return as_subcolumn(subject);
        if (variable == no_expr || graph_[graph_.operand(subject, e.operands.count - 1)].result == types::null)
            return {};
        if ((own_traits(e) & has::row_value) != 0) return {};
        match inner = over_key(variable, any_function);
        inner.exact = false;
        if (inner.found == answer::no) return inner;
        // The engine splits `ifNull(x, c)` into a test of x and one for NULL, and the latter needs the key itself.
        if (e.role == op::if_null && graph_[variable].role == op::to_nullable) return {};
        if (e.callee->determinism == determinism::unknown || (e.role == op::cast && !e.result.is_known())) {
            inner.found = answer::unknown;
        } else if (!any_function) {
            const monotonicity order = engine_monotonicity(graph_, subject, variable);
            const bool varies_by_version = (e.callee->follows_otherwise & active_.versions) != 0;
            if ((order == monotonicity::none && !varies_by_version) || !sees_through(e, graph_[variable].result))
                return {};
            if (is_in_doubt(order) || varies_by_version) return {answer::unknown, inner.place, inner.order, false};
            inner.order = order < inner.order ? order : inner.order;
        } else if (e.role == op::subcolumn && !active_.does(behaviours::subcolumn_reaches_partition)) {
            return {};
        }
        return inner;
    }

private:
    enum class test : std::uint8_t { point, set, range, prefix, exclusion, excluded_set, other_exclusion, null };

    /// The engine may read `t.1` as the subcolumn `t.a`, which a key may name.
    constexpr match as_subcolumn(expr_id element) const {
        const expr_id whole = graph_.operand(element, 0);
        for (int place = 0; place < key_.size; ++place)
            if (table_[key_[place]].kind == expr_kind::member &&
                same(graph_, whole, table_, table_.operand(key_[place], 0)))
                return {answer::unknown, place, monotonicity::always, false};
        return kind_ == key_kind::partition ? at_most_unknown(over_key(whole, true)) : match{};
    }

    static constexpr match at_most_unknown(match m) {
        m.found = both(m.found, answer::unknown);
        return m;
    }

    /// A partition key holds `%` under another name, which the engine tries only for `=`, `!=` and IN.
    constexpr answer reaches_remainder(expr_id subject, const match& m, test kind) const {
        if (kind_ != key_kind::partition ||
            !any_term(graph_, subject, has::column,
                      [this](expr_id id) { return graph_.exprs[id].role == op::modulo; }) ||
            !any_term(table_, key_[m.place], has::column, [this](expr_id id) { return table_[id].role == op::modulo; }))
            return answer::yes;
        if (!m.exact && !m.inexact_key) return answer::no;
        if (kind == test::point || kind == test::set) return answer::yes;
        if (kind == test::exclusion) return answer_of(active_.does(behaviours::equality_reaches_any_key_function));
        return kind == test::range ? answer::no : answer::unknown;
    }

    /// The engine may have put a branch in the place of the `if`, depending on where that was written.
    constexpr match over_key_in_branch(expr_id choice, bool any_function) const {
        for (const expr_id branch : graph_.operands(choice))
            if (const match inner = over_key(branch, any_function); inner.found != answer::no)
                return {answer::unknown, inner.place, inner.order, false};
        return {};
    }

    constexpr key_use only_if(const behaviour& needed, const key_use& use) const {
        return use.reaches == answer::no || active_.does(needed) ? use : key_use{};
    }

    constexpr key_use null_test(expr_id id, bool excludes) const {
        const expr_id subject = graph_.operand(id, 0);
        if (place_among(graph_, subject, table_, key_) == none) return {};
        return use_of(subject, excludes ? test::other_exclusion : test::null)
            .at_most(active_.does(behaviours::null_test_is_seen) ? answer::yes : answer::unknown,
                     index_doubt::null_test);
    }

    constexpr key_use empty_test(expr_id id, bool excludes) const {
        const expr_id subject = graph_.operand(id, 0);
        if (!graph_[subject].result.is(type_family::string)) return {};
        return only_if(behaviours::empty_reaches_key, use_of(subject, excludes ? test::other_exclusion : test::null))
            .at_most(graph_[subject].result.nullable ? answer::unknown : answer::yes, index_doubt::function);
    }

    /// Whether the engine looks through this call for the key, where versions differ in that.
    constexpr bool sees_through(const expr& call, const type& from) const {
        if (call.role == op::cast && from.is_string() && call.result.is_string())
            return active_.does(behaviours::string_cast_reaches_key);
        if (call.role == op::if_null || call.callee->rule == result_rule::not_null)
            return active_.does(behaviours::if_null_reaches_key);
        return call.callee->rule != result_rule::nullable || active_.does(behaviours::to_nullable_reaches_key);
    }

    /// A part has one value of the partition key, so the engine can compute any function of it.
    constexpr match over_partition(expr_id subject, test kind) const {
        match any = over_key(subject, true);
        if (any.found == answer::no || any.exact || kind == test::point) return any;
        if (over_key(subject).found == answer::yes || active_.does(behaviours::range_reaches_partition_by_any_function))
            return any;
        any.found = kind == test::range ? answer::no : answer::unknown;
        return any;
    }

    constexpr bool sees_key_function() const {
        return !is_through_view || active_.does(behaviours::key_function_is_seen_through_view);
    }

    /// The key as a function of the subject, as far as this version puts a constant through one.
    constexpr match through_key_function(expr_id subject, test kind) const {
        match found = under_key(subject, kind == test::range);
        if (found.found == answer::no) return found;
        if (!sees_key_function()) return {};
        const bool always_does =
            kind == test::range || (kind_ == key_kind::partition && (kind == test::point || kind == test::set));
        if (always_does || (kind == test::point && under_key(subject, true).found == answer::yes) ||
            active_.does(behaviours::equality_reaches_any_key_function))
            return found;
        return {};
    }

    /// Of the predicates that nobody has described, the engine's keys serve these, and perhaps one that it alone knows.
    constexpr key_use opaque(expr_id id) const {
        constexpr text served[] = {"pointInPolygon", "startsWithUTF8", "notHas",         "nullIn",
                                   "notNullIn",      "globalNullIn",   "globalNotNullIn"};
        const expr& e = graph_[id];
        const bool may_be_served = (own_traits(e) & has::unknown_function) != 0 || is_one_of(e.name, served);
        const auto is_key = [this](expr_id term) { return place_among(graph_, term, table_, key_) != none; };
        return may_be_served && any_term(graph_, id, has::column, is_key) ? key_use::in_doubt(index_doubt::function)
                                                                          : key_use{};
    }

    /// Whether a constant spells a year that Date or DateTime cannot hold.
    constexpr bool is_far_date(expr_id constant) const {
        const expr& e = graph_.exprs[constant];
        if (e.kind == expr_kind::call && e.operands.count > 0) return is_far_date(graph_.operand(constant, 0));
        if (!e.is_string_literal() || e.name.size < 10) return false;
        const value year = number_from(e.name.first(4));
        return year.kind == value_kind::integer && (year.integer < 1970 || year.integer > 2105);
    }

    constexpr key_use compared(const comparison& c, bool negated) const {
        const bool by_range = c.role != op::equals && c.role != op::not_equals && c.role != op::not_distinct;
        const test kind = by_range                                ? test::range
                          : (c.role != op::not_equals) != negated ? test::point
                                                                  : test::exclusion;
        // The engine may refuse to put such a bound through the key's function.
        if (by_range && graph_.exprs[c.subject].result.is_temporal() && is_far_date(c.constant) &&
            over_key(c.subject).found == answer::no)
            return use_of(c.subject, kind).at_most(answer::unknown, index_doubt::far_date);
        key_use use = use_of(c.subject, kind);
        if (use.reaches == answer::no) use = on_curve(c.subject, kind);
        if (use.reaches == answer::no) return use;
        const constant_fit fit = fit_of_constant(graph_, c, active_);
        if (fit.with_key == answer::yes && fit.through_function == answer::yes) return use;
        // A partition's one value is computed, so its key needs no cast that keeps the order.
        const bool is_direct = over_key(c.subject, kind_ == key_kind::partition).found != answer::no;
        const bool may_be_computed = kind_ == key_kind::partition && is_direct && fit.with_key == answer::no;
        const answer fits = may_be_computed ? answer::unknown : is_direct ? fit.with_key : fit.through_function;
        return use.at_most(fits, index_doubt::constant_type);
    }

    /// A comparison of a coordinate bounds a key such as `mortonEncode(x, y)`.
    constexpr key_use on_curve(expr_id subject, test kind) const {
        for (int place = 0; place < key_.size; ++place) {
            if (table_.exprs[key_.data[place]].role != op::space_filling_curve ||
                place_among(graph_, subject, table_, table_.operands(key_[place])) == none)
                continue;
            const key_set bounded = kind == test::exclusion ? 0 : key_bit(place);
            return {answer::yes, answer_of(bounded != 0), bounded, 0, bounded};
        }
        return {};
    }

    constexpr key_use membership(expr_id subject, expr_id set, bool negated, bool by_has = false) const {
        if (!graph_[set].is_constant() ||
            (graph_[set].role == op::array && graph_[set].operands.count == 0 && by_has) ||
            !has_known_members(graph_[set], active_))
            return {};
        const test kind = negated ? test::excluded_set : test::set;
        if (graph_[subject].role != op::tuple || place_among(graph_, subject, table_, key_) != none)
            return use_of(subject, kind).at_most(takes_members(subject, set), index_doubt::constant_type);
        key_use use;
        if (graph_[subject].operands.count == 1) return use;
        for (const expr_id member : graph_.operands(subject))
            use.and_with(use_of(member, kind).at_most(takes_members(member, set), index_doubt::constant_type));
        return negated ? key_use{.reaches = use.reaches, .doubt = use.doubt} : use;
    }

    /// The engine may refuse to convert what a subquery gives to the type of a Nullable key.
    constexpr answer takes_members(expr_id subject, expr_id set) const {
        const type& own = graph_[subject].result;
        const bool may_refuse =
            own.nullable && graph_[set].kind == expr_kind::subquery && graph_[set].result.bare() != own.bare();
        return may_refuse ? answer::unknown : answer::yes;
    }

    constexpr key_use pattern(expr_id id, bool negated) const {
        const expr_id subject = graph_.operand(id, 0);
        const expr& written = graph_[unwrapped(graph_, graph_.operand(id, 1))];
        if (!written.is_constant()) return {};
        const test kind = negated ? test::other_exclusion : test::prefix;
        if (!written.is_string_literal())
            return use_of(subject, kind).at_most(answer::unknown, index_doubt::constant_value);
        const op role = graph_[id].role;
        if (role == op::starts_with && written.name.empty()) return {};
        if (role == op::starts_with)
            return graph_[id].callee->name.ends_with("UTF8")
                       ? only_if(behaviours::utf8_prefix_reaches_key, use_of(subject, kind))
                       : use_of(subject, kind);
        if (role == op::match) {
            if (has_fixed_start(written.name))
                return negated ? key_use{use_of(subject, kind).reaches} : use_of(subject, kind);
            const bool intricate = written.name.starts_with("^(") || written.name.starts_with("^\\");
            return use_of(subject, kind).at_most(intricate ? answer::unknown : answer::no, index_doubt::pattern);
        }
        const like_shape shape = shape_of_like(written.name);
        return shape.exact || (shape.prefix > 0 && (shape.only_prefix || !negated)) ? use_of(subject, kind) : key_use{};
    }

    constexpr key_use use_of(expr_id subject, test kind) const {
        const bool by_set = kind == test::set || kind == test::excluded_set;
        const bool excluding = kind == test::exclusion || kind == test::excluded_set || kind == test::other_exclusion;
        match m = kind_ == key_kind::partition && !by_set ? over_partition(subject, kind) : over_key(subject);
        if (m.found != answer::yes && kind != test::other_exclusion && kind != test::null && kind != test::prefix)
            if (const match through = through_key_function(subject, kind); through.found > m.found) m = through;
        if (m.found != answer::no) m.found = both(m.found, reaches_remainder(subject, m, kind));
        if (m.found == answer::no) return {};
        const index_doubt spelling =
            graph_[subject].kind == expr_kind::call ? doubt_of_spelling(table_, key_[m.place]) : index_doubt::absent;

        const bool effective = m.order == monotonicity::always &&
                               (!excluding || m.exact || (kind_ == key_kind::partition && !m.inexact_key));
        const key_set place = effective ? key_bit(m.place) : 0;
        const bool single =
            (kind == test::point || kind == test::set || kind == test::null) && (m.exact || m.inexact_key);
        return key_use{answer::yes, answer_of(effective), place, single ? place : 0, place}.at_most(
            spelling == index_doubt::absent ? m.found : answer::unknown, first_of(spelling, index_doubt::function));
    }

    /// The first element of the key that is a function of the subject alone, and for a range one that keeps the order.
    constexpr match under_key(expr_id subject, bool is_range) const {
        subject = unwrapped(graph_, subject);
        match best;
        for (int place = 0; place < key_.size; ++place) {
            const answer found = descends_to(without_modifiers(table_, key_[place]), subject, is_range);
            if (found > best.found) best = {found, place, monotonicity::always, false, true};
        }
        return best;
    }

    constexpr answer descends_to(expr_id element, expr_id subject, bool is_range) const {
        if (same(graph_, subject, table_, element)) return answer::yes;
        const expr& e = table_.exprs[element];
        if (e.kind != expr_kind::call) return answer::no;
        if (!is_range) {
            answer all = answer::yes;
            for (const expr_id operand : table_.operands(element))
                if (!table_[operand].is_constant()) all = both(all, descends_to(operand, subject, false));
            return e.is_constant() ? answer::no : all;
        }
        const expr_id variable = sole_variable(table_, element);
        if (variable == no_expr) return answer::no;
        const function& f = *e.callee;
        const bool is_measured = f.determinism != determinism::unknown && f.to_engine != monotonicity::unknown &&
                                 (f.maps_otherwise & active_.versions) == 0;
        const answer keeps_order = is_measured ? answer_of(maps_ranges(table_, element, variable)) : answer::unknown;
        return both(keeps_order, descends_to(variable, subject, true));
    }

    const plan_view& graph_;
    const plan_view& table_;
    range_of<expr_id> key_;
    key_kind kind_;
    const settings& active_;
};

}  // namespace pushdown::detail
