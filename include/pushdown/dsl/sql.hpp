#pragma once

#include "pushdown/dsl/query.hpp"
#include "pushdown/parse/one_statement.hpp"
#include "pushdown/plan/declaration.hpp"

/// SQL text, parsed by the compiler. After the text come the tables and views that it names.
namespace pushdown {

namespace detail {

/// A low guess at what a column takes in SQL text.
inline constexpr int chars_per_column = 16;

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

    static constexpr detail::declaration declared() { return {Text.view()}; }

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

inline namespace words {

/// One CREATE statement: `ddl<"CREATE VIEW v AS SELECT * FROM t", t>`.
template <fixed_string Text, const auto&... Sources>
    requires(detail::well_formed<parsed_relation<Text, Sources...>>::value)
inline constexpr parsed_relation<Text, Sources...> ddl{};

/// One query: `sql<"SELECT count() FROM v WHERE day = {day:Date}", v>`.
template <fixed_string Text, const auto&... Sources>
    requires(detail::well_formed<parsed_query<Text, Sources...>>::value)
inline constexpr parsed_query<Text, Sources...> sql{};

}  // namespace words
}  // namespace pushdown
