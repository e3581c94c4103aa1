#pragma once

#include <string_view>

#include "pushdown/parse/grammar/create.hpp"
#include "pushdown/parse/grammar/query.hpp"
#include "pushdown/parse/table_copy.hpp"
#include "pushdown/parse/workspace.hpp"

/// Parses a text that holds one statement and nothing else.
namespace pushdown::detail {

constexpr node_id parse_query(workspace& w, std::string_view sql, int first_position = 0) {
    token_stream tokens{sql, w.store, w.problem, dialect::clickhouse, first_position};
    grammar::sql_parser parser{tokens, w.written.graph};
    const int start = tokens.position();
    const node_id root = grammar::statement(parser, w.format);
    w.source = w.written.head.query_text = tokens.source_since(start);
    while (tokens.accept(";")) {
    }
    if (!tokens.at_end()) tokens.expected("the end of the query");
    return root;
}

constexpr void parse_creation(workspace& w, std::string_view sql) {
    token_stream tokens{sql, w.store, w.problem};
    grammar::sql_parser parser{tokens, w.written.graph};
    const grammar::creation how = grammar::create(parser, w.written.head);
    tokens.accept(";");
    if (!tokens.at_end()) tokens.expected("the end of the statement");
    if (how.like.name.empty() || w.problem.failed) return;
    const int model = w.names.find(how.like, w.written.head.id.database);
    model == none ? w.names.report_missing(w.problem, how.like_position, how.like)
                  : copy_structure(*w.names.entries[model].found, w.written);
}

}  // namespace pushdown::detail
