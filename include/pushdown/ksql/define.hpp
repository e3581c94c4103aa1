#pragma once

#include <set>
#include <string>
#include <string_view>

#include "pushdown/dsl/table.hpp"
#include "pushdown/ksql/dsl/constant.hpp"
#include "pushdown/ksql/dsl/query.hpp"
#include "pushdown/ksql/pipeline.hpp"

/// Streams and tables that the compiler checks. What ksqlDB would refuse stops the build with one sentence.
namespace pushdown::ksql {

namespace detail {

template <fixed_string Name, class Type, bool IsKey>
struct column_part {
    static constexpr void add_to(draft_statement& draft) {
        write_typed_type(draft.next(&draft_statement::columns) << sql_name{text_of<Name>} << ' ', Type::value);
        if (IsKey) draft.columns << (draft.is_table ? text{" PRIMARY KEY"} : text{" KEY"});
    }
};

template <fixed_string Name, literal_value Value>
struct property_part {
    static constexpr void add_to(draft_statement& draft) {
        write_tree<literal<Value>>(draft.next(&draft_statement::properties) << Name.view() << '=');
    }
};

/// The core's `column<...>` is a value column here.
template <class Part>
struct as_part : Part {};
template <fixed_string Name, class Type>
struct as_part<column_definition<Name, Type>> : column_part<Name, Type, false> {};

template <bool IsTable, fixed_string Name, class... Parts>
struct typed_recipe {
    static constexpr text write(script& result) {
        draft_statement draft{.is_table = IsTable};
        (as_part<Parts>::add_to(draft), ...);
        return draft.finish(result, text_of<Name>);
    }
};

template <fixed_string Text, const source&... Inputs>
struct parsed_recipe {
    static constexpr text write([[maybe_unused]] script& result) {
        (result.sources.push(info_of(Inputs)), ...);
        return text_of<Text>;
    }
};

template <class Recipe>
constexpr auto parsed_source() {
    static_assert(upheld<refusal_of<Recipe>, is_accepted<Recipe>>::value);
    return source{source_info_of<Recipe>};
}

/// Appends the statements behind a source, each once and after those that it reads.
inline void collect_statements(std::string& sql, std::set<std::string_view>& seen, const source_info& last) {
    if (!seen.insert(last.statement.view()).second) return;
    for (const source_info& read : last.inputs) collect_statements(sql, seen, read);
    sql.append(last.statement.view()) += '\n';
}

}  // namespace detail

/// A stream's KEY column, or a table's PRIMARY KEY column.
template <fixed_string Name, class Type>
inline constexpr detail::column_part<Name, Type, true> key{};

/// A property of the WITH clause: `with<"KAFKA_TOPIC", "clicks">`, `with<"PARTITIONS", 4>`.
template <fixed_string Name, detail::literal_value Value>
inline constexpr detail::property_part<Name, Value> with{};

/// Takes columns or a query, and properties.
template <fixed_string Name, class... Parts, class Recipe = detail::typed_recipe<false, Name, Parts...>>
constexpr auto stream(Parts...) {
    static_assert(detail::upheld<detail::refusal_of<Recipe>, detail::is_accepted<Recipe>>::value);
    return source{detail::source_info_of<Recipe>};
}

template <fixed_string Name, class... Parts, class Recipe = detail::typed_recipe<true, Name, Parts...>>
constexpr auto table(Parts...) {
    static_assert(detail::upheld<detail::refusal_of<Recipe>, detail::is_accepted<Recipe>>::value);
    return source{detail::source_info_of<Recipe>};
}

/// One CREATE statement, then the sources that it reads: `ddl<"CREATE STREAM b AS SELECT * FROM a", a>`.
template <fixed_string Text, const source&... Inputs>
inline constexpr source ddl = detail::parsed_source<detail::parsed_recipe<Text, Inputs...>>();

/// These sources and all that they read, for the test driver or to print.
template <const source&... Sources>
pipeline pipeline_of() {
    std::string sql;
    std::set<std::string_view> seen;
    (collect_statements(sql, seen, info_of(Sources)), ...);
    return pipeline{sql};
}

}  // namespace pushdown::ksql
