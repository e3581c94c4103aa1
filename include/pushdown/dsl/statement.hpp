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

template <class Query>
concept after_rules_applied = requires { typename Query::before_rules; };

template <class Query>
struct without_rules : std::type_identity<Query> {};
template <after_rules_applied Query>
struct without_rules<Query> : without_rules<typename Query::before_rules> {};

}  // namespace detail

/// The SQL of a static query, rewritten or not: a constant, whatever values the query holds.
template <static_query Query>
inline constexpr std::string_view sql_text = detail::constant_text<std::remove_cvref_t<Query>, detail::write_sql>;

/// A query as ClickHouse SQL. One that was parsed, and that no rule has changed, comes back as it was written.
template <static_query Query>
std::string to_sql(const Query& /*query*/) {
    static_assert(detail::well_formed<Query>::value);
    return std::string{sql_text<Query>};
}

/// The SQL, and the query's C++ values as its parameters. Values never become part of that SQL.
template <static_query Query>
statement to_statement(const Query& query) {
    static_assert(detail::well_formed<Query>::value);
    statement made{to_sql(query)};
    detail::bind_all<typename Query::held>(made.parameters, query);
    if constexpr (detail::after_rules_applied<Query>) add_rewrite_parts(made, plan_of(query));
    return made;
}

/// The same with settings for this request. Throws `error` for one that verdicts depend on, as no contract has seen it.
/// Under one that is not known to be harmless, a rewrite is undone.
template <static_query Query>
statement to_statement(const Query& query, named_texts settings) {
    static_assert(detail::well_formed<Query>::value);
    return detail::with_settings(to_statement(query), std::move(settings), [&] {
        statement plain{std::string{sql_text<typename detail::without_rules<Query>::type>}};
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
    constexpr const auto& built = detail::frozen<Query>();
    return detail::trace_of(plan_of(query), {built.trace, built.needed.rule_uses});
}

}  // namespace pushdown
