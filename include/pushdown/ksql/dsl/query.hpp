#pragma once

#include "pushdown/ksql/dsl/draft.hpp"
#include "pushdown/ksql/model/printer.hpp"
#include "pushdown/ksql/source.hpp"

namespace pushdown::ksql {

namespace detail {

template <fixed_string Source>
struct star_item {};

template <fixed_string Column, fixed_string KeyName>
struct key_copy_item {};

template <expression Tree>
constexpr void write_item(string_buffer& out, const Tree*) {
    write_tree<Tree>(out);
}
template <fixed_string Name, class Tree>
constexpr void write_item(string_buffer& out, const named<Name, Tree>*) {
    write_tree<Tree>(out);
    out << " AS " << sql_name{text_of<Name>};
}
template <fixed_string Source>
constexpr void write_item(string_buffer& out, const star_item<Source>*) {
    Source.view().empty() ? out << '*' : out << sql_name{text_of<Source>} << ".*";
}
template <fixed_string Column, fixed_string KeyName>
constexpr void write_item(string_buffer& out, const key_copy_item<Column, KeyName>*) {
    const text& whole = text_of<Column>;
    string_buffer column;
    write_typed_name(column, whole);
    out << key_copy{column.str(), whole.contains('.') ? whole.from(whole.find('.') + 1) : whole, text_of<KeyName>};
}

template <string_buffer draft_statement::* Clause, class... Items>
struct items_part {
    static constexpr void add_to(draft_statement& draft) {
        (write_item(draft.next(Clause), static_cast<const Items*>(nullptr)), ...);
    }
};

template <const source& Source, fixed_string Alias>
struct input_part {
    static constexpr void add_to(draft_statement& draft) {
        const source_info& read = info_of(Source);
        draft.sources.push(read);
        draft.from << input{read, Alias.view().empty() ? read.name : text_of<Alias>};
    }
};

template <fixed_string Size, fixed_string Grace>
struct window_part {
    static constexpr void add_to(draft_statement& draft) {
        draft.from << " WITHIN " << Size.view();
        if (!Grace.view().empty()) draft.from << " GRACE PERIOD " << Grace.view();
    }
};

template <join_type Type, class Input, class Condition, class... Window>
struct join_part {
    static constexpr void add_to(draft_statement& draft) {
        draft.from << ' ' << join_words[static_cast<int>(Type)] << ' ';
        Input::add_to(draft);
        (Window::add_to(draft), ...);
        write_tree<Condition>(draft.from << " ON ");
    }
};

}  // namespace detail

/// The query of a derived stream or table. Without `select` it is `SELECT *`. It is checked once it is given a name.
template <class... Parts>
class query {
    template <detail::string_buffer detail::draft_statement::* Clause, class... Items>
    using with_items = query<Parts..., detail::items_part<Clause, Items...>>;

    template <detail::join_type Type, const source& Right, fixed_string Alias, class... Terms>
    using with_join = query<Parts..., detail::join_part<Type, detail::input_part<Right, Alias>, Terms...>>;

public:
    /// Expressions, `as<"NAME">(expression)`, `star`, `star_of<"SOURCE">` and `key_in_value<"COLUMN">`.
    template <class... Items>
    [[nodiscard]] constexpr auto select(Items...) const {
        return with_items<&detail::draft_statement::select, Items...>{};
    }
    template <expression Condition>
    [[nodiscard]] constexpr auto where(Condition) const {
        return with_items<&detail::draft_statement::where, Condition>{};
    }
    template <expression... Keys>
    [[nodiscard]] constexpr auto partition_by(Keys...) const {
        return with_items<&detail::draft_statement::partition_by, Keys...>{};
    }
    template <expression... Keys>
    [[nodiscard]] constexpr auto group_by(Keys...) const {
        return with_items<&detail::draft_statement::group_by, Keys...>{};
    }
    template <expression Condition>
    [[nodiscard]] constexpr auto having(Condition) const {
        return with_items<&detail::draft_statement::having, Condition>{};
    }

    /// Each takes the equality and, for two streams, `within<"1 HOUR">`.
    template <const source& Right, fixed_string Alias = "", expression On, class... Window>
    [[nodiscard]] constexpr auto join(On, Window...) const {
        return with_join<detail::join_type::inner, Right, Alias, On, Window...>{};
    }
    template <const source& Right, fixed_string Alias = "", expression On, class... Window>
    [[nodiscard]] constexpr auto left_join(On, Window...) const {
        return with_join<detail::join_type::left, Right, Alias, On, Window...>{};
    }
    template <const source& Right, fixed_string Alias = "", expression On, class... Window>
    [[nodiscard]] constexpr auto right_join(On, Window...) const {
        return with_join<detail::join_type::right, Right, Alias, On, Window...>{};
    }
    template <const source& Right, fixed_string Alias = "", expression On, class... Window>
    [[nodiscard]] constexpr auto full_join(On, Window...) const {
        return with_join<detail::join_type::full, Right, Alias, On, Window...>{};
    }

    static constexpr void add_to(detail::draft_statement& draft) { (Parts::add_to(draft), ...); }
};

template <const source& Source, fixed_string Alias = "">
inline constexpr query<detail::input_part<Source, Alias>> from{};

/// `within<"1 HOUR">`, `within<"(1 HOUR, 2 HOURS)">`, or with a grace period `within<"1 HOUR", "5 MINUTES">`.
template <fixed_string Size, fixed_string Grace = "">
inline constexpr detail::window_part<Size, Grace> within{};

/// `*` and `SOURCE.*`.
inline constexpr detail::star_item<""> star{};
template <fixed_string Source>
inline constexpr detail::star_item<Source> star_of{};

/// Keeps a key and copies it into the value: `key_in_value<"IP">` selects `IP AS ROWKEY, AS_VALUE(IP) AS IP`.
template <fixed_string Column, fixed_string KeyName = "ROWKEY">
inline constexpr detail::key_copy_item<Column, KeyName> key_in_value{};

constexpr auto as_value(const expression auto& key) { return fn<"AS_VALUE">(key); }

}  // namespace pushdown::ksql
