#pragma once

#include <array>

#include "pushdown/client/cpp_type.hpp"
#include "pushdown/client/row_shape.hpp"
#include "pushdown/dsl/constant_text.hpp"
#include "pushdown/dsl/static_plan.hpp"

/// The columns of a query's result, as the compiler knows them.
namespace pushdown {

namespace detail {

/// Each name and type after its length and a colon, since a name may hold any byte.
constexpr void write_result_columns(string_buffer& out, const relation& query, const text& /*source*/,
                                    const text& /*format*/) {
    for (const named_column& column : columns_of(query)) {
        if (!column.in_star()) continue;
        string_buffer spelled;
        column.result.is_known() ? spelled << column.result : spelled << '?';
        out << column.name.size << ':' << column.name << spelled.size() << ':' << spelled;
    }
}

constexpr list<result_column> read_result_columns(std::string_view written) {
    const char* at = written.data();
    const auto next = [&at] {
        int size = 0;
        for (; *at != ':'; ++at) size = size * 10 + (*at - '0');
        at += size + 1;
        return text{at - size, size};
    };
    list<result_column> columns;
    while (at != written.data() + written.size()) columns.push({next(), next()});
    return columns;
}

template <class Query>
inline constexpr auto result_columns = [] {
    constexpr std::string_view written = constant_text<unrewritten<Query>, write_result_columns>;
    std::array<result_column, read_result_columns(written).size()> columns;
    for (std::size_t place = 0; const result_column& column : read_result_columns(written)) columns[place++] = column;
    return columns;
}();

template <class Query>
inline constexpr range_of<result_column> columns_in_result{result_columns<Query>.data(),
                                                           static_cast<int>(result_columns<Query>.size())};

constexpr verdict judge_readability(range_of<result_column> columns) {
    failure problem;
    if (columns.empty()) problem.report(none, "the columns of this result are not known");
    for (const result_column& column : columns) {
        if (column.type == "?")
            problem.report(none, "the type of the column `", column.name,
                           "` is not known; give it with cast<Type>(...), or read the rows into a struct");
        else if (has_kind(wire_term_of(column.type), wire_kind::unreadable))
            report_unreadable(column, problem);
    }
    return verdict_after(problem);
}

constexpr verdict judge_fit(const row_description& row, range_of<result_column> columns) {
    failure problem;
    if (!columns.empty()) match_result(row, columns, row_use::read, problem);
    return verdict_after(problem);
}

constexpr bool has_json(range_of<result_column> columns) {
    bool found = false;
    for (const result_column& column : columns)
        found = found || (column.type.contains('J') && has_kind(wire_term_of(column.type), wire_kind::json_text));
    return found;
}

template <class Query>
inline constexpr bool returns_json = has_json(columns_in_result<Query>);

template <class Query>
inline constexpr verdict readability = judge_readability(columns_in_result<Query>);

template <class Row, class Query>
inline constexpr verdict fit_of_row =
    readable_row<Row>.is_yes() ? judge_fit(row_shape<Row>::description, columns_in_result<Query>) : readable_row<Row>;

template <class Query, std::size_t Place>
struct field_at {
    static constexpr const result_column& column = result_columns<Query>[Place];
    using type = result_field<fixed_copy<column.name.size>(column.name.data),
                              cpp_type<fixed_copy<column.type.size>(column.type.data)>>;
};

template <class Query, std::size_t... Place>
auto identify_row(std::index_sequence<Place...> /*columns*/) {
    static_assert(affirmed<readability<Query>>::value);
    return std::type_identity<typed_row<typename field_at<Query, Place>::type...>>{};
}

}  // namespace detail

/// The `typed_row` of a query's result.
template <static_query Query>
using row_of = typename decltype(detail::identify_row<std::remove_cvref_t<Query>>(
    std::make_index_sequence<detail::result_columns<std::remove_cvref_t<Query>>.size()>{}))::type;

/// The contract that a struct has a member of the right type for each column of the query, and no other.
template <class Row, static_query Query>
constexpr auto fits_row() {
    return detail::contract_for<detail::fit_of_row<Row, std::remove_cvref_t<Query>>>{};
}

}  // namespace pushdown
