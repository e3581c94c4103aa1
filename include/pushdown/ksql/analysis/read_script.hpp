#pragma once

#include <string_view>

#include "pushdown/ksql/analysis/properties.hpp"
#include "pushdown/ksql/analysis/query_planner.hpp"
#include "pushdown/ksql/parse/statement_parser.hpp"

namespace pushdown::ksql::detail {

/// Whether the name is free. IF NOT EXISTS passes over a taken one without a refusal.
constexpr bool claims_name(script& result, const statement& created) {
    const text& name = created.made.name;
    if (result.find(name) == none) return true;
    if (created.replaces) result.leave_out(created.position, "replacing ", name);
    if (!created.if_absent) result.refuse(refusal::duplicate_name, created.position, '`', name, "` exists already");
    return false;
}

constexpr void add_statement(script& result, statement created) {
    if (result.statements.size() == most_statements)
        result.leave_out(created.position, "a script of more than ", most_statements, " statements");
    if (result.failed() || !claims_name(result, created)) return;

    source_info& made = created.made;
    if (created.is_query()) query_planner{result, created}.plan_query();
    if (result.failed()) return;
    made.fields = created.fields;
    property_reader{result, created}.apply();
    if (made.is_table && made.key_count == 0)
        result.refuse(refusal::key_missing, created.position, "a table needs a key: mark a column of ", made.name,
                      " `PRIMARY KEY`");
    if (result.failed()) return;

    string_buffer spelled;
    write_statement(spelled, result.graph, created);
    made.statement = result.store.keep(spelled);
    result.sources.push(made);
    result.statements.push(std::move(created));
}

/// Reads statements up to the first that is refused. The compiler and the running program both come through here.
constexpr void read_script(script& result, std::string_view sql) {
    token_stream tokens{sql, result.store, result.problem, dialect::standard};
    statement_parser parser{tokens, result};
    while (parser.more()) add_statement(result, parser.next());
}

}  // namespace pushdown::ksql::detail
