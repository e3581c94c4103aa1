#pragma once

#include <string>
#include <utility>
#include <vector>

#include "pushdown/dsl/binding.hpp"
#include "pushdown/dsl/constant_text.hpp"
#include "pushdown/dsl/query.hpp"
#include "pushdown/print/statement_printer.hpp"
#include "pushdown/runtime/printing.hpp"
#include "pushdown/runtime/request_settings.hpp"

namespace pushdown {

namespace detail {

template <class Query, unsigned... Variant>
std::string chosen_sql(unsigned chosen, std::integer_sequence<unsigned, Variant...> all) {
    if constexpr (rewritten_at_run_time<Query>) {
        return std::string{chosen_plan<Query>(chosen, all).source.view()};
    } else {
        static constexpr std::string_view texts[] = {constant_text<variant_of<Query, Variant>, write_sql>...};
        return std::string{texts[chosen]};
    }
}

template <class Query>
constexpr std::string_view only_sql() {
    static_assert(Query::choice_count == 0,
                  "pushdown: this query's text depends on a direction, a limit or a cursor; call to_sql(query)");
    return constant_text<Query, write_sql>;
}

}  // namespace detail

/// The SQL of a static query, rewritten or not: a constant, whatever values the query holds.
template <static_query Query>
inline constexpr std::string_view sql_text = detail::only_sql<std::remove_cvref_t<Query>>();

/// A query as ClickHouse SQL. One that was parsed, and that no rule has changed, comes back as it was written.
template <static_query Query>
std::string to_sql(const Query& query) {
    static_assert(detail::well_formed<detail::unrewritten<Query>>::value);
    return detail::chosen_sql<Query>(query.variant(), detail::all_variants<Query>{});
}

/// The SQL, and the query's C++ values as its parameters. Values never become part of that SQL.
template <static_query Query>
statement to_statement(const Query& query) {
    static_assert(detail::well_formed<detail::unrewritten<Query>>::value);
    statement made{detail::chosen_sql<Query>(query.variant(), detail::all_variants<Query>{})};
    detail::bind_all<typename Query::held>(made.parameters, query);
    if constexpr (detail::after_rules_applied<Query>) add_rewrite_parts(made, plan_of(query));
    return made;
}

/// The same with settings for this request. Throws `error` for one that verdicts depend on, as no contract has seen it.
/// Under one that is not known to be harmless, a rewrite is undone.
template <static_query Query>
statement to_statement(const Query& query, named_texts settings) {
    using written = detail::unrewritten<Query>;
    static_assert(detail::well_formed<written>::value);
    return detail::with_settings(to_statement(query), std::move(settings), [&] {
        statement plain{detail::chosen_sql<written>(query.variant(), detail::all_variants<Query>{})};
        detail::bind_all<typename Query::held>(plain.parameters, query);
        return plain;
    });
}

/// The statement that creates a table or a view.
template <const auto& Relation>
    requires detail::relation_definition<decltype(Relation)>
std::string to_ddl() {
    return ddl_of(detail::relation_of<Relation>);
}

/// The rules that `push_down` or `rewrite` used on this query, in order.
template <static_query Query>
std::vector<rule_use> trace(const Query& query) {
    const detail::lasting_plan chosen = detail::chosen_plan(query);
    return detail::trace_of(*chosen.head, chosen.trace);
}

}  // namespace pushdown
