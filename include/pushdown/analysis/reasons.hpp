#pragma once

#include "pushdown/analysis/causes.hpp"
#include "pushdown/analysis/final.hpp"
#include "pushdown/analysis/subcolumns.hpp"
#include "pushdown/print/expression_printer.hpp"

/// The phrases that verdicts, warnings and reports are made of.
namespace pushdown::detail {

struct barrier_words {
    text cause;
    text fix;
};

constexpr barrier_words words_for(barrier why) {
    switch (why) {
    case barrier::limit: return {"LIMIT or OFFSET", "filter below the LIMIT, or move the LIMIT out to the query"};
    case barrier::fill: return {"WITH FILL", "filter below the WITH FILL"};
    case barrier::limit_by: return {"LIMIT BY", "filter on its BY columns, and give it no OFFSET"};
    case barrier::window: return {"a window function", "filter on columns that every window partitions by"};
    case barrier::window_of_version:
        return {"a window function, which no filter passes in this version",
                "filter inside that SELECT, or use rewrite"};
    case barrier::limit_by_of_version:
        return {"LIMIT BY, which no filter passes in this version", "filter inside that SELECT, or use rewrite"};
    case barrier::aggregate: return {"GROUP BY", "filter on grouping keys alone"};
    case barrier::totals: return {"WITH TOTALS and HAVING", "filter in that SELECT's WHERE"};
    case barrier::subtotals: return {"ROLLUP, CUBE or GROUPING SETS", "filter in that SELECT's WHERE"};
    case barrier::state: return {"a function that depends on the other rows", "use a window function"};
    case barrier::array_join: return {"ARRAY JOIN", "also filter on the array, with has()"};
    case barrier::set_operation: return {"EXCEPT or INTERSECT", "filter in each branch"};
    case barrier::constant: return {"a part of the filter that is false for every row", "correct that part"};
    case barrier::both_sides: return {"a join, as it needs both sides", "give each side a condition of its own"};
    case barrier::padded_side:
        return {"an outer join, whose unmatched rows it must see",
                "use a condition that default values fail, or filter inside that side"};
    case barrier::matched_side: return {"a join that picks among its matches", "filter inside that side"};
    case barrier::global_join: return {"a GLOBAL JOIN, whose right side is read beforehand", "filter inside that side"};
    case barrier::correlated: return {"a correlated subquery", "write it as `key IN (SELECT ...)`"};
    case barrier::materialized: return {"a MATERIALIZED CTE that is used more than once", "filter inside it"};
    case barrier::no_table: return {"a source that is no MergeTree table", "nothing there has an index"};
    case barrier::too_large: return {"growing too large to follow", "expose the column by a rename"};
    }
    return {};
}

/// A condition as its author wrote it, in backticks.
struct as_written {
    const prediction& in;
    int predicate;

    friend constexpr string_buffer& operator<<(string_buffer& out, const as_written& what) {
        return out << '`' << shown{what.in.terms, what.in.written(what.predicate).term, 100} << '`';
    }
};

/// A key, or its first `count` elements.
struct key_words {
    const relation& table;
    expr_id key;
    int count = none;

