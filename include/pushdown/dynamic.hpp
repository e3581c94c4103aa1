#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/dynamic/term.hpp"

/// A builder for queries whose shape is chosen at run time, over a `catalog`.
namespace pushdown::dynamic {

using join_kind = detail::join_kind;

/// Of a LIMIT or an OFFSET: an integer, or an optional one. A negative one throws `std::out_of_range`.
struct row_count {
    row_count(std::nullopt_t /*none*/ = std::nullopt) {}
    row_count(detail::whole_number auto count) : value{static_cast<std::uint64_t>(detail::lifted_count(count).value)} {}
    template <detail::whole_number T>
    row_count(const std::optional<T>& count) : row_count{count ? row_count{*count} : row_count{}} {}

    std::optional<std::uint64_t> value;
};

/// The last row's value for one key of the ORDER BY. An empty `std::optional` is NULL.
struct cursor_value : term {
    template <operand T>
    cursor_value(const T& given) : term{detail::lifted_cursor(given)} {}
};

/// One SELECT. Each member adds to it, in place, what its namesake adds to a typed query. Nothing is checked until
/// `build`.
class builder {
public:
    /// `SELECT * FROM` a table or a view.
    explicit builder(std::string relation, std::string alias = {}) {
        source_ = [relation = std::move(relation), alias = std::move(alias)](state& into) {
            const detail::qualified_name id = detail::split_name(kept_in(into.work, relation));
            return node{.kind = detail::node_kind::read,
                        .database = id.database,
                        .name = id.name,
                        .alias = kept_in(into.work, alias)};
        };
    }

    /// `SELECT * FROM` this query.
    [[nodiscard]] builder subquery(std::string alias = {}) const { return selecting_from(as_term(), std::move(alias)); }

    /// `WITH name AS (this query) SELECT * FROM name`.
    [[nodiscard]] builder cte(const std::string& name, const std::string& alias = {}) const {
        return selecting_from(as_term(), alias.empty() ? name : alias, name);
    }

    /// This query as a value, or as the set of `in`.
    [[nodiscard]] term as_term() const {
        return {[inner = *this](state& into) { return add_subquery(into.work, inner.lower(into)); }, nested_height()};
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
        return modify_source([](state& /*into*/, draft& s) { s.final(); });
    }

    builder& sample(double size, double offset = 0) {
        return modify_source([size, offset](state& /*into*/, draft& s) { s.sample(size, offset); });
    }

    /// One argument of a parameterised view.
    builder& argument(std::string name, const term& value) {
        grow_to(value);
        return modify_source([name = std::move(name), value](state& into, draft& s) {
            s.argument(kept_in(into.work, name), lower_term(value, into));
        });
    }

    builder& join(join_kind kind, const builder& right, const term& on, matches strictness = matches::all) {
        const bool is_bare = right.is_bare_;
        height_ = std::max(height_, is_bare ? right.height_ : right.nested_height());
        grow_to(on);
        return add([=](state& into, draft& s) {
            const detail::node_id joined = s.joinable(right.lower(into), is_bare);
            s.join(kind, strictness, joined, lower_term(on, into));
        });
    }

    /// One row for each element, which gets this name. Several of these multiply, as joins do.
    builder& array_join(const term& array, std::string name) {
        grow_to(array);
        return add([array, name = std::move(name)](state& into, draft& s) {
            const detail::expr_id element = s.aliased(lower_term(array, into), kept_in(into.work, name));
            s.array_join(join_kind::inner, {&element, 1});
        });
    }

    /// Adds one column to the result. A query without any is `SELECT *`.
    builder& select(const term& value, std::string name = {}) {
        grow_to(value);
        is_bare_ = false;
        outputs_.emplace_back(std::move(name), value);
        return *this;
    }

    builder& distinct() { return mark(&select_clauses::distinct); }

    builder& where(const term& condition) { return give(&draft::filter, &select_clauses::where, condition); }
    builder& where_if(bool applies, const term& condition) { return applies ? where(condition) : *this; }
    builder& prewhere(const term& condition) { return give(&draft::filter, &select_clauses::prewhere, condition); }
    builder& having(const term& condition) { return give(&draft::filter, &select_clauses::having, condition); }
    builder& qualify(const term& condition) { return give(&draft::filter, &select_clauses::qualify, condition); }

    builder& group_by(const term& key) { return give(&draft::append, &select_clauses::group_by, key); }

    /// One of the GROUPING SETS.
    builder& grouping_set(std::vector<term> keys) {
        const term all = fn("tuple", std::move(keys));
        grow_to(all);
        return add([all](state& into, draft& s) { s.grouping_set(lower_term(all, into)); });
    }

