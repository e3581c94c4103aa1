#pragma once

#include "pushdown/parse/grammar/operands.hpp"
#include "pushdown/parse/grammar/select.hpp"

/// Whole queries: set operations, and what may follow the last SELECT.
namespace pushdown::detail::grammar {

constexpr text set_operator(parser& p) {
    const token word = p.tokens.take();
    text mode;
    if (p.tokens.at("ALL") || p.tokens.at("DISTINCT")) {
        mode = p.tokens.take().value;
    } else if (p.in_definition) {
        mode = is(word, "UNION")    ? p.assumed.union_mode
               : is(word, "EXCEPT") ? p.assumed.except_mode
                                    : p.assumed.intersect_mode;
        p.as_written_only = p.as_written_only || mode.empty();  // the server's profile chose it
    }
    const bool all = equal_ignoring_case(mode, "ALL");
    const bool distinct = equal_ignoring_case(mode, "DISTINCT");
    if (is(word, "UNION")) return all ? text{"UNION ALL"} : distinct ? text{"UNION DISTINCT"} : text{"UNION"};
    if (is(word, "EXCEPT")) return all ? text{"EXCEPT ALL"} : distinct ? text{"EXCEPT DISTINCT"} : text{"EXCEPT"};
    return all ? text{"INTERSECT ALL"} : distinct ? text{"INTERSECT DISTINCT"} : text{"INTERSECT"};
}

constexpr node_id branch(parser& p) { return p.tokens.at("(") ? bracketed_query(p) : select(p); }

constexpr node_id chain(parser& p, node_id first, bool intersections) {
    list<expr_id> branches;
    node combined{.kind = node_kind::set_operation};
    const int start = p.tokens.position();
    int end = start;
    const auto close = [&] {
        combined.arguments = p.list_of(branches);
        combined.span = {p.graph.nodes[first].span.begin, end};
        branches.truncate(0);
        return p.graph.add(combined);
    };
    int changes = 0;
    while (intersections ? p.tokens.at("INTERSECT") : p.tokens.at("UNION") || p.tokens.at("EXCEPT")) {
        const text name = set_operator(p);
        if (!branches.empty() && (name != combined.name || !name.starts_with("UNION"))) first = close();
        if (branches.empty()) branches.push(p.subquery(first));
        if (branches.size() == 1 && ++changes > limits::nesting)
            p.tokens.fail(start, "nested more than ", limits::nesting, " deep");
        combined.name = name;
        branches.push(p.subquery(intersections ? branch(p) : chain(p, branch(p), true)));
        end = p.tokens.taken_end();
    }
    return branches.empty() ? first : close();
}

/// A query, perhaps with FORMAT and SETTINGS after it. The format's name is returned too.
constexpr node_id statement(parser& p, text& format) {
    const node_id root = p.query();
    if (p.tokens.at("INTO", "OUTFILE"))
        p.tokens.fail(p.tokens.position(), "INTO OUTFILE is for clickhouse-client; leave it out");
    if (p.tokens.accept("FORMAT")) format = p.tokens.name("a format's name");
    if (p.tokens.accept("SETTINGS")) {
        const expr_id all = settings_clause(p, p.graph.nodes[root].clauses().settings);
        p.graph.edit(root).edit_clauses().settings = all;
        p.graph.edit(root).as_written_only = p.graph.nodes[root].as_written_only || p.as_written_only;
    }
    return root;
}

/// Closes the recursion.
class sql_parser final : public parser {
public:
    using parser::parser;

    constexpr expr_id primary() override { return operand(*this); }

    constexpr node_id query() override {
        const token_stream::level nested{tokens};
        return set_operations(branch(*this));
    }

    /// INTERSECT binds more strongly than UNION and EXCEPT.
    constexpr node_id set_operations(node_id first) override { return chain(*this, chain(*this, first, true), false); }
};

}  // namespace pushdown::detail::grammar
