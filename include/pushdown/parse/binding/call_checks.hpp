#pragma once

#include "pushdown/functions/nearest_name.hpp"
#include "pushdown/functions/signature.hpp"
#include "pushdown/functions/types/spelled.hpp"
#include "pushdown/plan/directory.hpp"
#include "pushdown/print/expression_printer.hpp"

/// Calls against the function table. Only what each measured version refuses is refused.
namespace pushdown::detail::binding {

/// The engine's parser and analyzer know these by themselves, so no version lists them.
inline constexpr text unlisted_functions[] = {"grouping",     "untuple",      "lambda",        "columns",
                                              "dateAdd",      "date_add",     "dateSub",       "date_sub",
                                              "timestampAdd", "timestampSub", "timestamp_add", "timestamp_sub"};

/// For a call of a function that is in no table.
constexpr void check_name(const expr& call, const directory& names, failure& problem) {
    if (problem.failed || is_one_of(call.name, unlisted_functions)) return;
    string_buffer meant;
    if (names.macros != nullptr) meant << names.macros->nearest(call.name).best();
    if (meant.empty()) meant = nearest_function(call.name);
    string_buffer hint;
    meant.empty() ? hint << ". " : hint << "; did you mean `" << meant << "`? ";
    problem.report(call.span.begin, "no function `", call.name, '`', hint,
                   "Declare one of your own as a constexpr pushdown::function, and call it by fn<that>(...)");
}

/// The engine compares a number with an interval's count, whatever its unit: 7 milliseconds are more than `5s`.
constexpr void check_units(const plan_view& graph, expr_id comparison, failure& problem) {
    const type& left = graph[graph.operands(comparison)[0]].result;
    const type& right = graph[graph.operands(comparison)[1]].result;
    if (left.is_known() && right.is_known() && left.is(type_family::interval) != right.is(type_family::interval))
        problem.report(none, '`', shown{graph, comparison}, "` compares ", left, " with ", right,
                       ", which would lose its unit; compare with a count in the column's own unit");
}

/// The engine finds no row for a label that an Enum lacks.
constexpr void check_label(const expr& value, const expr& label, failure& problem) {
    if (!value.result.is(type_family::enumeration) || !label.is_string_literal()) return;
    suggestion hint{label.name};
    for (const text& member : arguments_in(value_type_of(value.result).base)) {
        if (member[0] != '\'' || member.contains('\\')) return;
        const text known{member.data + 1, after_quoted(member, 0) - 2};
        if (known == label.name) return;
        hint.offer(known);
    }
    problem.report(none, "the enum has no label `", label.name, '`', hint);
}

/// Of `x[key]`, where the probes do not look at the keys of a map.
constexpr void check_subscript(const plan_view& graph, expr_id call, failure& problem) {
    const type& whole = graph[graph.operand(call, 0)].result;
    const type wanted = whole.is_array() ? types::int64 : as_map(whole).key;
    const type& given = graph[graph.operand(call, 1)].result;
    if ((wanted.is_integer() && given.is_string()) || (wanted.is(type_family::string) && given.is_number()))
        problem.report(none, "the key in `", shown{graph, call}, "` must be ",
                       wanted.is_integer() ? text{"an integer"} : text{"a string"});
}

/// Beside a NULL, an array of nothing or a Dynamic, the engine may not look at the other arguments.
constexpr bool escapes_checks(const plan_view& graph, range_of<expr_id> arguments) {
    for (int i = 0; i < arguments.size; ++i) {
        const type& t = graph.exprs[arguments.data[i]].result;
        if (t.family == type_family::nothing || (t.family == type_family::other && t.may_hold_any_type())) return true;
    }
    return false;
}

/// `a String`, `an Int8`.
struct a_value_of {
    type what;

    friend constexpr string_buffer& operator<<(string_buffer& out, const a_value_of& value) {
        const bool has_vowel =
            value.what.is_array() || (value.what.is_known() && text{"AEI"}.contains(value_type_of(value.what).base[0]));
        return out << (has_vowel ? text{"an "} : text{"a "}) << value_type_of(value.what).bare();
    }
};

/// Holds a bound call to what its function takes. `arguments` are without an aggregate's parameters.
class argument_check {
    // Clang can evaluate a member template only if it stands before its uses.
    constexpr void refuse(const auto&... parts) { problem_.report(call_.span.begin, '`', call_.name, "` ", parts...); }

public:
    constexpr argument_check(const plan_view& graph, expr_id call, range_of<expr_id> arguments, failure& problem)
        : graph_{graph}, id_{call}, call_{graph.exprs[call]}, arguments_{arguments}, problem_{problem} {}

    /// By the probes of the engine.
    constexpr void against_measured() {
        if (escapes_checks(graph_, arguments_)) return;
        text name = call_.callee->name;
        if (name.empty() && !find_own_name(name)) return;
        const function_signature forms{name};
        const int count = arguments_.size - set_aside_;
        if (!forms.takes(count)) {
            string_buffer counts;
            forms.write_counts(counts, set_aside_);
            return refuse("takes ", counts, ", and is given ", arguments_.size);
        }
        if (count > 0 && count <= function_signature::most_typed) check_types(forms, count);
    }

