#pragma once

#include <algorithm>
#include <string>

#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

/// A search for a constant in a string.
struct text_search {
    expr_id haystack = no_expr;
    expr_id needle = no_expr;
    bool is_pattern = false;
    bool ignores_case = false;
    bool folds_unicode = false;
};

inline text_search search_in(const plan_view& terms, expr_id condition) {
    expr_id call = condition;
    if (const comparison test = comparison_in(terms, condition);
        test.role == op::greater || test.role == op::not_equals)
        call =
            terms[test.constant].is_integer_literal() && terms[test.constant].integer == 0 ? test.subject : condition;
    const expr& e = terms[call];
    if (e.kind != expr_kind::call || e.operands.count != 2 || !terms[terms.operand(call, 1)].is_constant()) return {};
    const bool is_position = e.role == op::position || e.name.starts_with("position");
    const bool is_pattern = e.role == op::like || e.role == op::ilike;
    if (!is_position && !is_pattern && e.role != op::has_token && e.role != op::has_token_in_any_case) return {};
    const bool ignores_case = e.role == op::ilike || e.name.view().find("CaseInsensitive") != std::string_view::npos;
    return {terms.operand(call, 0), terms.operand(call, 1), is_pattern, ignores_case,
            e.role == op::ilike || (ignores_case && e.name.ends_with("UTF8"))};
}

/// When `lower` finds all that the search does. It changes only ASCII letters, and ILIKE folds all of Unicode.
inline std::string proviso_for(const plan_view& terms, const text_search& search) {
    const expr& needle = terms[search.needle];
    if (!search.folds_unicode) return {};
    if (!needle.is_string_literal() || std::ranges::any_of(needle.name, [](unsigned char c) { return c >= 0x80; }))
        return ". That keeps the rows if the needle is ASCII, and the data has no Kelvin sign (U+212A) or long s "
               "(U+017F)";
    return needle.name.view().find_first_of("ksKS") == std::string_view::npos
               ? ""
               : ". That keeps the rows if the data has no Kelvin sign (U+212A) or long s (U+017F), which match `k` "
                 "and `s` only as it is written now";
}

inline std::string advice_for_text(const plan_view& terms, expr_id condition, const plan_view& table, expr_id indexed) {
    const text_search search = search_in(terms, condition);
    if (search.haystack == no_expr) return {};
    const bool is_lowered = table[indexed].role == op::lower;
    const shown needle{terms, search.needle, 60};
    const std::string pattern = search.is_pattern ? string_of(needle) : string_of("concat('%', ", needle, ", '%')");
    const text escaping = search.is_pattern ? text{} : text{", with any %, _ and \\ in the needle escaped"};
    const shown haystack{terms, search.haystack};
    if (is_lowered && same(terms, search.haystack, table, table.operand(indexed, 0)))
        return string_of("add `lower(", haystack, ") LIKE lower(", pattern, ")` beside it", escaping,
                         proviso_for(terms, search));
    if (!same(terms, search.haystack, table, indexed)) return {};
    if (search.ignores_case && !is_lowered)
        return string_of("add an ngrambf_v1 index on `lower(", haystack, ")`, and `lower(", haystack, ") LIKE lower(",
                         pattern, ")` beside the test", escaping, proviso_for(terms, search));
    return search.is_pattern ? "" : string_of("add `", haystack, " LIKE ", pattern, "` beside it", escaping);
}

/// Whether a map without the key fails the test of its element.
inline answer fails_without_key(const plan_view& terms, expr_id condition, expr_id element) {
    plan scratch;
    const expr_id on_default = copy_expr(terms, condition, scratch, [&](expr_id id) {
        if (!same(terms, id, element)) return no_expr;
        return terms[id].result.is_string() ? scratch.add_string({}) : scratch.add_integer(0);
    });
    const answer passes = evaluator{scratch}(on_default).keeps();
    if (passes != answer::unknown) return opposite(passes);
    const op role = terms[condition].role;
    const bool is_positive =
        role == op::like || role == op::ilike || role == op::greater || role == op::in || role == op::match;
    return is_positive ? answer::unknown : answer::no;
}

inline std::string advice_for_map(const plan_view& terms, expr_id condition, const plan_view& table, expr_id map) {
    expr_id element = no_expr;
    for_each_term(terms, condition, has::column, [&](expr_id id) {
        if (terms[id].role == op::element && same(terms, terms.operand(id, 0), table, map) &&
            terms[terms.operand(id, 1)].is_constant())
            element = id;
    });
    const answer fails = element == no_expr ? answer::no : fails_without_key(terms, condition, element);
    if (fails == answer::no) return {};
    return string_of("add `mapContains(", shown{table, map}, ", ", shown{terms, terms.operand(element, 1)},
                     ")` beside it",
                     fails == answer::yes
                         ? text{}
                         : text{". That keeps the rows if the test fails for the default that a missing key gives"});
}

