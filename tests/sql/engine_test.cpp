// What is parsed and printed back must mean to the engine what it meant before.

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "pushdown/embedded/engine.hpp"
#include "pushdown/embedded/script.hpp"
#include "sql/random_query.hpp"
#include "sql/shop_engine.hpp"

namespace sql_tests {
namespace {

using pushdown::embedded::engine;
using pushdown::embedded::row;
using pushdown::embedded::statements;

std::vector<row> rows_of(engine& server, const std::string& sql, std::string_view format = "TSV") {
    std::vector<row> all;
    for (const row& one : server.query(sql, format).rows()) all.push_back(one);
    return all;
}

/// The columns' names, their types, and the rows in sorted order.
std::vector<row> answer_to(const std::string& sql) {
    std::vector<row> lines = rows_of(shop_engine(), sql, "TSVWithNamesAndTypes");
    std::sort(lines.begin() + 2, lines.end());
    return lines;
}

/// The forms of a query that we would send, where they differ from it and from each other.
names forms_of(const std::string& sql) {
    const pushdown::query written = shop().parse(sql);
    names forms{to_sql(push_down(written)), to_sql(rewrite(written)), is_printable(written) ? printed(written) : sql};
    std::ranges::sort(forms);
    forms.erase(std::ranges::unique(forms).begin(), forms.end());
    std::erase(forms, sql);
    return forms;
}

void check_same_meaning(const std::string& sql, const std::vector<row>& wanted) {
    for (const std::string& form : forms_of(sql)) {
        INFO(form);
        CHECK(answer_to(form) == wanted);
        CHECK_NOTHROW(shop().parse(form));
    }
}

/// Holds the columns and keys of a catalog against the engine's system tables. Returns how many types were known.
int check_against_system_tables(engine& server, const pushdown::catalog& schema, const std::string& databases) {
    const std::string where = " WHERE database IN (" + databases + ")";
    std::map<std::string, std::vector<row>> columns;
    for (const row& one : rows_of(
             server, "SELECT name, type, database || '.' || table FROM system.columns" + where + " ORDER BY position"))
        columns[one[2]].push_back(one);
    const auto tables = rows_of(server,
                                "SELECT database || '.' || name, engine, primary_key, sorting_key, partition_key"
                                " FROM system.tables" +
                                    where + " AND name NOT LIKE '.inner%'");
    CHECK(schema.relations().size() == tables.size());
    const auto key = [](const names& parts, const std::string& wanted) {
        const std::string ours = fmt::format("{}", fmt::join(parts, ", "));
        CHECK((ours == wanted ? ours : '(' + ours + ')') == wanted);
    };
    int known = 0;
    for (const row& table : tables) {
        INFO(table[0]);
        const pushdown::relation_info info = schema.at(table[0]);
        REQUIRE_FALSE(info.problem());
        if (info.kind() == "table") {
            CHECK(info.engine() == table[1]);
            key(info.primary_key(), table[2]);
            key(info.sorting_key(), table[3]);
            key(info.partition_key(), table[4]);
        }
        const std::vector<row>& wanted = columns[table[0]];
        // A view with parameters has no columns before it is given values.
        if (wanted.empty() || table[0] == "default.respelled") continue;
        const auto ours = info.columns();
        REQUIRE(ours.size() == wanted.size());
        for (std::size_t i = 0; i < ours.size(); ++i) {
            CHECK(ours[i].name == wanted[i][0]);
            CHECK(ours[i].type.value_or(wanted[i][1]) == wanted[i][1]);
            known += ours[i].type ? 1 : 0;
        }
    }
    return known;
}

TEST_CASE("a query that is printed back, pushed down or rewritten gives the same names, types and rows") {
    int all = 0;
    int printable = 0;
    for (const char* file : {"expressions", "clauses", "names"}) {
        for (const auto& one : statements(corpus(file))) {
            INFO(one.sql);
            check_same_meaning(one.sql, answer_to(one.sql));
            printable += is_printable(shop().parse(one.sql)) ? 1 : 0;
            ++all;
        }
    }
    CHECK(all > 250);
    CHECK(printable * 100 > all * 85);  // or leaving every query alone would pass
}

TEST_CASE("so does a random query") {
    int answered = 0;
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        const std::string sql = random_query{seed}.select();
        INFO(sql);
        std::vector<row> wanted;
        try {
            wanted = answer_to(sql);
        } catch (const pushdown::embedded::error&) {
            continue;  // now and then the engine trips over constants
        }
        check_same_meaning(sql, wanted);
        ++answered;
    }
    CHECK(answered > 140);
}

TEST_CASE("the shop has the columns and keys that the engine gives it") {
    CHECK(check_against_system_tables(shop_engine(), shop(), "'shop', 'default'") > 180);
}

TEST_CASE("migrations leave what they leave on the engine") {
    engine server = shop_engine().connect();
    server.query("SET print_pretty_type_names = 0");
    for (const auto& one : statements(corpus("migrations"))) server.query(one.sql);
    const auto schema = pushdown::catalog::from_text(corpus("migrations"));
    const std::string databases = "'m', 'early', 'late', 'doomed'";
    CHECK(check_against_system_tables(server, schema, databases) > 120);
    CHECK(schema.at("m.events").skip_indexes().size() == 2);

    // The same from the output of SHOW CREATE, which has no semicolons, in the order that puts views before sources.
    std::string shown;
    for (const std::string& name : relation_names(schema))
        shown.insert(0, server.query("SHOW CREATE TABLE " + name, "TSVRaw").text());
    CHECK(check_against_system_tables(server, pushdown::catalog::from_text(shown), databases) > 120);

    // And the engine makes the same again of the statements that we print.
    for (const auto& info : schema.relations()) {
        if (info.kind() != "table" && info.kind() != "view") continue;
        INFO(to_ddl(info));
        server.query("DROP TABLE " + info.name() + " SYNC");
        CHECK_NOTHROW(server.query(to_ddl(info)));
    }
    check_against_system_tables(server, schema, databases);
}

}  // namespace
}  // namespace sql_tests
