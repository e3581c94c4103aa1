#pragma once

#include <array>
#include <boost/hana/accessors.hpp>
#include <boost/hana/adapt_struct.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/second.hpp>
#include <boost/hana/unpack.hpp>
#include <type_traits>

#include "pushdown/client/aggregate.hpp"
#include "pushdown/client/codec.hpp"
#include "pushdown/client/matching.hpp"
#include "pushdown/client/typed_row.hpp"

/// The three kinds of row. The `row_shape` of each has a `description`, and `apply(row, use)`, which calls `use` with
/// all members.
namespace pushdown::detail {

template <class Row>
constexpr text fault_of_aggregate() {
    if constexpr (!std::is_aggregate_v<Row> || !std::is_class_v<Row>) {
        return "a row is a plain struct, with public members and no constructor, or a Hana struct or a typed_row";
    } else if constexpr (constexpr std::size_t count = count_members<Row>(); count == 0) {
        return "a row needs a member, and none that is a reference";
    } else if constexpr (count > widest_aggregate) {
        return "a plain struct is a row with up to 128 members; take a wider one as a row_of or a typed_row";
    } else if constexpr (has_base<Row>(std::make_index_sequence<count>{})) {
        return "a struct with a base class is no row; declare all members in the struct itself";
    } else if constexpr (!takes_parentheses<Row>(std::make_index_sequence<count>{})) {
        return "a row cannot have a C array as a member; use std::string or std::vector";
    } else {
        return {};
    }
}

template <class Row>
concept hana_row = boost::hana::Struct<Row>::value;

template <class Row>
struct row_shape {
    static constexpr row_description description{.fault = fault_of_aggregate<Row>()};
};

template <class... Members>
struct member_list {};

struct list_members {
    template <class... Members>
    member_list<Members...> operator()(Members&... /*members*/) const {
        return {};
    }
};

template <class Row, class Members, class Places>
struct aggregate_shape;

template <class Row, class... Members, std::size_t... Place>
struct aggregate_shape<Row, member_list<Members...>, std::index_sequence<Place...>> : bound_members<sizeof...(Place)> {
    static constexpr row_member members[] = {{member_name<Row, sizeof...(Place), Place>, type_of_member<Members>}...};
    static constexpr row_description description{{members, sizeof...(Place)}};
};

template <class Row>
    requires(!hana_row<Row> && fault_of_aggregate<Row>().empty())
struct row_shape<Row>
    : aggregate_shape<Row, decltype(bound_members<count_members<Row>()>::apply(std::declval<Row&>(), list_members{})),
                      std::make_index_sequence<count_members<Row>()>> {};

template <hana_row Row>
struct row_shape<Row> {
    static constexpr auto accessors = boost::hana::accessors<Row>();

    static constexpr auto members = boost::hana::unpack(accessors, [](const auto&... each) {
        return std::array{row_member{
            text{std::string_view{boost::hana::first(each).c_str()}},
            type_of_member<std::remove_reference_t<decltype(boost::hana::second(each)(std::declval<Row&>()))>>}...};
    });
    static constexpr row_description description{{members.data(), static_cast<int>(members.size())}};

    static void apply(auto& row, auto&& use) {
        boost::hana::unpack(accessors, [&](const auto&... each) { use(boost::hana::second(each)(row)...); });
    }
};

template <class... Fields>
struct row_shape<typed_row<Fields...>> {
    static constexpr std::array<row_member, sizeof...(Fields)> members{
        row_member{Fields::name, type_of_member<typename Fields::type>}...};
    static constexpr row_description description{{members.data(), sizeof...(Fields)}, true};

    static void apply(auto& row, auto&& use) { boost::hana::unpack(row.values_, use); }
};

/// Whether each member can be written. If not, the compiler has been given a sentence, and needs no other error.
template <class Row>
inline constexpr bool is_row = [] {
    failure problem;
    check_row(row_shape<Row>::description, row_use::insert, problem);
    return !problem.failed;
}();

/// Whether results can be read into it, whatever their columns.
template <class Row>
inline constexpr verdict readable_row = [] {
    failure problem;
    check_row(row_shape<Row>::description, row_use::read, problem);
    if (!std::is_default_constructible_v<Row>) problem.report(none, "a row that is read needs a default constructor");
    return verdict_after(problem);
}();

}  // namespace pushdown::detail