    friend constexpr string_buffer& operator<<(string_buffer& out, const key_words& what) {
        const range_of<expr_id> elements = what.table.body.operands(what.key);
        const int shown_count = what.count == none || what.count > elements.size ? elements.size : what.count;
        out << '(';
        for (int i = 0; i < shown_count; ++i)
            out << (i > 0 ? text{", "} : text{}) << shown{what.table.body, elements[i], 60};
        return out << (shown_count < elements.size ? text{", ...)"} : text{")"});
    }
};

/// The last form in which a SELECT list made more of the condition than a rename, or `none`.
constexpr int where_computed(const prediction& found, int predicate_index) {
    for (; found.predicates[predicate_index].previous != none;
         predicate_index = found.predicates[predicate_index].previous)
        if (found.terms[found.predicates[predicate_index].term].size >
            found.terms[found.predicates[found.predicates[predicate_index].previous].term].size)
            return predicate_index;
    return none;
}

/// The first column of a condition that the key is computed from, or `no_expr`.
constexpr expr_id column_in_key(const plan_view& terms, expr_id term, const relation& table, range_of<expr_id> key) {
    expr_id found = no_expr;
    any_term(terms, term, has::column, [&](expr_id id) {
        if (terms[id].kind != expr_kind::column) return false;
        for (const expr_id element : key)
            if (!all_columns(table.body, element, [&](const expr& own) { return own.index != terms[id].index; }))
                found = id;
        return found != no_expr;
    });
    return found;
}

/// The call around a column that keeps the engine from pruning by it, or `no_expr`.
constexpr expr_id hiding_call(const plan_view& terms, expr_id term, expr_id column) {
    expr_id found = no_expr;
    for_each_term(terms, term, has::column, [&](expr_id id) {
        const expr& e = terms[id];
        if (e.kind != expr_kind::call || is_boolean(e) ||
            all_columns(terms, id, [&](const expr& used) { return used.index != terms[column].index; }))
            return;
        const expr_id variable = e.operands.count <= 2 ? sole_variable(terms, id) : no_expr;
        if (variable == no_expr || engine_monotonicity(terms, id, variable) != monotonicity::always) found = id;
    });
    return found;
}

/// A condition and, if a view computed what it filters on, what it became there.
struct journey_words {
    const prediction& in;
    const arrival& arrived;

    friend constexpr string_buffer& operator<<(string_buffer& out, const journey_words& what) {
        out << as_written{what.in, what.arrived.predicate};
        const int computed = where_computed(what.in, what.arrived.predicate);
        if (computed == none) return out;
        return out << ", which " << place_of{what.in, what.in.predicates[computed].place} << " turns into `"
                   << shown{what.in.terms, what.arrived.term, 100} << "`,";
    }
};

constexpr void write_subcolumn_miss(string_buffer& out, const text& column) {
    out << "the engine asks the view or Merge table for a subcolumn, so no index sees " << column
        << "; set optimize_functions_to_subcolumns = 0, or filter in the SELECT that reads the table";
}

/// Why a condition on a key's column prunes nothing, and the fix.
constexpr void write_miss(string_buffer& out, const prediction& found, const arrival& a, expr_id column) {
    const text& name = found.terms[column].name;
    const expr_id call = hiding_call(found.terms, a.term, column);
    if (a.may_index == answer::no && found.terms[a.term].uses(has::granule_dependence)) {
        out << "indexHint counts only in the SELECT that reads the table; write it there";
    } else if (found.terms[a.term].uses(has::set_table)) {
        out << "no index sees the members of a Set table; write IN (SELECT ...) over an ordinary table";
    } else if (found.terms[a.term].role == op::or_) {
        out << "not every branch of its OR is on the key; give each branch a condition on " << name;
    } else if (call == no_expr) {
        out << "the index cannot exclude data by this kind of condition; use =, IN or a range on the key itself";
    } else {
        const text& callee = found.terms[call].name;
        found.terms[call].callee->kind == function_kind::unknown ? out << callee << " is not in the function table"
                                                                 : out << callee << " hides the order of " << name;
        where_computed(found, a.predicate) != none ? out << "; expose " << name << " by a rename and filter on that"
                                                   : out << "; filter on " << name << " itself";
    }
}

/// The call that hides the column, wherever it was written; or else the condition.
constexpr source_span span_of_miss(const prediction& found, const arrival& a, expr_id column) {
    const source_span written = span_of_predicate(found, a.predicate);
    if (found.terms[a.term].role == op::or_ || where_computed(found, a.predicate) == none) return written;
    const expr_id call = hiding_call(found.terms, a.term, column);
    return call != no_expr && found.terms[call].span ? found.terms[call].span : written;
}

constexpr void write_halt(string_buffer& out, const prediction& found, const blocked_predicate& stop) {
    const barrier_words words = words_for(stop.why);
    out << as_written{found, stop.predicate} << " is stopped in " << place_of{found, stop.place} << " by "
        << words.cause << "; " << words.fix;
}

}  // namespace pushdown::detail