    builder& with_rollup() { return subtotals(detail::grouping::rollup); }
    builder& with_cube() { return subtotals(detail::grouping::cube); }
    builder& with_totals() { return mark(&select_clauses::with_totals); }

    builder& order_by(const term& key) { return give(&draft::append, &select_clauses::order_by, key); }

    /// A value, a pair or a tuple, or a vector of values. It replaces an earlier cursor.
    builder& after(const term& cursor) {
        grow_to(cursor);
        is_bare_ = false;
        cursor_ = cursor;
        return *this;
    }
    builder& after(const std::vector<cursor_value>& cursor) {
        return after(fn("tuple", {cursor.begin(), cursor.end()}));
    }
    template <runtime_value Cursor>
    builder& after(const Cursor& cursor) {
        cursor_.reset();
        if constexpr (detail::optional_like<Cursor>)
            return cursor ? after(term{detail::lifted_cursor(*cursor)}) : *this;
        else
            return after(term{detail::lifted_cursor(cursor)});
    }

    // Each of these replaces an earlier one.
    builder& limit(row_count count) { return set_count(&select_clauses::limit, count); }
    builder& offset(row_count count) { return set_count(&select_clauses::offset, count); }
    builder& limit_by(row_count count, const std::vector<term>& keys) {
        return set_count(&select_clauses::limit_by_count, count)
            .add([](state& /*into*/, draft& s) { s.clauses().limit_by = detail::no_expr; })
            .give(&draft::append, &select_clauses::limit_by, detail::term_over(detail::expr_kind::list, {}, keys));
    }

    builder& with_ties() { return mark(&select_clauses::with_ties); }

    /// A number or a string. It is written as a literal, since verdicts depend on it.
    template <class Value>
        requires std::integral<Value> || std::convertible_to<const Value&, std::string>
    builder& setting(std::string name, const Value& value) {
        using kept = std::conditional_t<std::integral<Value>, Value, std::string>;
        const term written{[given = kept{value}](state& into) { return literal_for(into.work, given); }, 1};
        return give(&draft::append, &select_clauses::settings,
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
    using draft = detail::select_draft;
    using select_clauses = detail::select_clauses;
    using clause = std::function<void(state&, draft&)>;

    static builder selecting_from(const term& source, std::string alias, std::string cte_name = {}) {
        builder outer{""};
        outer.grow_to(source);
        outer.source_ = [source, alias = std::move(alias), name = std::move(cte_name)](state& into) {
            detail::workspace& w = into.work;
            const detail::expr_id id = lower_term(source, into);
            return subquery_node(w, w.written.graph[id].node, kept_in(w, alias), kept_in(w, name));
        };
        return outer;
    }

    int nested_height() const {
        constexpr int level = limits::expression_height / limits::nesting;
        if (height_ + level > limits::expression_height)
            throw error{detail::string_of("queries are nested more than ", limits::nesting, " deep")};
        return height_ + level;
    }

    void grow_to(const term& used) { height_ = std::max(height_, height_of(used)); }

    builder& modify_source(clause added) {
        clauses_.push_back(std::move(added));
        return *this;
    }

    builder& add(clause added) {
        is_bare_ = false;
        return modify_source(std::move(added));
    }

    builder& give(void (draft::*write)(draft::clause, detail::expr_id), draft::clause member, const term& given) {
        grow_to(given);
        return add([=](state& into, draft& s) { (s.*write)(member, lower_term(given, into)); });
    }

    builder& mark(bool select_clauses::* flag) {
        return add([flag](state& /*into*/, draft& s) { s.clauses().*flag = true; });
    }

    builder& subtotals(detail::grouping kind) {
        return add([kind](state& /*into*/, draft& s) { s.subtotals(kind); });
    }

    builder& set_count(draft::clause member, row_count given) {
        return add([member, count = given.value](state& into, draft& s) {
            s.clauses().*member = detail::no_expr;
            s.count(member, count ? lower_term(term{*count}, into) : detail::no_expr);
        });
    }

    detail::node_id lower(state& into) const {
        draft s{into.work, source_(into)};
        detail::list<detail::named_column> outputs;
        for (const auto& [name, value] : outputs_)
            outputs.push({.name = kept_in(into.work, name), .value = lower_term(value, into)});
        s.select(outputs);
        for (const clause& write : clauses_) write(into, s);
        if (cursor_) s.after(lower_term(*cursor_, into));
        return s.finish();
    }

    std::function<node(state&)> source_;
    std::vector<std::pair<std::string, term>> outputs_;
    std::vector<clause> clauses_;
    std::optional<term> cursor_;
    int height_ = 0;       ///< Of its highest term.
    bool is_bare_ = true;  ///< It has nothing but its source.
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
