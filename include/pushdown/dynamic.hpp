#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/dynamic/term.hpp"

/// A builder for queries whose shape is chosen at run time, over a `catalog`.
namespace pushdown::dynamic {

using join_kind = detail::join_kind;

/// One SELECT. Each member adds to it, in place. Nothing is checked until `build`.
class builder {
public:
    /// `SELECT * FROM` a table or a view.
    explicit builder(std::string relation, std::string alias = {}) {
        source_ = [relation = std::move(relation), alias = std::move(alias)](state& into) {
            const detail::qualified_name id = detail::split_name(kept_in(into.work, relation));
            return into.work.written.graph.add(node{.kind = detail::node_kind::read,
                                                    .database = id.database,
                                                    .name = id.name,
                                                    .alias = kept_in(into.work, alias)});
        };
    }

    /// `SELECT * FROM` this query.
    [[nodiscard]] builder subquery(std::string alias = {}) const {
        if (depth_ >= limits::nesting) throw error{detail::string_of("nested more than ", limits::nesting, " deep")};
        builder outer{""};
        outer.depth_ = depth_ + 1;
        outer.source_ = [inner = *this, alias = std::move(alias)](state& into) {
            const detail::node_id query = inner.lower(into);
            return into.work.written.graph.add(
                node{.kind = detail::node_kind::subquery, .input = query, .alias = kept_in(into.work, alias)});
        };
        return outer;
    }

    /// This query as a value, or as the set of `in`.
    [[nodiscard]] term as_term() const {
        return {[inner = *this](state& into) { return add_subquery(into.work, inner.lower(into)); }, 1};
    }

    builder& final() {
        final_ = true;
        return *this;
    }

    /// `right` is a source, perhaps with FINAL; for anything more, join its `subquery(alias)`.
    builder& join(join_kind kind, const builder& right, const term& on) {
        if (!right.clauses_.empty() || !right.outputs_.empty())
            throw error{"a join takes a table or a view; to join this query, pass its subquery(alias)"};
        return add([kind, right, on](state& into, node& s) {
            node made{.kind = detail::node_kind::join, .input = s.input, .right = right.lower_source(into), .join = kind};
            made.on = as_filter(into.work, lower_term(on, into));
            s.input = into.work.written.graph.add(made);
        });
    }

    /// Adds one column to the result. A query without any is `SELECT *`.
    builder& select(const term& value, std::string name = {}) {
        outputs_.emplace_back(std::move(name), value);
        return *this;
    }

    builder& distinct() {
        return add([](state& /*into*/, node& s) { s.distinct = true; });
    }

    builder& where(const term& condition) { return filter(&node::where, condition); }
    builder& prewhere(const term& condition) { return filter(&node::prewhere, condition); }
    builder& having(const term& condition) { return filter(&node::having, condition); }
    builder& group_by(const term& key) { return append(&node::group_by, key); }
    builder& order_by(const term& key) { return append(&node::order_by, key); }
    builder& limit(std::uint64_t count) { return assign(&node::limit, count); }
    builder& offset(std::uint64_t count) { return assign(&node::offset, count); }

    /// A number or a string. It is written as a literal, since verdicts depend on it.
    template <class Value>
        requires std::integral<Value> || std::convertible_to<const Value&, std::string>
    builder& setting(std::string name, const Value& value) {
        using kept = std::conditional_t<std::integral<Value>, Value, std::string>;
        const term written{[given = kept{value}](state& into) { return literal_for(into.work, given); }, 1};
        return append(&node::settings, detail::term_over(detail::expr_kind::binding, std::move(name), {written}));
    }

    /// Checks names and types, and throws `error` at the first fault. The query carries its values.
    [[nodiscard]] query build(const catalog& schema) const {
        return assemble(schema, [this](state& into) { return lower(into); });
    }

private:
    using state = detail::query_state;
    using node = detail::node;
    using clause = detail::expr_id node::*;

    builder& add(std::function<void(state&, node&)> lower_clause) {
        clauses_.push_back(std::move(lower_clause));
        return *this;
    }

    builder& filter(clause member, const term& condition) {
        return add([member, condition](state& into, node& s) {
            s.*member = as_filter(into.work, lower_term(condition, into), s.*member);
        });
    }

    builder& append(clause member, const term& item) {
        return add([member, item](state& into, node& s) {
            detail::list<detail::expr_id> all;
            all.append(into.work.written.graph.operands(s.*member));
            all.push(lower_term(item, into));
            s.*member = into.work.written.graph.add_list(all);
        });
    }

    builder& assign(clause member, const term& value) {
        return add([member, value](state& into, node& s) { s.*member = lower_term(value, into); });
    }

    detail::node_id lower_source(state& into) const {
        const detail::node_id id = source_(into);
        into.work.written.graph.edit(id).final = final_;
        return id;
    }

    detail::node_id lower(state& into) const {
        into.work.in_query = true;
        node s{.input = lower_source(into), .typed = true};
        detail::list<detail::named_column> outputs;
        for (const auto& [name, value] : outputs_)
            outputs.push({.name = kept_in(into.work, name), .value = lower_term(value, into)});
        s.columns = into.work.written.graph.add_columns(outputs);
        for (const auto& lower_clause : clauses_) lower_clause(into, s);
        return into.work.written.graph.add(s);
    }

    std::function<detail::node_id(state&)> source_;
    std::vector<std::pair<std::string, term>> outputs_;
    std::vector<std::function<void(state&, node&)>> clauses_;
    int depth_ = 0;
    bool final_ = false;
};

inline builder from(std::string relation, std::string alias = {}) {
    return builder{std::move(relation), std::move(alias)};
}

}  // namespace pushdown::dynamic

namespace pushdown {

/// `SELECT * FROM relation WHERE condition`: what to ask a verdict of, when one's own builder has made the condition.
inline query filtered(const catalog& schema, std::string relation, std::string condition) {
    return dynamic::from(std::move(relation)).where(dynamic::sql(std::move(condition))).build(schema);
}

}  // namespace pushdown