/// `lower(name) = 'x'`, where the index is on `name`.
inline std::string advice_for_wrapper(const plan_view& terms, expr_id condition, const plan_view& table,
                                      expr_id indexed) {
    const comparison test = comparison_in(terms, condition);
    if (test.role != op::equals) return {};
    const expr& subject = terms[test.subject];
    if (table[indexed].role == op::lower && same(terms, test.subject, table, table.operand(indexed, 0)))
        return string_of("add `", shown{table, indexed}, " = lower(", shown{terms, test.constant, 60}, ")` beside it");
    if (subject.kind != expr_kind::call || subject.operands.count != 1 ||
        !same(terms, terms.operand(test.subject, 0), table, indexed))
        return {};
    return string_of("add an index on `", shown{terms, test.subject}, "`, or test ", shown{table, indexed},
                     " itself if only one of its values can pass");
}

inline std::string advice_for(const plan_view& terms, expr_id condition, const plan_view& table,
                              const index_definition& index) {
    const expr_id indexed = table.operand(index.key, 0);
    if (index.kind == index_kind::minmax || index.kind == index_kind::set || index.kind == index_kind::other) return {};
    if (table[indexed].role == op::map_keys) return advice_for_map(terms, condition, table, table.operand(indexed, 0));
    const std::string advice =
        index.kind == index_kind::bloom_filter ? "" : advice_for_text(terms, condition, table, indexed);
    if (advice.empty()) return advice_for_wrapper(terms, condition, table, indexed);
    return index.kind == index_kind::ngrambf_v1 || advice.starts_with("add an ")
               ? advice
               : advice + ". An index of tokens prunes only by the whole words inside a pattern";
}

/// `line LIKE '%disk%'` reaches an index of tokens, which EXPLAIN then lists, and no granule is ever skipped.
inline void find_pattern_without_token(lint_context& c, const table_read& read, const arrival& a) {
    const plan_view& terms = c.found.terms;
    const relation& table = *read.table;
    const text_search search = search_in(terms, a.term);
    if (!search.is_pattern || search.ignores_case || !terms[search.needle].is_string_literal()) return;
    constexpr int shortest_gram = 3;
    const std::string_view pattern = terms[search.needle].name.view();
    const auto is_plain = [](char letter) { return letter != '%' && letter != '_' && letter != '\\'; };
    if (std::ranges::search_n(pattern, shortest_gram, true, {}, is_plain).empty()) return;
    const auto may_skip = [](const arrival& other) {
        return std::ranges::any_of(other.skips, [](const skip_use& use) { return use.excludes != answer::no; });
    };
    if (std::ranges::any_of(read.arrivals, may_skip)) return;
    for (const index_definition& index : indexes_of(table))
        if (index.kind == index_kind::tokenbf_v1 &&
            same(terms, search.haystack, table.body, table.body.operand(index.key, 0)))
            c.report(span_of_predicate(c.found, a.predicate),
                     string_of(as_written{c.found, a.predicate}, " has no whole word, so the index ", index.name,
                               " of ", read.id, ", a tokenbf_v1, skips nothing"),
                     string_of("add an ngrambf_v1 index on `", shown{terms, search.haystack},
                               "`, which changes no result; or write `hasToken`, if only the whole word is meant"));
}

inline void find_skip_index_missed(lint_context& c) {
    for (const table_read& read : c.found.reads) {
        if (!is_understood(read) || !has_skip_indexes(read.active, read.final) || c.is_inserted_block(read)) continue;
        const relation& table = *read.table;
        const auto is_served = [&](const arrival& a) {
            return std::ranges::any_of(read.arrivals, [&](const arrival& other) {
                return may_reach_index(other) && !all_columns(c.found.terms, a.term, [&](const expr& used) {
                           return !mentions(c.found.terms, other.term, used.index);
                       });
            });
        };
        for (const arrival& a : read.arrivals) {
            if (table.indexes == no_expr || !c.is_callers(a)) continue;
            if (is_served(a)) {
                find_pattern_without_token(c, read, a);
                continue;
            }
            for (const index_definition& index : indexes_of(table)) {
                std::string advice = advice_for(c.found.terms, a.term, table.body, index);
                if (advice.empty()) continue;
                c.report(span_of_predicate(c.found, a.predicate),
                         string_of(as_written{c.found, a.predicate}, " misses the index ", index.name, " of ", read.id,
                                   ", a ", index.kind_name, " on ", key_words{table, index.key}),
                         std::move(advice));
                c.explain(read);
            }
        }
    }
}

inline constexpr lint_check skip_index_missed{
    {.code = "skip-index-missed",
     .severity = severity::reads_more,
     .summary = "A skip index on the filtered column that almost applies",
     .reason = "An index serves only tests that are written on its own expression, with the functions that its "
               "type knows.",
     .fix = "Add the test that the index serves. The finding says for which data that keeps the rows",
     .example = {.schema =
                     "CREATE TABLE journal (at UInt32, line String, INDEX grams lower(line) TYPE ngrambf_v1(4, 4096, "
                     "2, 0))\n"
                     "ENGINE = MergeTree ORDER BY at;",
                 .faulty = "SELECT at FROM journal WHERE line ILIKE '%disk full%'",
                 .mended = "SELECT at FROM journal WHERE line ILIKE '%disk full%' AND lower(line) LIKE '%disk full%'"}},
    find_skip_index_missed};

}  // namespace pushdown::detail::checks
