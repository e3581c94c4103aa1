#pragma once

#include "pushdown/analysis/judge.hpp"
#include "pushdown/dsl/query.hpp"
#include "pushdown/parse/table_copy.hpp"
#include "pushdown/plan/index_definition.hpp"

namespace pushdown {

template <fixed_string Name, class Type, detail::column_kind Kind = detail::column_kind::plain, class... Value>
struct column_definition : detail::tree<Value...> {
    static_assert(
        requires { Type::value.family; },
        "pushdown: a column takes a ClickHouse type, such as UInt32, String or Nullable<Date>, and not a C++ one");
    using detail::tree<Value...>::tree;

    template <operand Expression>
    constexpr auto default_value(const Expression& value) const {
        return valued<detail::column_kind::defaulted>(detail::lifted(value));
    }
    constexpr auto materialized(const expression auto& value) const {
        return valued<detail::column_kind::materialized>(value);
    }
    constexpr auto alias(const expression auto& value) const { return valued<detail::column_kind::alias>(value); }

    static constexpr detail::named_column lower_column([[maybe_unused]] detail::workspace& w) {
        if constexpr (sizeof...(Value) == 0)
            return {detail::text_of<Name>, Type::value};
        else
            return {detail::text_of<Name>, Type::value, Value::lower(w)..., Kind};
    }

private:
    template <detail::column_kind How, class Expression>
    static constexpr auto valued(const Expression& value) {
        return column_definition<Name, Type, How, Expression>{value};
    }
};

/// `column<"EventDate", Date>`.
template <fixed_string Name, class Type>
inline constexpr column_definition<Name, Type> column{};

/// `Prefix` is empty, Replicated or Shared.
template <fixed_string Prefix, fixed_string Name, class... Arguments>
struct table_engine : detail::tree<Arguments...> {
    using detail::tree<Arguments...>::tree;
    static constexpr void lower_into(detail::workspace& w, detail::relation& table) {
        detail::string_buffer whole;
        table.engine =
            Prefix.view().empty() ? detail::text_of<Name> : w.store.keep(whole << Prefix.view() << Name.view());
        if constexpr (sizeof...(Arguments) > 0)
            table.engine_arguments = detail::lower_over<Arguments...>(w, {.kind = detail::expr_kind::list});
    }
};

constexpr auto merge_tree() { return table_engine<"", "MergeTree">{}; }
constexpr auto aggregating_merge_tree() { return table_engine<"", "AggregatingMergeTree">{}; }

/// Optionally the version column, and after it the one that marks deleted rows.
template <fixed_string... Columns>
    requires(sizeof...(Columns) <= 2)
constexpr auto replacing_merge_tree(const column_ref<Columns>&... /*version_and_deletion*/) {
    return table_engine<"", "ReplacingMergeTree", column_ref<Columns>...>{};
}

template <fixed_string Sign>
constexpr auto collapsing_merge_tree(const column_ref<Sign>& /*sign*/) {
    return table_engine<"", "CollapsingMergeTree", column_ref<Sign>>{};
}

template <fixed_string Sign, fixed_string Version>
constexpr auto versioned_collapsing_merge_tree(const column_ref<Sign>& /*sign*/,
                                               const column_ref<Version>& /*version*/) {
    return table_engine<"", "VersionedCollapsingMergeTree", column_ref<Sign>, column_ref<Version>>{};
}

template <fixed_string... Columns>
constexpr auto summing_merge_tree(const column_ref<Columns>&... /*summed*/) {
    if constexpr (sizeof...(Columns) > 1)
        return table_engine<"", "SummingMergeTree", call<"tuple", column_ref<Columns>...>>{};
    else
        return table_engine<"", "SummingMergeTree", column_ref<Columns>...>{};
}

/// `replicated(engine)`, or with the Keeper path and the replica's name: `replicated<"/tables/e",
/// "{replica}">(engine)`.
template <detail::literal_value... PathAndReplica, fixed_string Name, class... Arguments>
    requires(sizeof...(PathAndReplica) == 0 || sizeof...(PathAndReplica) == 2)
constexpr auto replicated(const table_engine<"", Name, Arguments...>& /*plain*/) {
    return table_engine<"Replicated", Name, literal<PathAndReplica>..., Arguments...>{};
}

template <fixed_string Name, class... Arguments>
constexpr auto shared(const table_engine<"", Name, Arguments...>& /*plain*/) {
    return table_engine<"Shared", Name, Arguments...>{};
}

/// `Type` is as SQL spells it, with its arguments and GRANULARITY.
template <fixed_string Name, fixed_string Type, class... Expressions>
struct skip_index_definition : detail::tree<Expressions...> {
    using detail::tree<Expressions...>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        const detail::text& whole = detail::text_of<Type>;
        const int end = whole.find('(') < whole.find(' ') ? whole.find('(') : whole.find(' ');
        const detail::expr_id key = detail::lower_over<Expressions...>(w, {.kind = detail::expr_kind::list});
        return add_index(w.written.graph, detail::text_of<Name>, key, whole.first(end), whole.from(end));
    }
};

