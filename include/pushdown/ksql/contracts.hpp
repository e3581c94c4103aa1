#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "pushdown/dsl/contract.hpp"
#include "pushdown/ksql/analysis/feeding.hpp"
#include "pushdown/ksql/source.hpp"

namespace pushdown::ksql {

namespace detail {

constexpr list<text> texts_of(std::initializer_list<std::string_view> names) {
    list<text> texts;
    for (const std::string_view name : names) texts.push(text{name});
    return texts;
}

}  // namespace detail

/// The contracts as plain values, for run time and `if constexpr`. Names are exact.
namespace verdicts {

/// The key is these columns, in this order.
constexpr verdict keyed_by(const source& judged, std::initializer_list<std::string_view> columns) {
    return judge_key(info_of(judged), detail::texts_of(columns));
}

/// A reader of the value alone sees these columns.
constexpr verdict value_contains(const source& judged, std::initializer_list<std::string_view> columns) {
    return judge_value(info_of(judged), detail::texts_of(columns));
}

/// The source's statement has a join, and neither side of it goes through a repartition topic.
constexpr verdict joins_without_repartition(const source& judged) { return judge_join(info_of(judged)); }

/// A ClickHouse table of a catalog, filled from the topic's values as JSONEachRow, gets each of its columns.
verdict feeds(const source& judged, const detail::loaded_relation auto& target) {
    return detail::feed_check{info_of(judged), relation_in(target)}.run();
}

/// The same for a table declared in C++.
template <const auto& Table>
constexpr verdict feeds(const source& judged) {
    return detail::feed_check{info_of(judged), detail::relation_of<Table>}.run();
}

}  // namespace verdicts

namespace detail {

template <const source& Source, fixed_string... Columns>
inline constexpr verdict key_verdict = verdicts::keyed_by(Source, {Columns.view()...});

template <const source& Source, fixed_string... Columns>
inline constexpr verdict value_verdict = verdicts::value_contains(Source, {Columns.view()...});

template <const source& Source>
inline constexpr verdict join_verdict = verdicts::joins_without_repartition(Source);

template <const source& Source, const auto& Table>
inline constexpr verdict feed_verdict = verdicts::feeds<Table>(Source);

}  // namespace detail

// Each asserts what its namesake in `verdicts` says.

template <const source& Source, fixed_string... Columns>
constexpr auto keyed_by() {
    return detail::contract_for<detail::key_verdict<Source, Columns...>>{};
}

template <const source& Source, fixed_string First, fixed_string... More>
constexpr auto value_contains() {
    return detail::contract_for<detail::value_verdict<Source, First, More...>>{};
}

template <const source& Source>
constexpr auto joins_without_repartition() {
    return detail::contract_for<detail::join_verdict<Source>>{};
}

template <const source& Source, const auto& Table>
constexpr auto feeds() {
    return detail::contract_for<detail::feed_verdict<Source, Table>>{};
}

/// A statement that derives `name` from the source, with each key column in the value too.
inline std::string copy_keys_to_value(const source& original, std::string_view name) {
    detail::string_buffer out;
    write_key_copying_statement(out, info_of(original), detail::text{name});
    return std::string{out.view()};
}

}  // namespace pushdown::ksql
