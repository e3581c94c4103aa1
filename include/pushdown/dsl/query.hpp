#pragma once

#include <boost/hana/unpack.hpp>

#include "pushdown/dsl/expression.hpp"
#include "pushdown/dsl/frozen.hpp"

namespace pushdown {

/// A query whose plan follows from its type: a typed tree, `sql<"...">`, or what the rules make of either.
template <class T>
concept static_query = std::remove_cvref_t<T>::is_query;

template <fixed_string Name, detail::literal_value Value>
struct setting_value : detail::leaf {
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<literal<Value>>(w,
                                                  {.kind = detail::expr_kind::binding, .name = detail::text_of<Name>});
    }
};

/// An entry of a SETTINGS clause: `setting<"final", 1>`.
template <fixed_string Name, detail::literal_value Value>
inline constexpr setting_value<Name, Value> setting{};

namespace detail {

template <const auto& Relation>
struct relation_source : leaf {
    static constexpr node lower_source(workspace& /*w*/) {
        const relation& source = relation_of<Relation>;
        return {.kind = node_kind::read,
                .database = source.id.database,
                .name = source.id.name,
                .source = &source,
                .resolved = true};
    }
};

template <class Query>
struct subquery_source : tree<Query> {
    using tree<Query>::tree;
    static constexpr node lower_source(workspace& w) {
        return {.kind = node_kind::subquery, .input = Query::lower_query(w)};
    }
};

struct final_clause : leaf {
    static constexpr void lower_into(workspace& w, node& s) { w.written.graph.edit(s.input).final = true; }
};

struct distinct_clause : leaf {
    static constexpr void lower_into(workspace& /*w*/, node& s) { s.distinct = true; }
};

template <class Item>
constexpr named_column lower_output(workspace& w) {
    if constexpr (expression<Item>)
        return {.value = Item::lower(w)};
    else
        return Item::lower_output(w);
}

template <class... Items>
struct select_clause : tree<Items...> {
    using tree<Items...>::tree;
    static constexpr void lower_into(workspace& w, node& s) {
        w.written.graph.reserve(sizeof...(Items) + 8, 0);
        const named_column outputs[] = {lower_output<Items>(w)...};
        if (s.columns.count > 0)
            w.problem.report(
                none, "the query has its `select` already; wrap it in `subquery(...)` to select from its result");
        s.columns = w.written.graph.add_columns({outputs, sizeof...(Items)});
    }
};

/// A further filter is joined to the earlier ones by AND.
template <expr_id node::* Member, class Condition>
struct filter_clause : tree<Condition> {
    using tree<Condition>::tree;
    static constexpr void lower_into(workspace& w, node& s) {
        const expr_id condition = Condition::lower(w);
        s.*Member = s.*Member == none
                        ? condition
                        : w.written.graph.add({.kind = expr_kind::call, .name = "and"}, s.*Member, condition);
    }
};

/// Further items are appended to the earlier ones.
template <auto Member, class... Items>
struct list_clause : tree<Items...> {
    using tree<Items...>::tree;
    static constexpr void lower_into(workspace& w, auto& holder) {
        list<expr_id> all;
        all.append(w.written.graph.operands(holder.*Member));
        (all.push(Items::lower(w)), ...);
        holder.*Member = w.written.graph.add_list(all);
    }
};

template <expr_id node::* Member, class Count>
struct count_clause : tree<Count> {
    using tree<Count>::tree;
    static constexpr void lower_into(workspace& w, node& s) { s.*Member = Count::lower(w); }
};

/// `Whole` with one more part. A tree without values is made afresh, as it stores nothing.
template <class Whole, class... Parts, class Added>
constexpr Whole extended(const tree<Parts...>& earlier, const Added& added) {
    if constexpr (tree<Parts...>::has_values)
        return boost::hana::unpack(earlier.children, [&](const auto&... parts) { return Whole{parts..., added}; });
    else
        return Whole{Parts{}..., added};
}

template <class Query>
struct draft {
    static constexpr void build(workspace& w) {
        w.is_draft = true;
        Query::build(w);
    }
};

}  // namespace detail

/// One SELECT. Its members add clauses in any order, each to this same SELECT, and check the names and types so far.
template <class Source, class... Clauses>
class select_query : public detail::tree<Source, Clauses...> {
    template <class Clause>
    using draft_with = detail::draft<select_query<Source, Clauses..., Clause>>;