/// `skip_index<"by_url", "bloom_filter(0.01) GRANULARITY 4">(col<"URL">)`.
template <fixed_string Name, fixed_string Type, expression... Expressions>
    requires(sizeof...(Expressions) > 0)
constexpr auto skip_index(const Expressions&... indexed) {
    return skip_index_definition<Name, Type, Expressions...>{indexed...};
}

namespace detail {

template <class... Columns>
struct column_list : tree<Columns...> {
    using width = columns_listed<sizeof...(Columns)>;
    using tree<Columns...>::tree;
    static constexpr void lower_into(workspace& w, relation& table) {
        const named_column columns[] = {Columns::lower_column(w)...};
        table.declared = w.written.graph.add_columns({columns, sizeof...(Columns)});
    }
};

/// Further items are appended to the earlier ones.
template <expr_id relation::* Member, class... Items>
struct table_list : tree<Items...> {
    using tree<Items...>::tree;
    static constexpr void lower_into(workspace& w, relation& table) {
        list<expr_id> all;
        all.append(w.written.graph.operands(table.*Member));
        (all.push(Items::lower(w)), ...);
        table.*Member = w.written.graph.add_list(all);
    }
};

template <class Key>
struct sampling_key : tree<Key> {
    using tree<Key>::tree;
    static constexpr void lower_into(workspace& w, relation& table) {
        const plan& graph = w.written.graph;
        const expr_id key = Key::lower(w);
        const shown spelled{graph, key, limits::source_bytes};
        if (!contains_same(graph, graph.operands(table.primary_key == no_expr ? table.order_by : table.primary_key),
                           key))
            w.problem.report(none, "`sample_by` takes one of the keys given before it, and `", spelled, "` is none");
        string_buffer out;
        table.options = w.store.keep(out << "SAMPLE BY " << spelled << (table.options.empty() ? text{} : text{"\n"})
                                         << table.options);
    }
};

template <class... Settings>
struct table_settings : leaf {
    static constexpr void lower_into(workspace& w, relation& table) {
        string_buffer out;
        out << table.options;
        text before = table.options.contains("SETTINGS ") ? text{", "}
                      : out.empty()                       ? text{"SETTINGS "}
                                                          : text{"\nSETTINGS "};
        for (const expr_id id : {Settings::lower(w)...})
            out << std::exchange(before, text{", "}) << shown{w.written.graph, id, limits::source_bytes};
        table.options = w.store.keep(out);
    }
};

}  // namespace detail

/// A MergeTree table. Its members add to the definition, and check the names and types so far.
template <fixed_string Name, class... Parts>
class table_definition : public detail::tree<Parts...> {
    template <class Part>
    using with = detail::well_formed<table_definition<Name, Parts..., Part>>::template then<
        detail::appending<table_definition<Name, Parts..., Part>, Part, Parts...>>;

    template <detail::expr_id detail::relation::* Member, class... Items>
    using listing = detail::over_terms<detail::table_list<Member, Items...>, Items...>;

public:
    using is_relation = void;
    using width = detail::columns_listed<(Parts::width::value + ...)>;
    using detail::tree<Parts...>::tree;

    template <fixed_string Prefix, fixed_string Engine, class... Arguments>
    [[nodiscard]] constexpr auto engine(const table_engine<Prefix, Engine, Arguments...>& /*chosen*/) const {
        return with<table_engine<Prefix, Engine, Arguments...>>::made_of(*this);
    }

    template <class... Keys>
    [[nodiscard]] constexpr auto partition_by(const Keys&... keys) const {
        return with<listing<&detail::relation::partition_by, Keys...>>::made_of(*this, keys...);
    }

