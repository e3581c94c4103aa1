#pragma once

#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <cstddef>
#include <tuple>
#include <utility>

#include "pushdown/dsl/contract.hpp"

namespace pushdown {

/// A column of a result: its name and its C++ type.
template <fixed_string Name, class T>
struct result_field {
    static constexpr const detail::text& name = detail::text_of<Name>;
    using type = T;
};

namespace detail {

template <class Row>
struct row_shape;

template <fixed_string Name, class... Fields>
inline constexpr std::size_t place_of_field = [] {
    constexpr bool ends_search[] = {(Fields::name == text_of<Name>)..., true};
    std::size_t place = 0;
    while (!ends_search[place]) ++place;
    return place;
}();

template <fixed_string Name, class... Fields>
inline constexpr verdict no_such_field = [] {
    suggestion hint{text_of<Name>};
    (hint.offer(Fields::name), ...);
    return because(answer::no, "the row has no column `", text_of<Name>, '`', hint);
}();

/// Stands for a field that was misspelt, so that its use adds no second error.
struct missing_field {
    static const missing_field value;

    template <class T>
    operator T() const;
};

}  // namespace detail

/// One row of a result: `row.get<"day">()`, `row.get<0>()` or `auto [day, total] = row`.
template <class... Fields>
class typed_row {
    template <fixed_string Name>
    static constexpr std::size_t place = detail::place_of_field<Name, Fields...>;

    template <fixed_string Name>
    static constexpr auto objection = [] {
        if constexpr (place<Name> == sizeof...(Fields))
            return detail::sentence_of<detail::no_such_field<Name, Fields...>>;
        else
            return sentence<1>{};
    }();

public:
    typed_row() = default;
    explicit typed_row(typename Fields::type... values)
        requires(sizeof...(Fields) > 0)
        : values_{std::move(values)...} {}

    template <std::size_t Place>
    auto& get() & {
        return boost::hana::at_c<Place>(values_);
    }
    template <std::size_t Place>
    const auto& get() const& {
        return boost::hana::at_c<Place>(values_);
    }
    template <std::size_t Place>
    auto get() && {
        return std::move(get<Place>());
    }

    template <fixed_string Name>
    auto& get() & {
        static_assert(detail::upheld<objection<Name>>::value);
        if constexpr (place<Name> < sizeof...(Fields))
            return get<place<Name>>();
        else
            return detail::missing_field::value;
    }
    template <fixed_string Name>
    const auto& get() const& {
        static_assert(detail::upheld<objection<Name>>::value);
        if constexpr (place<Name> < sizeof...(Fields))
            return get<place<Name>>();
        else
            return detail::missing_field::value;
    }

    friend bool operator==(const typed_row& a, const typed_row& b) {
        return [&]<std::size_t... Place>(std::index_sequence<Place...>) {
            return ((a.template get<Place>() == b.template get<Place>()) && ...);
        }(std::index_sequence_for<Fields...>{});
    }

private:
    friend detail::row_shape<typed_row>;

    boost::hana::basic_tuple<typename Fields::type...> values_{};
};

}  // namespace pushdown

template <class... Fields>
struct std::tuple_size<pushdown::typed_row<Fields...>> : std::integral_constant<std::size_t, sizeof...(Fields)> {};

template <std::size_t Place, class... Fields>
struct std::tuple_element<Place, pushdown::typed_row<Fields...>>
    : std::tuple_element<Place, std::tuple<typename Fields::type...>> {};