    template <class Clause>
    constexpr auto with(const Clause& added) const {
        return detail::extended<select_query<Source, Clauses..., Clause>>(*this, added);
    }

public:
    static constexpr bool is_query = true;
    using detail::tree<Source, Clauses...>::tree;

    [[nodiscard]] constexpr auto final() const
        requires detail::well_formed<draft_with<detail::final_clause>>
    {
        return with(detail::final_clause{});
    }

    [[nodiscard]] constexpr auto distinct() const { return with(detail::distinct_clause{}); }

    /// Expressions, and `as<"name">(expression)`. A query without `select` is `SELECT *`.
    template <class First, class... More>
        requires detail::well_formed<draft_with<detail::select_clause<First, More...>>>
    [[nodiscard]] constexpr auto select(const First& first, const More&... more) const {
        return with(detail::select_clause<First, More...>{first, more...});
    }

    template <expression Condition>
        requires detail::well_formed<draft_with<detail::filter_clause<&detail::node::where, Condition>>>
    [[nodiscard]] constexpr auto where(const Condition& condition) const {
        return with(detail::filter_clause<&detail::node::where, Condition>{condition});
    }

    template <expression Condition>
        requires detail::well_formed<draft_with<detail::filter_clause<&detail::node::prewhere, Condition>>>
    [[nodiscard]] constexpr auto prewhere(const Condition& condition) const {
        return with(detail::filter_clause<&detail::node::prewhere, Condition>{condition});
    }

    template <expression Condition>
        requires detail::well_formed<draft_with<detail::filter_clause<&detail::node::having, Condition>>>
    [[nodiscard]] constexpr auto having(const Condition& condition) const {
        return with(detail::filter_clause<&detail::node::having, Condition>{condition});
    }

    template <expression... Keys>
        requires detail::well_formed<draft_with<detail::list_clause<&detail::node::group_by, Keys...>>>
    [[nodiscard]] constexpr auto group_by(const Keys&... keys) const {
        return with(detail::list_clause<&detail::node::group_by, Keys...>{keys...});
    }

    /// Expressions, and `desc(expression)`.
    template <class... Keys>
        requires detail::well_formed<draft_with<detail::list_clause<&detail::node::order_by, Keys...>>>
    [[nodiscard]] constexpr auto order_by(const Keys&... keys) const {
        return with(detail::list_clause<&detail::node::order_by, Keys...>{keys...});
    }

    template <operand Count>
    [[nodiscard]] constexpr auto limit(const Count& count) const {
        return with(detail::count_clause<&detail::node::limit, detail::lifted_t<Count>>{detail::lifted(count)});
    }

    template <operand Count>
    [[nodiscard]] constexpr auto offset(const Count& count) const {
        return with(detail::count_clause<&detail::node::offset, detail::lifted_t<Count>>{detail::lifted(count)});
    }

    template <fixed_string... Names, detail::literal_value... Values>
    [[nodiscard]] constexpr auto settings(const setting_value<Names, Values>&... given) const {
        return with(detail::list_clause<&detail::node::settings, setting_value<Names, Values>...>{given...});
    }

    static constexpr detail::node_id lower_query(detail::workspace& w) {
        detail::node s{.input = w.written.graph.add(Source::lower_source(w)), .typed = true};
        (Clauses::lower_into(w, s), ...);
        return w.written.graph.add(s);
    }

    static constexpr void build(detail::workspace& w) {
        w.written.head.root = lower_query(w);
        w.bind();
    }
};

/// Selects from the result of a query.
template <static_query Query>
constexpr auto subquery(const Query& inner) {
    return select_query<detail::subquery_source<Query>>{detail::subquery_source<Query>{inner}};
}

namespace detail {

template <const auto& Source>
constexpr auto selecting_from() {
    if constexpr (static_query<decltype(Source)>)
        return subquery(Source);
    else
        return select_query<relation_source<Source>>{};
}

}  // namespace detail

/// `SELECT * FROM` a table, a view or a query, each a `constexpr` variable with static storage.
template <const auto& Source>
inline constexpr auto from = detail::selecting_from<Source>();

}  // namespace pushdown
