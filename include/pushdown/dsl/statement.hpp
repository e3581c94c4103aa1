#pragma once

#include <string>
#include <utility>
#include <vector>

#include "pushdown/client/binding.hpp"
#include "pushdown/client/constant_text.hpp"
#include "pushdown/dsl/verdicts.hpp"
#include "pushdown/print/ddl_printer.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown {

/// One use of a rule.
struct rule_use {
    std::string rule;
    std::string condition;  ///< Empty where a view was inlined.
    std::string view;       ///< Where the condition stood; empty in the query itself.
};

namespace detail {

inline std::string string_of(const auto&... parts) {
    string_buffer out;
    return std::string{(out << ... << parts).view()};
}

/// Calls `use` with the query's workspace and plan.
template <any_query Query>
auto with_plan(const Query& query, const auto& use) {
    if constexpr (static_query<Query>) {
        static_assert(well_formed<Query>);
        workspace w;
        Query::build(w);
        return use(w, w.result());
    } else {
        return use(workspace_of(query), plan_of(query));
    }
}

inline std::string ddl_of(const relation& subject) {
    string_buffer out;
    ddl_printer{out, subject}.print_statement();
    return std::string{out.view()};
}

constexpr void write_sql(string_buffer& out, const relation& query, const text& source, const text& format) {
    if (!source.empty()) {
        out << source;
        return;
    }
    print_query(out, query.body, query.root);
    if (!format.empty()) out << "\nFORMAT " << field_name{format};
}

inline std::string sql_of(const workspace& w, const relation& query) {
    string_buffer out;
    write_sql(out, query, w.source, w.format);
    return std::string{out.view()};
}

inline std::vector<rule_use> trace_of(const workspace& w, const relation& query) {
    std::vector<rule_use> uses;
    for (const trace_entry& entry : w.trace)
        uses.push_back({string_of(entry.rule_name),
                        entry.condition == none ? std::string{} : string_of(shown{query.body, entry.condition}),
                        string_of(entry.place)});
    return uses;
}

}  // namespace detail

/// The SQL of a static query, rewritten or not: a constant, whatever values the query holds.
template <static_query Query>
inline constexpr std::string_view sql_text = detail::constant_text<std::remove_cvref_t<Query>, detail::write_sql>;

/// A query as ClickHouse SQL. One that was parsed, and that no rule has changed, comes back as it was written.
template <any_query Query>
    requires detail::well_formed<Query>
std::string to_sql(const Query& query) {
    if constexpr (static_query<Query>)
        return std::string{sql_text<Query>};
    else
        return detail::with_plan(query, &detail::sql_of);
}

/// The SQL, and the query's C++ values as its parameters. Values never become SQL text.
template <any_query Query>
    requires detail::well_formed<Query>
statement to_statement(const Query& query) {
    statement made{to_sql(query)};
    if constexpr (static_query<Query>) {
        detail::bind_all<typename Query::held>(made.parameters, query);
    } else {
        made.parameters = parameters_of(query);
    }
    return made;
}

/// The same with settings for this request. Throws `error` for one that verdicts depend on, as no contract has seen it.
template <any_query Query>
    requires detail::well_formed<Query>
statement to_statement(const Query& query, named_texts settings) {
    for (const auto& given : settings)
        if (profile::heeds(given.first))
            throw error{"verdicts depend on `" + given.first + "`; put it in the query's own SETTINGS"};
    statement made = to_statement(query);
    made.settings = std::move(settings);
    return made;
}

/// The statement that creates a table or a view.
template <const auto& Relation>
    requires detail::relation_definition<decltype(Relation)>
std::string to_ddl() {
    return ddl_of(detail::relation_of<Relation>);
}

std::string to_ddl(const detail::loaded_relation auto& loaded) { return ddl_of(relation_in(loaded)); }

/// The rules that `push_down` or `rewrite` used on this query, in order.
std::vector<rule_use> trace(const any_query auto& query) { return detail::with_plan(query, &detail::trace_of); }

}  // namespace pushdown
