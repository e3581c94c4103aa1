#pragma once

#include <algorithm>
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
    [[nodiscard]] builder subquery(std::string alias = {}) const { return selecting_from(as_term(), std::move(alias)); }

    /// This query as a value, or as the set of `in`.
    [[nodiscard]] term as_term() const {
        constexpr int level = limits::expression_height / limits::nesting;
        if (height_ + level > limits::expression_height)
            throw error{detail::string_of("queries are nested more than ", limits::nesting, " deep")};
        return {[inner = *this](state& into) { return add_subquery(into.work, inner.lower(into)); }, height_ + level};
    }

    friend builder union_all(const std::vector<builder>& branches, std::string alias) {
        if (branches.empty()) throw error{"a union needs at least one query"};
        if (branches.size() == 1) return branches[0].subquery(std::move(alias));
        std::vector<term> queries(branches.size(), null);
        std::ranges::transform(branches, queries.begin(), &builder::as_term);
        const term listed = detail::term_over(detail::expr_kind::list, {}, std::move(queries));
        const auto lower_union = [listed](state& into) {
            const node all{
                .kind = detail::node_kind::set_operation, .name = "UNION ALL", .arguments = lower_term(listed, into)};
            return add_subquery(into.work, into.work.written.graph.add(all));
        };
        return selecting_from({lower_union, height_of(listed)}, std::move(alias));
    }

    builder& final() {
        final_ = true;
        return *this;
    }

    /// `right` is a source, perhaps with FINAL; for anything more, join its `subquery(alias)`.
    builder& join(join_kind kind, const builder& right, const term& on) {
        if (!right.clauses_.empty() || !right.outputs_.empty())
            throw error{"a join takes a table or a view; to join this query, pass its subquery(alias)"};
        height_ = std::max(height_, right.height_);
        return add(on, [kind, right, on](state& into, node& s) {
            node made{.kind = detail::node_kind::join,
                      .input = s.input,
                      .right = right.lower_source(into),
                      .details = detail::join_details{.kind = kind}};
            made.edit_join().on = as_filter(into.work, lower_term(on, into));
            s.input = into.work.written.graph.add(made);
        });
    }

    /// One row for each element, which gets this name. Several of these multiply, as joins do.
    builder& array_join(const term& array, std::string name) {
        return add(array, [array, name = std::move(name)](state& into, node& s) {
            detail::plan& graph = into.work.written.graph;
            const detail::expr_id element = aliased(graph, lower_term(array, into), kept_in(into.work, name));
            s.input = graph.add(node{
                .kind = detail::node_kind::array_join, .input = s.input, .arguments = graph.add_list({&element, 1})});
        });
    }

    /// Adds one column to the result. A query without any is `SELECT *`.
    builder& select(const term& value, std::string name = {}) {
        height_ = std::max(height_, height_of(value));
        outputs_.emplace_back(std::move(name), value);
        return *this;
    }

    builder& distinct() {
        clauses_.emplace_back([](state& /*into*/, node& s) { s.edit_clauses().distinct = true; });
        return *this;
    }

    builder& where(const term& condition) { return filter(&select_clauses::where, condition); }
    builder& prewhere(const term& condition) { return filter(&select_clauses::prewhere, condition); }
    builder& having(const term& condition) { return filter(&select_clauses::having, condition); }
    builder& group_by(const term& key) { return append(&select_clauses::group_by, key); }
    builder& order_by(const term& key) { return append(&select_clauses::order_by, key); }
    builder& limit_by(std::uint64_t count, const std::vector<term>& keys) {
        return assign(&select_clauses::limit_by_count, count)
            .assign(&select_clauses::limit_by, detail::term_over(detail::expr_kind::list, {}, keys));
    }
    builder& limit(std::uint64_t count) { return assign(&select_clauses::limit, count); }
    builder& offset(std::uint64_t count) { return assign(&select_clauses::offset, count); }

    /// A number or a string. It is written as a literal, since verdicts depend on it.
    template <class Value>
        requires std::integral<Value> || std::convertible_to<const Value&, std::string>
    builder& setting(std::string name, const Value& value) {
        using kept = std::conditional_t<std::integral<Value>, Value, std::string>;
        const term written{[given = kept{value}](state& into) { return literal_for(into.work, given); }, 1};
        return append(&select_clauses::settings,
                      detail::term_over(detail::expr_kind::binding, std::move(name), {written}));
    }

    /// Checks names and types, and throws `error` at the first fault. The query carries its values.
    [[nodiscard]] query build(const catalog& schema) const {
        auto made = std::make_shared<state>();
        made->work.written.head.root = lower(*made);
        return assemble(schema, std::move(made));
    }

private:
    using state = detail::query_state;
    using node = detail::node;
    using select_clauses = detail::select_clauses;
    using clause = detail::expr_id select_clauses::*;

    static builder selecting_from(const term& source, std::string alias) {
        builder outer{""};
        outer.height_ = height_of(source);
        outer.source_ = [source, alias = std::move(alias)](state& into) {
            detail::plan& graph = into.work.written.graph;
            const detail::expr_id id = lower_term(source, into);
            return graph.add(
                node{.kind = detail::node_kind::subquery, .input = graph[id].node, .alias = kept_in(into.work, alias)});
        };
        return outer;
    }

    builder& add(const term& used, std::function<void(state&, node&)> lower_clause) {
        height_ = std::max(height_, height_of(used));
        clauses_.push_back(std::move(lower_clause));
        return *this;
    }

    builder& filter(clause member, const term& condition) {
        return add(condition, [member, condition](state& into, node& s) {
            s.edit_clauses().*member = as_filter(into.work, lower_term(condition, into), s.clauses().*member);
        });
    }

    builder& append(clause member, const term& item) {
        return add(item, [member, item](state& into, node& s) {
            detail::list<detail::expr_id> all;
            all.append(into.work.written.graph.operands(s.clauses().*member));
            all.push(lower_term(item, into));
            s.edit_clauses().*member = into.work.written.graph.add_list(all);
        });
    }

    builder& assign(clause member, const term& value) {
        return add(value,
                   [member, value](state& into, node& s) { s.edit_clauses().*member = lower_term(value, into); });
    }

    detail::node_id lower_source(state& into) const {
        const detail::node_id id = source_(into);
        into.work.written.graph.edit(id).edit_table().final = final_;
        return id;
    }

    detail::node_id lower(state& into) const {
        into.work.in_query = true;
        node s{.input = lower_source(into), .details = select_clauses{.typed = true}};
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
    int height_ = 0;  ///< Of its highest term.
    bool final_ = false;
};

inline builder from(std::string relation, std::string alias = {}) {
    return builder{std::move(relation), std::move(alias)};
}

/// `SELECT * FROM (a UNION ALL b ...) AS alias`.
builder union_all(const std::vector<builder>& branches, std::string alias);

}  // namespace pushdown::dynamic

namespace pushdown {

/// `SELECT * FROM relation WHERE condition`: what to ask a verdict of, when one's own builder has made the condition.
inline query filtered(const catalog& schema, std::string relation, std::string condition) {
    return dynamic::from(std::move(relation)).where(dynamic::sql(std::move(condition))).build(schema);
}

}  // namespace pushdown
