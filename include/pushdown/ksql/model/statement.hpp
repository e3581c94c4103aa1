#pragma once

#include <cstdint>

#include "pushdown/ksql/model/source_info.hpp"
#include "pushdown/ksql/refusal.hpp"
#include "pushdown/parse/lexer.hpp"
#include "pushdown/plan/plan.hpp"

namespace pushdown::ksql::detail {

inline constexpr int most_statements = 1000;
inline constexpr int most_columns = 2000;  ///< In any one list.

/// A column expression's `node` is the input that it reads, or this: the key that a join made up.
inline constexpr node_id left_side{0};
inline constexpr node_id right_side{1};
inline constexpr node_id synthetic_key{2};

constexpr node_id other_side(node_id side) { return side == left_side ? right_side : left_side; }

struct input {
    source_info from;
    text alias;
    int position = none;
};

enum class join_type : std::uint8_t { inner, left, right, full };
enum class join_method : std::uint8_t { stream_stream, stream_table, table_table, foreign_key };

/// In milliseconds.
struct join_window {
    bool present = false;
    std::int64_t before = 0;
    std::int64_t after = 0;
    std::int64_t grace = none;
};

struct join_clause {
    join_type type = join_type::inner;
    join_window within;
    expr_id condition = no_expr;
    int position = none;

    join_method method = join_method::stream_stream;
    expr_id on[2] = {no_expr, no_expr};  ///< The side of the equality that reads each input.

    /// Whether a row of this side comes out without a partner.
    constexpr bool keeps(node_id side) const {
        return type == join_type::full || type == (side == left_side ? join_type::left : join_type::right);
    }
};

struct property {
    text name;
    token value;
};

/// A CREATE STREAM or CREATE TABLE. The parser fills the clauses; the planner binds them in place and adds the rest.
struct statement {
    source_info made;
    list<field> fields{};
    int position = none;
    bool if_absent = false;
    bool replaces = false;
    bool read_only = false;
    list<property> properties{};

    list<expr_id> items{};  ///< As written: expressions, aliases and stars.
    list<input> inputs{};
    join_clause join{};
    expr_id where = no_expr;
    list<expr_id> group_by{};
    list<expr_id> partition_by{};
    expr_id having = no_expr;

    list<expr_id> key{};     ///< What each key column is computed from.
    bool rekeys = false;     ///< Otherwise the key that a record came with, or that its join gave it, goes on unread.
    list<expr_id> values{};  ///< What each value column is computed from.

    constexpr bool is_query() const { return !inputs.empty(); }
    constexpr bool joins() const { return inputs.size() == 2; }
    constexpr id_range<node_id> sides() const { return {left_side, inputs.size()}; }
    constexpr bool reads_tables() const { return inputs[0].from.is_table; }
};

/// All that reading statements produces.
struct script {
    constexpr script() = default;
    constexpr explicit script(const char* recorded) : store{recorded} {}

    text_store store;
    failure problem;
    refusal reason = refusal::syntax;
    plan graph;
    list<source_info> sources;  ///< Those given from outside, then one for each statement.
    list<statement> statements;

    constexpr bool failed() const { return problem.failed; }

    constexpr void refuse(refusal why, int position, const auto&... parts) {
        if (!failed()) reason = why;
        problem.report(position, parts...);
    }
    constexpr void leave_out(int position, const auto&... what) {
        refuse(refusal::unsupported, position, what..., " is outside the subset of ksqlDB that is modelled");
    }

    constexpr text keep(const auto&... parts) {
        string_buffer whole;
        (whole << ... << parts);
        return store.keep(whole);
    }

    constexpr int find(const text& name) const {
        for (int i = 0; i < sources.size(); ++i)
            if (sources[i].name == name) return i;
        return none;
    }
};

}  // namespace pushdown::ksql::detail
