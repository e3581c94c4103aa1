#pragma once

#include "pushdown/dsl/query.hpp"
#include "pushdown/parse/ddl_parser.hpp"

/// SQL text, parsed by the compiler. After the text come the tables and views that it names.
namespace pushdown {

namespace detail {

/// A low guess at what a column takes in SQL text.
inline constexpr int chars_per_column = 16;

constexpr node_id parse_query(workspace& w, std::string_view sql) {
    token_stream tokens{sql, w.store, w.problem};
    const int start = tokens.position();
    const node_id root = sql_parser{tokens, w.written}.statement(w.format);
    w.source = tokens.source_since(start);
    while (tokens.accept(";")) {
    }
    if (!tokens.at_end()) tokens.expected("the end of the query");
    return root;
}

constexpr void parse_creation(workspace& w, std::string_view sql) {
    token_stream tokens{sql, w.store, w.problem};
    const creation how = sql_parser{tokens, w.written}.create();
    tokens.accept(";");
    if (!tokens.at_end()) tokens.expected("the end of the statement");
    if (how.like.name.empty() || w.problem.failed) return;
    const int model = w.names.find(how.like, w.written.head.id.database);
    model == none ? w.names.report_missing(w.problem, how.like_position, how.like)
                  : copy_structure(*w.names.entries[model].found, w.written);
}

/// The compiler has no catalog, which a missing table's message must tell a newcomer.
constexpr void hint_at_sources(failure& problem) {
    const text message = problem.message.str();
    if (message.starts_with("no table or view") && !message.ends_with("?"))
        problem.message << "; list its C++ declaration after the SQL text";
}

}  // namespace detail

template <fixed_string Text, const auto&... Sources>
struct parsed_relation : detail::leaf {
    using is_relation = void;
    using width = detail::columns_listed<sizeof Text.chars / detail::chars_per_column>;

    static constexpr void build(detail::workspace& w) {
        (w.names.add(detail::relation_of<Sources>), ...);
        parse_creation(w, Text.view());
        w.bind({w.names, w.store, w.problem, false, false, w.written.head.id.database});
        w.file = Text.view();
        hint_at_sources(w.problem);
    }
};

template <fixed_string Text, const auto&... Sources>
struct parsed_query : detail::leaf {
    static constexpr bool is_query = true;
    using width = detail::columns_listed<sizeof Text.chars / detail::chars_per_column>;

    static constexpr detail::node_id lower_query(detail::workspace& w) {
        (w.names.add(detail::relation_of<Sources>), ...);
        const detail::node_id root = parse_query(w, Text.view());
        w.source = {};  // it is only a part of the query around it
        return root;
    }

    static constexpr void build(detail::workspace& w) {
        (w.names.add(detail::relation_of<Sources>), ...);
        w.file = Text.view();
        w.written.head.root = parse_query(w, Text.view());
        w.bind();
        hint_at_sources(w.problem);
    }
};

/// One CREATE statement: `ddl<"CREATE VIEW v AS SELECT * FROM t", t>`.
template <fixed_string Text, const auto&... Sources>
    requires detail::well_formed<parsed_relation<Text, Sources...>>
inline constexpr parsed_relation<Text, Sources...> ddl{};

/// One query: `sql<"SELECT count() FROM v WHERE day = {day:Date}", v>`.
template <fixed_string Text, const auto&... Sources>
    requires detail::well_formed<parsed_query<Text, Sources...>>
inline constexpr parsed_query<Text, Sources...> sql{};

}  // namespace pushdown