    /// By `function::takes`.
    constexpr void against_declared() {
        const int count = call_.callee->argument_count;
        if (count == none) return;
        if (count != arguments_.size)
            return refuse("takes ", count, count == 1 ? text{" argument"} : text{" arguments"}, ", and is given ",
                          arguments_.size);
        for (int i = 0; i < count; ++i)
            if (const type& wanted = call_.callee->argument_types[i]; !may_stand_for(wanted, argument(i)))
                return refuse("takes ", a_value_of{wanted}, ", and `", shown{graph_, arguments_[i]}, "` is ",
                              a_value_of{argument(i).result});
    }

private:
    constexpr const expr& argument(int i) const { return graph_.exprs[arguments_.data[i]]; }

    constexpr void refuse_type(int i) {
        string_buffer place;
        if (arguments_.size > 1) place << " as argument " << i + 1;
        refuse("does not take ", a_value_of{argument(i).result}, place, ", in `", shown{graph_, id_}, '`');
    }

    /// The type of an argument, or of what the combinators take out of it.
    constexpr type given(int i) const {
        type seen = argument(i).result;
        for (int level = 0; level < array_levels_; ++level) seen = seen.element();
        return seen;
    }

    /// That of the function behind an alias and behind combinators. False if nothing is left to check.
    constexpr bool find_own_name(text& name) {
        name = call_.name;
        function_name known = find_function_name(name);
        for (; !known; known = find_function_name(name)) {
            const text combinator = last_combinator_of(name);
            if (combinator.empty() || !pass(combinator)) return false;
            name = name.first(name.size - combinator.size);
        }
        const text original = known.original();
        name = original.empty() ? text{known.spelled, name.size} : original;
        return true;
    }

    /// Checks what a combinator itself asks for. False if it hides the arguments of its aggregate.
    constexpr bool pass(const text& combinator) {
        const int count = arguments_.size - set_aside_;
        if (combinator.ends_with("State") || combinator.starts_with("Or")) return true;
        // The analyzer makes `uniqExact` of `countDistinct`, which takes more.
        if (combinator == "Distinct") return !equal_ignoring_case(call_.name.first(5), "count");
        if (combinator == "If") {
            if (count > 0) require(count - 1, 'i');
            ++set_aside_;
            return true;
        }
        if (combinator == "Array" || combinator == "ForEach") {
            for (int i = 0; i < count; ++i) require(i, 'a');
            ++array_levels_;
            return true;
        }
        if (combinator == "Merge" && count > 0) require(0, unprobed_family);  // as a state is
        return false;
    }

    constexpr void require(int i, char family) {
        if (const char found = probed_family(given(i)); found != family && found != unprobed_family) refuse_type(i);
    }

    constexpr void check_types(const function_signature& forms, int count) {
        char families[function_signature::most_typed]{};
        unsigned judged = 0;
        for (int i = 0; i < count; ++i) {
            const expr& e = argument(i);
            families[i] = i == 0 && e.kind == expr_kind::lambda ? lambda_family : probed_family(given(i));
            if (families[i] == unprobed_family) return;  // it may change what the other places take
            // A constant string may be read as a value of another type.
            if (families[i] != 's' || !e.is_constant() || call_.callee->kind != function_kind::scalar)
                judged |= 1U << i;
        }
        if (forms.takes(families, count, judged)) return;
        if (call_.callee->rule != result_rule::arithmetic || count == 1)
            for (int i = 0; i < count; ++i)
                if (!forms.takes(families, count, judged & 1U << i)) return refuse_type(i);
        refuse("does not take ", a_value_of{argument(0).result}, " and ", a_value_of{argument(count - 1).result},
               ", in `", shown{graph_, id_}, '`');
    }

    /// Widths, zones, Nullable and LowCardinality do not matter. An integer stands for any number, and a constant
    /// string for whatever is written as one.
    static constexpr bool may_stand_for(const type& wanted, const expr& e) {
        const type& given = e.result;
        if (!given.is_known() || given.family == type_family::nothing || given.may_hold_any_type()) return true;
        if (wanted.may_hold_any_type()) return true;
        if (given.array_depth != wanted.array_depth) return false;
        const type have{given.base, given.family};
        const type want{wanted.base, wanted.family};
        if (want.is_number()) return want.is_integer() ? have.is_integer() : have.is_number();
        if (want.is_string()) return have.is_string() || have.is(type_family::enumeration);
        if (want.is(type_family::map) || want.is(type_family::tuple)) return have.family == want.family;
        if (have.is_string()) return e.is_constant();
        return have.family == want.family && probed_family(have) == probed_family(want);
    }

    const plan_view& graph_;
    expr_id id_;
    const expr& call_;
    range_of<expr_id> arguments_;
    failure& problem_;
    int set_aside_ = 0;     ///< The conditions of `-If`, which come last.
    int array_levels_ = 0;  ///< That `-Array` and `-ForEach` take off the others.
};

}  // namespace pushdown::detail::binding
