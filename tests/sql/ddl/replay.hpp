#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/embedded/engine.hpp"

namespace sql_tests {

/// A process has one embedded database at a time. It must be closed before the exit, under which its threads would
/// crash.
inline std::shared_ptr<pushdown::embedded::engine> shared_engine() {
    static std::weak_ptr<pushdown::embedded::engine> running;
    auto found = running.lock();
    if (!found) running = found = std::make_shared<pushdown::embedded::engine>();
    return found;
}

/// Runs statements on the engine, in the empty databases `g` and `h`, and holds our reading of them against it.
class replay {
public:
    using lines = std::vector<std::string>;

    /// Those that the engine refuses are left out.
    explicit replay(const lines& statements) {
        pushdown::embedded::engine session = database_->connect();
        reader_.query("SET max_threads = 1, print_pretty_type_names = 0, check_table_dependencies = 0");
        for (const char* database : {"g", "h"}) {
            reader_.query(fmt::format("DROP DATABASE IF EXISTS {} SYNC", database));
            reader_.query(fmt::format("CREATE DATABASE {}", database));
        }
        for (const std::string& function : ask("SELECT name FROM system.functions WHERE name LIKE 'ddl\\_%'"))
            reader_.query("DROP FUNCTION " + function);
        session.query("SET max_threads = 1, allow_experimental_alias_table_engine = 1");
        for (const std::string& one : prelude()) session.query(one);
        for (const std::string& one : statements) {
            try {
                session.query(one);
                accepted.push_back(one);
            } catch (const pushdown::embedded::error& why) {
                refused.push_back(one + ": " + why.what());
            }
        }
    }

    pushdown::catalog schema() const {
        return pushdown::catalog::from_text(
            fmt::format("{};\n{};\n", fmt::join(prelude(), ";\n"), fmt::join(accepted, ";\n")));
    }

    /// The first in which we differ from the engine, or nothing.
    std::string difference() {
        try {
            const pushdown::catalog ours = schema();
            lines tables;
            for (const auto& info : ours.relations()) tables.push_back(info.name());
            std::ranges::sort(tables);
            expect("tables", tables,
                   ask("SELECT database || '.' || name FROM system.tables WHERE database IN ('g', 'h') AND name NOT "
                       "LIKE '.%' ORDER BY 1"));
            for (const auto& info : ours.relations()) compare(ours, info);
        } catch (const pushdown::error& why) {
            expect("the script", {why.cause()}, {});
        }
        return difference_;
    }

    /// The columns' names, their types, and the rows in sorted order.
    lines answer_to(const std::string& query) {
        lines all = ask(query, "TSVWithNamesAndTypes");
        std::sort(all.begin() + 2, all.end());
        return all;
    }

    void use(const std::string& database) { reader_.query("USE " + database); }

    lines accepted;
    lines refused;
    int known_types = 0;
    int inlined_views = 0;

private:
    static lines prelude() { return {"USE g", "CREATE TABLE notes (note String) ENGINE = Null"}; }

    lines ask(const std::string& query, std::string_view format = "TSV") {
        lines all;
        for (const auto& row : reader_.query(query, format).rows())
            all.push_back(fmt::format("{}", fmt::join(row, " ")));
        return all;
    }

    void expect(const std::string& what, const lines& ours, const lines& wanted) {
        if (ours != wanted && difference_.empty())
            difference_ = fmt::format("{}: we have {}, and the engine {}", what, ours, wanted);
    }

    /// A view whose source has gone keeps its columns on the engine, and cannot be read there either.
    void compare(const pushdown::catalog& ours, const pushdown::relation_info& info) {
        if (!difference_.empty()) return;
        const std::string name = info.name();
        if (!info.problem()) compare_columns(info);
        if (info.kind() == "table") compare_keys(info);
        if (info.kind() != "view") return;
        const std::string query = "SELECT * FROM " + name;
        lines wanted;
        try {
            wanted = answer_to(query);
        } catch (const pushdown::embedded::error&) {
            return;
        }
        const std::string sent = to_sql(push_down(ours.parse(query)));
        inlined_views += sent.ends_with(name) ? 0 : 1;
        try {
            expect(sent, answer_to(sent), wanted);
        } catch (const pushdown::embedded::error& why) {
            expect(sent, {why.what()}, wanted);
        }
    }

    void compare_columns(const pushdown::relation_info& info) {
        const lines wanted =
            ask(fmt::format("SELECT name, type FROM system.columns WHERE database IN ('g', 'h') AND database || '.' || "
                            "table = '{}' ORDER BY position",
                            info.name()));
        lines columns;
        for (const auto& [name, type] : info.columns()) {
            const bool may_be_any =
                !type && columns.size() < wanted.size() && wanted[columns.size()].starts_with(name + ' ');
            columns.push_back(may_be_any ? wanted[columns.size()] : name + ' ' + type.value_or("?"));
            known_types += type ? 1 : 0;
        }
        expect("columns of " + info.name(), columns, wanted);
    }

    /// Keys are compared by their lengths, as the engine spells functions and brackets in its own way.
    void compare_keys(const pushdown::relation_info& info) {
        const auto of_table = [&](std::string_view what, std::string_view from, std::string_view table) {
            return ask(
                fmt::format("SELECT {} FROM system.{} WHERE database IN ('g', 'h') AND database || '.' || {} = '{}'",
                            what, from, table, info.name()));
        };
        expect("engine and keys of " + info.name(),
               {fmt::format("{} {} {} {}", info.engine(), info.primary_key().size(), info.sorting_key().size(),
                            info.partition_key().size())},
               of_table("engine, countSubstrings(primary_key, ',') + 1, countSubstrings(sorting_key, ',') + 1, "
                        "notEmpty(partition_key)",
                        "tables", "name"));
        expect("indexes of " + info.name(), info.skip_indexes(), of_table("name", "data_skipping_indices", "table"));
    }

    std::shared_ptr<pushdown::embedded::engine> database_ = shared_engine();
    pushdown::embedded::engine reader_ = database_->connect();
    std::string difference_;
};

}  // namespace sql_tests
