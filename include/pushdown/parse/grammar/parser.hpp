#pragma once

#include "pushdown/parse/creation_settings.hpp"
#include "pushdown/parse/operator_parser.hpp"
#include "pushdown/plan/setting_names.hpp"

/// ClickHouse's SQL by recursive descent: one function a production, and one header an area of the language.
namespace pushdown::detail::grammar {

/// What each production reads from and writes to. The grammar is recursive and its headers are not, so those that come
/// first reach an expression and a query through here.
class parser : public operator_parser {
public:
    using operator_parser::operator_parser;

    constexpr virtual node_id query() = 0;
    /// The UNION, EXCEPT and INTERSECT that follow a query.
    constexpr virtual node_id set_operations(node_id first) = 0;

    /// From here on, the text is one that the engine stores, having filled in what it leaves unsaid.
    constexpr void define_under(const creation_settings& session) {
        assumed = stated = session;
        in_definition = true;
    }

    constexpr void note_setting(const assignment& given) {
        check_setting(tokens.problem, given.position, given.name);
        stated.heed(given);
    }

    bool in_definition = false;
    creation_settings assumed;
    creation_settings stated;  ///< `assumed`, after the SETTINGS read so far.

protected:
    constexpr ~parser() = default;
};

}  // namespace pushdown::detail::grammar
