#pragma once

#include "pushdown/analysis/verdict.hpp"
#include "pushdown/client/member_type.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/support/failure.hpp"

/// Matches the members of a row with the columns of a result or a table. The compiler does it for a query, and the
/// decoder again for what the server sends.
namespace pushdown::detail {

struct row_member {
    text name;
    member_type type;
};

struct row_description {
    range_of<row_member> members{};
    bool is_ordered = false;  ///< A column whose name the engine made up goes by its place.
    text fault{};             ///< Why the type is no row.
};

struct result_column {
    text name;
    text type;  ///< `?` where it is not known.
};

constexpr verdict verdict_after(const failure& problem) {
    return {problem.failed ? answer::no : answer::yes, problem.message.view()};
}

constexpr void check_row(const row_description& row, row_use use, failure& problem) {
    if (!row.fault.empty()) problem.report(none, row.fault);
    for (const row_member& member : row.members) {
        if (has_kind(member.type, wire_kind::unreadable))
            problem.report(
                none, "the member `", member.name,
                "` has a type that no column has; use bool, an integer, float, double, std::string, sys_days,"
                " a sys_time, a duration, an enum class, one of pushdown::scalars, or an optional, vector,"
                " map or tuple of those");
        if (use != row_use::insert && is_read_only(member.type))
            problem.report(none, "the member `", member.name, "` is const or a view, so nothing can be read into it");
    }
}

/// The engine names a column without an alias after its expression, with the values of its parameters written out.
constexpr bool is_generated_name(const text& name) {
    return name.contains('(') || name.contains('{') || name == "_expression";
}

/// A member cannot have the dot of a Nested column's field, so `items_price` stands for `items.price`.
constexpr bool stands_for_field(const text& member, const text& column) {
    bool same = member.size == column.size;
    for (int i = 0; same && i < member.size; ++i)
        same = member[i] == column[i] || (member[i] == '_' && column[i] == '.');
    return same;
}

constexpr void report_unreadable(const result_column& column, failure& problem) {
    problem.report(none, "the column `", column.name, "` is ", column.type,
                   ", which cannot be read; convert it in the query, as by toString");
}

constexpr void check_member_type(const result_column& column, const row_member& member, row_use use, failure& problem) {
    const wire_term term = wire_term_of(column.type);
    if (fits(member.type, term, use)) return;
    if (!has_kind(term, wire_kind::unreadable))
        problem.report(none, "the column `", column.name, "` is ", column.type,
                       use == row_use::insert ? text{", which is inserted from "} : text{", which is read as "},
                       cpp_name_of(term), ", and the row has it as ", cpp_name_of(member.type));
    else if (use == row_use::insert)
        problem.report(none, "the column `", column.name, "` is ", column.type, ", which no C++ type is inserted into");
    else
        report_unreadable(column, problem);
}

/// The member, not yet `taken`, for the next column; or `none`.
constexpr int member_for(const text& name, const row_description& row, const list<int>& taken) {
    const range_of<row_member> members = row.members;
    const auto first = [&](const auto& is_wanted) {
        for (int place = 0; place < members.size; ++place)
            if (is_wanted(members.data[place].name) && !taken.contains(place)) return place;
        return none;
    };
    const int next = taken.size();
    if (next < members.size &&
        (members[next].name == name || (row.is_ordered && is_generated_name(members[next].name))) &&
        !taken.contains(next))
        return next;
    const int exact = first([&](const text& member) { return member.hash == name.hash && member == name; });
    return exact != none ? exact : first([&](const text& member) { return stands_for_field(member, name); });
}

/// For each column, the place of its member. Every column needs one, and every member a column.
constexpr list<int> match_result(const row_description& row, range_of<result_column> columns, row_use use,
                                 failure& problem) {
    list<int> places;
    for (const result_column& column : columns) {
        const int place = member_for(column.name, row, places);
        if (place == none) {
            suggestion hint{column.name};
            for (const row_member& member : row.members) hint.offer(member.name);
            problem.report(none, "the result has a column `", column.name, "`, and the row has no such member", hint);
            return places;
        }
        if (column.type != "?") check_member_type(column, row.members[place], use, problem);
        places.push(place);
    }
    for (int place = 0; place < row.members.size && places.size() < row.members.size; ++place)
        if (!places.contains(place))
            problem.report(none, "the row has a member `", row.members[place].name,
                           "`, and the result has no such column");
    return places;
}

constexpr void check_insertable(const named_column& column, const row_member& member, failure& problem) {
    if (column.kind == column_kind::materialized || column.kind == column_kind::alias)
        return problem.report(none, "the column `", column.name, "` is ",
                              column.kind == column_kind::alias ? text{"an ALIAS"} : text{"MATERIALIZED"},
                              ", so the server computes it; take it out of the row");
    if (!column.result.is_known())
        return problem.report(none, "the type of the column `", column.name, "` is not known; write it in the table");
    string_buffer spelled;
    check_member_type({column.name, (spelled << column.result).str()}, member, row_use::insert, problem);
}

/// For each member, the place of its column. A column without a member takes its default.
constexpr list<int> match_table(const row_description& row, const relation& table, failure& problem) {
    if (table.kind == relation_kind::view || table.kind == relation_kind::materialized_view)
        problem.report(none, '`', table.id, "` is a view; insert into a table");
    check_row(row, row_use::insert, problem);
    const range_of<named_column> columns = columns_of(table);
    list<int> places;
    for (const row_member& member : row.members) {
        int place = find_column(columns, member.name, places.empty() ? 0 : places.back());
        for (int i = 0; place == none && i < columns.size; ++i)
            if (stands_for_field(member.name, columns[i].name)) place = i;
        if (place == none) {
            suggestion hint{member.name};
            for (const named_column& column : columns) hint.offer(column.name);
            problem.report(none, "the row has a member `", member.name, "`, and ", table.id, " has no such column",
                           hint);
            return places;
        }
        check_insertable(columns[place], member, problem);
        places.push(place);
    }
    return places;
}

}  // namespace pushdown::detail
