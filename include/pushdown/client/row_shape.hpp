#pragma once

#include <array>
#include <boost/hana/accessors.hpp>
#include <boost/hana/adapt_struct.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/length.hpp>
#include <boost/hana/second.hpp>

#include "pushdown/client/codec.hpp"
#include "pushdown/client/typed_row.hpp"

/// Matches the columns of a result with the members of a row: the compiler does it for a query, the decoder for a
/// header.
namespace pushdown::detail {

struct row_member {
    text name;
    void (*spell)(string_buffer&);
};

struct result_column {
    text name;
    text type;  ///< `?` where it is not known.
};

/// `members` describes a kind of row, and `read<Place>` fills one of them.
template <class Row>
struct row_shape {
    static_assert(boost::hana::Struct<Row>::value,
                  "pushdown: declare the row's members with BOOST_HANA_DEFINE_STRUCT or BOOST_HANA_ADAPT_STRUCT");

    static constexpr bool is_ordered = false;
    static constexpr auto accessors = boost::hana::accessors<Row>();
    static constexpr std::size_t size = decltype(boost::hana::length(accessors))::value;

    template <std::size_t Place>
    static auto& member(Row& row) {
        return boost::hana::second(boost::hana::at_c<Place>(accessors))(row);
    }

    template <std::size_t Place>
    using member_type =
        std::remove_cvref_t<decltype(boost::hana::second(boost::hana::at_c<Place>(accessors))(std::declval<Row&>()))>;

    static constexpr auto members = []<std::size_t... Place>(std::index_sequence<Place...>) {
        return std::array{
            row_member{text{std::string_view{boost::hana::first(boost::hana::at_c<Place>(accessors)).c_str()}},
                       &codec<member_type<Place>>::spell}...};
    }(std::make_index_sequence<size>{});
};

template <class... Fields>
struct row_shape<typed_row<Fields...>> {
    static constexpr bool is_ordered = true;
    static constexpr std::size_t size = sizeof...(Fields);

    template <std::size_t Place>
    static auto& member(typed_row<Fields...>& row) {
        return row.template get<Place>();
    }

    static constexpr std::array<row_member, size> members{
        row_member{Fields::name, &codec<typename Fields::type>::spell}...};
};

/// The engine names a column without an alias after its expression, with the values of its parameters written out.
constexpr bool is_generated_name(const text& name) {
    return name.contains('(') || name.contains('{') || name == "_expression";
}

constexpr void check_member_type(const result_column& column, const row_member& member, failure& problem) {
    string_buffer offered;
    string_buffer wanted;
    write_cpp_type(offered, column.type);
    member.spell(wanted);
    if (offered.str().contains('?'))
        problem.report(none, "the column `", column.name, "` is ", column.type,
                       ", which cannot be read; convert it in the query, as by toString");
    else if (offered.str() != wanted.str())
        problem.report(none, "the column `", column.name, "` is ", column.type, ", which is read as ", offered,
                       ", and the row has it as ", wanted);
}

/// For each column, the place of its member. Every column needs one, and every member a column.
template <class Row>
constexpr list<int> match_columns(range_of<result_column> columns, failure& problem) {
    constexpr const auto& members = row_shape<Row>::members;
    constexpr int count = members.size();
    list<int> places;
    for (const result_column& column : columns) {
        const auto fits = [&](int place) {
            const bool stands_there = row_shape<Row>::is_ordered && place == places.size();
            return (members[place].name == column.name || (stands_there && is_generated_name(members[place].name))) &&
                   !places.contains(place);
        };
        int place = places.size() < count && fits(places.size()) ? places.size() : 0;
        while (place < count && !fits(place)) ++place;
        if (place == count) {
            suggestion hint{column.name};
            for (const row_member& member : members) hint.offer(member.name);
            problem.report(none, "the result has a column `", column.name, "`, and the row has no such member", hint);
            return places;
        }
        if (column.type != "?") check_member_type(column, members[place], problem);
        places.push(place);
    }
    for (int place = 0; place < count && places.size() < count; ++place)
        if (!places.contains(place))
            problem.report(none, "the row has a member `", members[place].name, "`, and the result has no such column");
    return places;
}

}  // namespace pushdown::detail
