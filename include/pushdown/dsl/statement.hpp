#pragma once

#include <string>
#include <utility>
#include <vector>

#include "pushdown/dsl/verdicts.hpp"
#include "pushdown/print/ddl_printer.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown {

/// What a client sends: SQL with `{name:Type}` placeholders, and each one's name and value as text.
struct statement {
    std::string sql;
    std::vector<std::pair<std::string, std::string>> parameters;
};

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

inline std::string sql_of(const workspace& w, const relation& query) {
    if (!w.source.empty()) return std::string{w.source.view()};
    string_buffer out;
    print_query(out, query.body, query.root);
    if (!w.format.empty()) out << "\nFORMAT " << field_name{w.format};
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

/// A query as ClickHouse SQL. One that was parsed, and that no rule has changed, comes back as it was written.
std::string to_sql(const any_query auto& query) { return detail::with_plan(query, &detail::sql_of); }

/// The SQL, and the query's C++ values as its parameters. Values never become SQL text.
template <any_query Query>
statement to_statement(const Query& query) {
    statement made{to_sql(query), {}};
    if constexpr (static_query<Query>) {
        query.for_each_value([&made](const auto& given) {
            detail::string_buffer name;
            detail::string_buffer value;
            write_parameter_name(name, static_cast<int>(made.parameters.size()));
            write_value(value, given.value);
            made.parameters.emplace_back(name.view(), value.view());
        });
    }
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
