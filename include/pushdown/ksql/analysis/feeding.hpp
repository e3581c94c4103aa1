#pragma once

#include "pushdown/ksql/analysis/promises.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/traversal.hpp"

namespace pushdown::ksql::detail {

/// Whether JSONEachRow reads values of `from` into a column of `to`. A value that does not fit may fail the insert, as
/// a negative number does for an unsigned column; it must not turn into another, as a large one does for a narrow
/// column.
constexpr answer arrives_as(const type& from, const type& to) {
    if (!to.is_known()) return answer::unknown;
    if (to.is(type_family::string)) return answer::yes;
    if (from.is_array() && to.is_array()) return arrives_as(from.element(), to.element());
    if (to.is(type_family::other))
        return from.is_string() && (to.bare() == types::uuid || to.bare() == types::ipv4 || to.bare() == types::ipv6)
                   ? answer::yes
                   : answer::unknown;
    if (from.is_array() || to.is_array() || to.is(type_family::map) || to.is(type_family::tuple)) return answer::no;
    if (from.is_string()) return to.is_number() ? answer::unknown : answer::yes;
    if (is_boolean(from)) return answer_of(to.is_integer() || to.is(type_family::floating));
    if (to.is(type_family::floating)) return answer_of(to.bytes == 8 && from != types::int64);
    if (to.is(type_family::decimal)) return is_whole(from) ? answer::yes : answer::unknown;
    if (!is_whole(from) || to.is(type_family::fixed_string)) return answer::no;
    if (to.is_integer()) return answer_of(to.bytes >= from.bytes);
    // A number is read in the column's own ticks. ksqlDB's times are milliseconds, which no INT can hold.
    const bool same_ticks =
        from == types::int32 ? to.is(type_family::datetime) && to.bytes == 4 : to.base.starts_with("DateTime64(3");
    return same_ticks ? answer::yes : answer::unknown;
}

/// Checks that a ClickHouse table which reads a source's topic as JSONEachRow gets each of its columns.
class feed_check {
public:
    constexpr feed_check(const source_info& source, const relation& table) : source_{source}, table_{table} {}

    constexpr verdict run() const {
        if (table_.is_view()) return because(answer::no, table_.id, " is a view, which takes no rows");
        if (source_.value.form != format::json)
            return because(answer::unknown, "the value of ", source_.name, " is ", name_of(source_.value.form),
                           ", and only JSONEachRow is checked; set `VALUE_FORMAT='JSON'`");
        if (source_.value.bare)
            return because(answer::no, "the value of ", source_.name, " is no object; drop `WRAP_SINGLE_VALUE`");

        if (columns_of(table_).empty()) return because(answer::unknown, "the columns of ", table_.id, " are not known");

        verdict worst =
            because(answer::yes, "the value of ", source_.name, " has each column that ", table_.id, " needs");
        for (const bool sorting : {true, false}) {  // a fault in the sorting key loses rows, so it is named first
            for (const named_column& column : columns_of(table_)) {
                if (is_computed(column) || sorts_by(column) != sorting) continue;
                if (const verdict found = arrives(column); found.value() < worst.value()) worst = found;
                if (worst.is_no()) return worst;
            }
        }
        return worst;
    }

private:
    static constexpr bool is_computed(const named_column& column) {
        return column.kind == column_kind::materialized || column.kind == column_kind::alias;
    }

    constexpr bool folds_by(const named_column& column) const {
        return table_.folds != folding::no_final && sorts_by(column);
    }

    constexpr bool sorts_by(const named_column& column) const {
        return !all_columns(table_.body, table_.order_by, [&](const expr& used) { return used.name != column.name; });
    }

    constexpr verdict arrives(const named_column& column) const {
        if (column.kind == column_kind::ephemeral)
            return because(answer::unknown, '`', column.name, "` is EPHEMERAL in ", table_.id,
                           ", so it arrives only if the INSERT lists it; check the table that reads the topic instead");
        if (const int found = source_.find(column.name); found >= source_.key_count)
            return fits(source_.fields[found], column);
        for (const field& sent : source_.values())
            if (equal_ignoring_case(sent.name, column.name))
                return because(answer::no, source_.name, " sends `", sent.name, "` and ", table_.id, " has `",
                               column.name, "`, which only a server that ignores letter case matches; select it AS ",
                               sql_name{column.name});
        const int key = find_key(source_, column.name);
        if (key == none && column.kind == column_kind::defaulted) return left_to_default(column);

        string_buffer why;
        why << '`' << column.name
            << (key == none ? text{"` is not in the value of "} : text{"` is only in the key of "}) << source_.name
            << ", so " << table_.id << " gets its default";
        if (folds_by(column)) why << " and folds different rows into one";
        if (key == none)
            return because(answer::no, why, "; select it",
                           folds_by(column) ? text{} : text{", or give the column a DEFAULT"});
        write_copy_fix(why, source_, source_.fields[key], column.name);
        return because(answer::no, why);
    }

    constexpr verdict left_to_default(const named_column& column) const {
        if (!folds_by(column)) return {answer::yes, {}};
        return because(answer::unknown, '`', column.name, "` is not in the value of ", source_.name,
                       ", so its DEFAULT decides which rows ", table_.id,
                       " folds into one; select it, or make the column MATERIALIZED");
    }

    constexpr verdict fits(const field& sent, const named_column& column) const {
        const answer result = arrives_as(sent.result, column.result);
        if (result == answer::yes) return {result, {}};
        return because(
            result, '`', column.name, "` is ", sql_type{sent.result}, " in ", source_.name, " and ", column.result,
            " in ", table_.id,
            result == answer::no ? text{", which cannot hold it"} : text{", which may read it as another value"},
            "; CAST it, or make the column ", sent.result);
    }

    const source_info& source_;
    const relation& table_;
};

}  // namespace pushdown::ksql::detail