    template <class... Keys>
    [[nodiscard]] constexpr auto order_by(const Keys&... keys) const {
        return with<listing<&detail::relation::order_by, Keys...>>::made_of(*this, keys...);
    }

    template <class... Keys>
    [[nodiscard]] constexpr auto primary_key(const Keys&... keys) const {
        return with<listing<&detail::relation::primary_key, Keys...>>::made_of(*this, keys...);
    }

    /// One of the primary key's expressions, which come first.
    template <class Key>
    [[nodiscard]] constexpr auto sample_by(const Key& key) const {
        return with<detail::over_terms<detail::sampling_key<Key>, Key>>::made_of(*this, key);
    }

    template <class... Indexes>
    [[nodiscard]] constexpr auto indexes(const Indexes&... added) const {
        return with<listing<&detail::relation::indexes, Indexes...>>::made_of(*this, added...);
    }

    template <fixed_string... Names, detail::literal_value... Values>
    [[nodiscard]] constexpr auto settings(const setting_value<Names, Values>&... /*given*/) const {
        return with<detail::table_settings<setting_value<Names, Values>...>>::made_of(*this);
    }

    static constexpr void build(detail::workspace& w) {
        detail::relation& head = w.written.head;
        head = {.id = split_name(detail::text_of<Name>), .kind = detail::relation_kind::table, .engine = "MergeTree"};
        (Parts::lower_into(w, head), ...);
        w.bind();
    }
};

/// `table<"database.name">(column<...>, ...)`: a MergeTree without keys, until its members say more.
template <fixed_string Name, class... Columns>
    requires(sizeof...(Columns) > 0)
constexpr auto table([[maybe_unused]] const Columns&... columns) {
    using all = detail::column_list<Columns...>;
    if constexpr (all::has_values)
        return table_definition<Name, all>{all{columns...}};
    else
        return table_definition<Name, all>{};
}

template <fixed_string Name, fixed_string Cluster, const auto& Local, class... ShardingKey>
struct distributed_definition : detail::tree<ShardingKey...> {
    using is_relation = void;
    using width = detail::columns_listed<columns_of(detail::relation_of<Local>).size>;
    using detail::tree<ShardingKey...>::tree;

    static constexpr void build(detail::workspace& w) {
        const detail::relation& local = detail::relation_of<Local>;
        detail::plan& graph = w.written.graph;
        w.names.add(local);
        w.written.head = {.id = split_name(detail::text_of<Name>),
                          .kind = detail::relation_kind::distributed,
                          .engine = "Distributed"};
        copy_structure(local, w.written);
        const detail::expr_id database = local.id.database.empty()
                                             ? graph.add({.kind = detail::expr_kind::call, .name = "currentDatabase"})
                                             : graph.add_string(local.id.database);
        const detail::expr_id arguments[] = {graph.add_string(detail::text_of<Cluster>), database,
                                             graph.add_string(local.id.name), ShardingKey::lower(w)...};
        w.written.head.engine_arguments = graph.add_list({arguments, 3 + sizeof...(ShardingKey)});
        w.bind();
    }
};

/// `distributed<"ods.event_dist", "cluster", event_rep>(sharding key)`, with the local table's columns.
template <fixed_string Name, fixed_string Cluster, const auto& Local, expression... ShardingKey>
    requires(sizeof...(ShardingKey) <= 1)
constexpr auto distributed(const ShardingKey&... key) {
    static_assert(detail::well_formed<distributed_definition<Name, Cluster, Local, ShardingKey...>>::value);
    return distributed_definition<Name, Cluster, Local, ShardingKey...>{key...};
}

template <fixed_string Name, class Query>
struct view_definition : detail::tree<Query> {
    using is_relation = void;
    static constexpr detail::qualified_name id = split_name(detail::text_of<Name>);
    using query = Query;
    using width = Query::width;
    using detail::tree<Query>::tree;

    static constexpr void build(detail::workspace& w) {
        w.written.head.id = id;
        Query::build(w);
    }
};

/// `view<"database.name">(query)`. C++ values in the query become literals, as a view has no run time.
template <fixed_string Name, static_query Query>
constexpr auto view([[maybe_unused]] const Query& definition) {
    static_assert(detail::well_formed<Query>::value);
    if constexpr (Query::has_values)
        return view_definition<Name, Query>{definition};
    else
        return view_definition<Name, Query>{};
}

}  // namespace pushdown
