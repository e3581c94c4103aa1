#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace sql_tests {

/// Statements over a few names, so that they meet often. It keeps no state: the engine turns away those that do not
/// fit.
class random_ddl {
public:
    /// Each seed does without about half of the grammar, so that what is left meets in longer chains.
    explicit random_ddl(std::uint32_t seed) : random_{seed}, rules_{grammar()} {
        for (rule& one : rules_) {
            const std::string_view kept = one.choices[random_() % one.choices.size()];
            if (one.name != "statement") std::erase_if(one.choices, [this](auto) { return random_() % 2 == 0; });
            one.choices.push_back(kept);
        }
    }

    /// Some tables and views first, and then anything.
    std::vector<std::string> script(int length) {
        std::vector<std::string> all;
        for (const char* start :
             {"CREATE FUNCTION <f> AS x -> <body>", "CREATE TABLE t1 <definition>", "CREATE TABLE t2 <definition>",
              "CREATE VIEW v1 AS <query>", "CREATE VIEW v2 AS <query>"})
            all.push_back(expanded(start));
        while (std::ssize(all) < length) all.push_back(expanded("<statement>"));
        return all;
    }

private:
    struct rule {
        std::string_view name;
        std::vector<std::string_view> choices;
    };

    static const std::vector<rule>& grammar() {
        static const std::vector<rule> rules{
            {"statement",
             {"<table statement>", "<table statement>", "<view statement>", "<view statement>", "<alter>", "<alter>",
              "<alter>", "<naming>", "<function>", "<set>", "<other>"}},
            {"t", {"t1", "t1", "t1", "t2", "t2", "t3", "t4", "h.t1"}},
            {"v", {"v1", "v1", "v2", "v3", "h.v1"}},
            {"source", {"<t>", "<t>", "<t>", "<v>", "m1"}},
            {"any", {"<t>", "<v>", "m1"}},
            {"f", {"ddl_f", "ddl_f", "ddl_g"}},
            {"c", {"a", "a", "b", "b", "c", "e", "n", "`b.x`", "`n.p`", "first"}},
            {"new", {"c", "e", "n", "`b.x`", "first", "a", "b"}},
            {"type",
             {"UInt8", "UInt32", "Int64", "Float64", "String", "Nullable(UInt16)", "BIGINT", "UInt16 NULL",
              "LowCardinality(String)", "Decimal(9, 2)", "Array(UInt8)", "Nested(p UInt8, q String)"}},
            {"number", {"UInt8", "UInt32", "Int64", "Float32"}},
            {"default",
             {"", "", "", " DEFAULT 1", " MATERIALIZED id + 1", " ALIAS id * 2", " DEFAULT <f>(id)",
              " COMMENT 'it''s'"}},
            {"extra",
             {"", "", ", <new> <type>", ", <new> <number><default>", ", e DEFAULT a + 1", ", INDEX i a TYPE minmax",
              ", first Date NOT NULL, c UInt8 TTL first + INTERVAL 99 YEAR",
              ", Date Date, INDEX Date Date TYPE minmax"}},
            {"definition", {"(id UInt32 NOT NULL, a <number>, b <number><default><extra><extra>) <storage>"}},
            {"storage",
             {"ENGINE = MergeTree ORDER BY id<settings>",
              "ENGINE = ReplacingMergeTree PARTITION BY id % 2 ORDER BY id<settings>", "ORDER BY id<settings>",
              "ENGINE = MergeTree ORDER BY (id, <f>(id))", "ENGINE = Memory"}},
            {"settings",
             {"", "", "", " SETTINGS flatten_nested = 0",
              " SETTINGS index_granularity = 64, data_type_default_nullable = 1",
              " SETTINGS default_table_engine = 'SummingMergeTree'", " FORMAT Null"}},
            {"create", {"CREATE", "CREATE OR REPLACE"}},
            {"table statement",
             {"<create> TABLE <t> <definition>", "<create> TABLE <t> <definition>",
              "CREATE TABLE IF NOT EXISTS <t> <definition>", "<create> TABLE <t> AS <t>",
              "CREATE TABLE <t> AS <t> ENGINE = Memory", "<create> TABLE <t> ENGINE = Memory AS <query>",
              "CREATE TABLE <t> ENGINE = Alias(t1)", "CREATE TABLE <t> AS <table function>",
              "CREATE TABLE <t> ENGINE = Distributed(local, g, t1)", "CREATE TABLE <t> ENGINE = Merge(g, '^t2$')",
              "CREATE TEMPORARY TABLE scratch (id UInt8)", "CREATE TEMPORARY TABLE t4 (id UInt8)",
              "DROP TEMPORARY TABLE IF EXISTS t2",
              "CREATE OR REPLACE DICTIONARY <dictionary> (id UInt64, w <number>) <layout>"}},
            {"layout", {"PRIMARY KEY id SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0)"}},
            {"dictionary", {"d1", "d1", "h.d1"}},
            {"table function", {"numbers(3)", "zeros(2)", "values('id UInt8, a Int8', (1, 2))"}},
            {"item",
             {"a", "b", "<c> AS k", "a + b AS k", "<f>(a) AS k", "arrayReduce('max', [a]) AS k",
              "CAST(b AS Int64) AS k", "dictGet('d1', 'w', toUInt64(id)) AS k", "id IN (SELECT id FROM <t>) AS k"}},
            {"query",
             {"SELECT * FROM <source>", "SELECT * FROM <source>", "SELECT id, <item> FROM <source>",
              "SELECT id, <item> FROM <source>", "SELECT *, <f>(id) AS z FROM <source>",
              "SELECT COLUMNS('^[a-e]') FROM <t>", "SELECT * EXCEPT (b) FROM <source>",
              "SELECT l.id AS id, r.a AS a FROM <source> AS l LEFT JOIN <source> AS r ON l.id = r.id + 1",
              "SELECT * FROM t1 AS l JOIN t1 ON l.id = t1.id",
              "SELECT id, a FROM <t> <set operator> SELECT id, a FROM <t>",
              "SELECT sum(a) AS a, max(id) AS id FROM <source>", "WITH t1 AS (SELECT * FROM t1) SELECT * FROM t1"}},
            {"set operator", {"UNION", "UNION", "UNION ALL", "EXCEPT", "INTERSECT"}},
            {"view statement",
             {"<create> VIEW <v> AS <query>", "<create> VIEW <v> AS <query>", "<create> VIEW <v> AS <query>",
              "<create> VIEW <v> (id, a) AS SELECT id, <item> FROM <source>",
              "CREATE MATERIALIZED VIEW m1 TO <t> AS SELECT id, a FROM <t>",
              "CREATE MATERIALIZED VIEW m1 ENGINE = MergeTree ORDER BY id AS SELECT id, <item> FROM <t>",
              "ALTER TABLE m1 MODIFY QUERY SELECT id, b FROM <t>"}},
            {"place", {"", "", " FIRST", " AFTER <c>"}},
            {"action",
             {"ADD COLUMN <new> <type><place>", "ADD COLUMN IF NOT EXISTS <new> <number><default><place>",
              "DROP COLUMN <c>", "DROP COLUMN IF EXISTS <c>", "MODIFY COLUMN <c> <number><place>",
              "MODIFY COLUMN a <number>", "MODIFY COLUMN <c> REMOVE DEFAULT", "MODIFY COLUMN <c> MATERIALIZED 2",
              "RENAME COLUMN <c> TO <new>", "ADD INDEX j b TYPE set(3) GRANULARITY 2 FIRST", "DROP INDEX IF EXISTS i",
              "COMMENT COLUMN <c> 'x'"}},
            {"alter",
             {"ALTER TABLE <t> <action>", "ALTER TABLE <t> <action>", "ALTER TABLE t1 <action>",
              "ALTER TABLE <t> (<action>), (ADD COLUMN late Date)",
              "ALTER TABLE <t> ADD COLUMN late Date, MODIFY ORDER BY (id, late)",
              "CREATE INDEX IF NOT EXISTS i ON <t> (a) TYPE minmax",
              "CREATE INDEX j ON <t> (b) SETTINGS allow_create_index_without_type = 1"}},
            {"naming",
             {"RENAME TABLE <t> TO <t>", "RENAME TABLE <v> TO <v>", "EXCHANGE TABLES <t> AND <t>",
              "DROP TABLE <any> SYNC", "DROP TABLE IF EXISTS IF EMPTY <t> SYNC", "DROP VIEW IF EXISTS <v>",
              "DETACH TABLE <t> PERMANENTLY SYNC", "ATTACH TABLE <t>", "TRUNCATE DATABASE h", "TRUNCATE TABLE <t>"}},
            {"body", {"x + 1", "x * x", "toUInt8(x)", "toInt64(x) - 1"}},
            {"function",
             {"<create> FUNCTION <f> AS x -> <body>", "CREATE OR REPLACE FUNCTION ddl_f AS x -> <body>",
              "CREATE FUNCTION IF NOT EXISTS <f> AS x -> <body>",
              "CREATE OR REPLACE FUNCTION ddl_g AS x -> ddl_f(x) + 2", "DROP FUNCTION <f>"}},
            {"flag", {"0", "1", "1", "DEFAULT"}},
            {"set",
             {"SET flatten_nested = <flag>", "SET data_type_default_nullable = <flag>", "SET join_use_nulls = <flag>",
              "SET union_default_mode = 'DISTINCT', except_default_mode = 'DISTINCT'",
              "SET default_table_engine = 'ReplacingMergeTree'", "SET aggregate_functions_null_for_empty = <flag>",
              "SET cast_keep_nullable = <flag>"}},
            {"other",
             {"USE g", "USE DATABASE h", "INSERT INTO <t> (id, a) VALUES (1, 2), (2, 3)",
              "INSERT INTO <t> (id, a) VALUES (3, 5)", "INSERT INTO g.notes FORMAT CSV it's\n",
              "DROP VIEW IF EXISTS v3 PARALLEL WITH CREATE TABLE IF NOT EXISTS t5 (id UInt8) ENGINE = Memory"}}};
        return rules;
    }

    /// Replaces each `<name>` of a rule by one of its choices.
    std::string expanded(std::string_view text) {
        const std::size_t open = text.find('<');
        if (open == std::string_view::npos) return std::string{text};
        const std::size_t close = text.find('>', open);
        const auto& choices = std::ranges::find(rules_, text.substr(open + 1, close - open - 1), &rule::name)->choices;
        const std::string chosen = expanded(choices[random_() % choices.size()]);
        return fmt::format("{}{}{}", text.substr(0, open), chosen, expanded(text.substr(close + 1)));
    }

    std::mt19937 random_;
    std::vector<rule> rules_;
};

}  // namespace sql_tests
