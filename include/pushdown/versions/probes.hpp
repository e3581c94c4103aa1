#pragma once

#include <cstdint>
#include <string_view>

/// The query that decides each behaviour on a real engine. `tests/versions/measure` writes the answers to
/// `behaviours.hpp`, where the model reads them.
namespace pushdown::detail {

/// The tables of the probes, for an empty database. The cluster `local` is the server itself.
inline constexpr std::string_view probe_schema[] = {
    // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): a long statement goes on in the next line
    "CREATE TABLE t (k UInt32, d Date, s String, v UInt32, n Nullable(UInt32), a Array(UInt32), "
    "tags Array(LowCardinality(String)), m Map(String, String), pad String, INDEX by_v v TYPE bloom_filter, "
    "INDEX by_a a TYPE bloom_filter, INDEX by_m mapKeys(m) TYPE bloom_filter) "
    "ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY k",
    "CREATE TABLE u (k UInt32, w UInt32, pad String, INDEX by_w w TYPE set(9)) ENGINE = MergeTree ORDER BY k",
    "CREATE TABLE r (k UInt32, d Date, v UInt32, pad String, INDEX by_v v TYPE minmax) ENGINE = ReplacingMergeTree "
    "PARTITION BY toYYYYMM(d) ORDER BY k",
    "CREATE TABLE hashed (k UInt32, pad String) ENGINE = MergeTree ORDER BY intHash32(k)",
    "CREATE TABLE wide (k UInt64, pad String) ENGINE = MergeTree ORDER BY k",
    "CREATE TABLE named (s String, pad String) ENGINE = MergeTree PARTITION BY s ORDER BY s",
    "CREATE TABLE coded (s LowCardinality(String), pad String) ENGINE = MergeTree ORDER BY s",
    "CREATE TABLE optional (k Nullable(UInt32), pad String) ENGINE = MergeTree ORDER BY k "
    "SETTINGS allow_nullable_key = 1",
    "CREATE TABLE floating (f Float64, pad String) ENGINE = ReplacingMergeTree PARTITION BY f ORDER BY f "
    "SETTINGS allow_floating_point_partition_key = 1",
    "CREATE TABLE floating_last (k UInt32, f Float64) ENGINE = ReplacingMergeTree PARTITION BY toString(f) "
    "PRIMARY KEY k ORDER BY (k, f)",
    "CREATE TABLE zoned (at DateTime('UTC'), local DateTime('Asia/Tokyo') ALIAS at) ENGINE = MergeTree ORDER BY at",
    "CREATE TABLE spread AS r ENGINE = Distributed(local, currentDatabase(), r)",
    "CREATE TABLE spread_named AS named ENGINE = Distributed(local, currentDatabase(), named)",
    "CREATE VIEW spread_v AS SELECT * FROM spread",
    "CREATE VIEW counted_v AS SELECT (SELECT count() FROM u) AS total",
    "CREATE VIEW t_v AS SELECT * FROM t",
    "CREATE VIEW named_v AS SELECT * FROM named",
    "CREATE VIEW joined_v AS SELECT t.v AS v, u.k AS k, u.pad AS pad FROM t LEFT JOIN u ON t.v = u.w",
    "CREATE TABLE worded (s String, w String, a Array(String), INDEX by_s s TYPE text(tokenizer = splitByNonAlpha), "
    "INDEX by_w w TYPE text(tokenizer = ngrams(3)), INDEX by_a a TYPE text(tokenizer = splitByNonAlpha)) "
    "ENGINE = MergeTree ORDER BY tuple() SETTINGS allow_experimental_full_text_index = 1",
    "CREATE TABLE mapped (m Map(String, String), INDEX by_m mapValues(m) TYPE tokenbf_v1(256, 2, 0)) "
    "ENGINE = MergeTree ORDER BY tuple()",
    "CREATE DICTIONARY parity (k UInt64, odd UInt8) PRIMARY KEY k "
    "SOURCE(CLICKHOUSE(QUERY 'SELECT number AS k, number % 2 AS odd FROM numbers(4)')) LAYOUT(FLAT()) LIFETIME(0)",
    "INSERT INTO worded VALUES ('abc', 'abc', ['abc'])",
    "INSERT INTO mapped VALUES ({'a': 'b'})",
    "INSERT INTO t SELECT number, toDate('2026-01-30') + number, toString(number), number, nullIf(number, 0), "
    "[number], ['a'], map('a', 'b'), 'x' FROM numbers(9)",
    "INSERT INTO u SELECT number, number, 'x' FROM numbers(9)",
    "INSERT INTO r SELECT number % 9, toDate('2026-01-30') + number, number, 'x' FROM numbers(10)",
    "INSERT INTO hashed SELECT number, 'x' FROM numbers(9)",
    "INSERT INTO zoned SELECT toDateTime('2026-01-01 00:00:00', 'UTC')",
    "INSERT INTO wide SELECT number, 'x' FROM numbers(9)",
    "INSERT INTO named SELECT toString(number), 'x' FROM numbers(9)",
    "INSERT INTO coded SELECT * FROM named",
    "INSERT INTO optional SELECT nullIf(number, 0), 'x' FROM numbers(9)",
    "INSERT INTO floating VALUES (1, 'x'), (2, 'x')",
    "INSERT INTO floating_last VALUES (1, 1), (2, 2)",
};

/// What shows a behaviour: an index or PREWHERE in the plan's read of one table, or a result of 1.
enum class evidence : std::uint8_t { minmax, partition, primary_key, skip_index, prewhere, result };

struct probe {
    std::string_view name;
    std::string_view clause;  ///< Completes "it is not known whether".
    std::string_view select;
    evidence looks_for = evidence::result;
    std::string_view table{};
    bool shows = true;  ///< False if the behaviour is that the evidence is missing.
};

// clang-format off
inline constexpr probe probes[] = {
    // The analyzer, which sees one clause at a time.
    {"comparisons_chain", "a constant travels along a chain of comparisons",
     "SELECT * FROM t WHERE k = v AND v = 3", evidence::primary_key, "t"},
    {"redundant_comparisons_fold", "a comparison that its type or another one decides is dropped",
     "SELECT * FROM t WHERE k >= 0 AND v = 3", evidence::primary_key, "t", false},
    {"common_factors_leave_or", "what the branches of an OR share is pulled out",
     "SELECT * FROM r FINAL WHERE (k = 3 AND v > 1) OR (k = 3 AND pad = 'x') "
     "SETTINGS optimize_move_to_prewhere_if_final = 1", evidence::prewhere, "r"},
    {"factored_filter_is_cast_back", "a Nullable OR is hidden by a cast once its factors are pulled out",
     "SELECT * FROM t WHERE (k = 3 AND n > 1) OR k = 3", evidence::primary_key, "t", false},
    {"day_number_has_preimage", "a comparison of toYYYYMMDD becomes a range of days",
     "SELECT * FROM t WHERE toYYYYMMDD(d) > 20260201", evidence::partition, "t"},
    {"subcolumn_hides_index_in_view", "a view is asked for a subcolumn, which no index sees",
     "SELECT pad FROM t_v WHERE mapContains(m, 'a')", evidence::skip_index, "t", false},
    {"subcolumn_hides_index_on_shard", "a shard is asked for a subcolumn, which no index sees",
     "SELECT pad FROM spread_named WHERE empty(s)", evidence::primary_key, "named", false},
    {"blank_comparison_becomes_empty", "a comparison with the empty string becomes empty() or notEmpty()",
     "SELECT countIf(value = '1') FROM system.settings WHERE name = 'optimize_empty_string_comparisons'"},
    {"filter_sees_replaced_column", "WHERE sees a column as * REPLACE has changed it",
     "SELECT count() = 0 FROM (SELECT * REPLACE (k + 100 AS k) FROM u WHERE k = 3)"},
    {"last_settings_cover_inner_union", "the SETTINGS that end a UNION in a subquery hold for all its branches",
     "SELECT * FROM (SELECT k, pad FROM u WHERE k = 1 UNION ALL SELECT k, pad FROM r WHERE k = 2 "
     "SETTINGS optimize_move_to_prewhere = 0)", evidence::prewhere, "u", false},
    {"map_element_is_subcolumn", "an element of a map is read as a subcolumn",
     "SELECT m FROM t WHERE m['a'] = 'b'", evidence::prewhere, "t"},

    // Filters on their way through a SELECT.
    {"filters_merge", "neighbouring filters are merged",
     "SELECT * FROM (SELECT k FROM t GROUP BY k HAVING sum(v) > 0) WHERE k = 3", evidence::primary_key, "t"},
    {"filter_passes_window", "a filter passes a window",
     "SELECT * FROM (SELECT k, sum(v) OVER (PARTITION BY k) FROM t) WHERE k = 3", evidence::primary_key, "t"},
    {"filter_passes_limit_by", "a filter passes LIMIT BY",
     "SELECT * FROM (SELECT * FROM t LIMIT 1 BY k) WHERE k = 3", evidence::primary_key, "t"},
    {"low_cardinality_filter_splits", "a filter with a LowCardinality part is split at ARRAY JOIN",
     "SELECT k, v FROM t ARRAY JOIN tags WHERE true AND tags = 'a' AND k = 3", evidence::primary_key, "t"},
    {"or_implies_below_array_join", "the indexes get what an OR implies below ARRAY JOIN",
     "SELECT * FROM t ARRAY JOIN a WHERE (a = 1 AND k = 3) OR (a = 2 AND k = 4)", evidence::primary_key, "t"},

    // Joins.
    {"full_join_narrows", "a filter turns a FULL JOIN into a LEFT or RIGHT one",
     "SELECT * FROM t FULL JOIN u ON t.v = u.w WHERE u.k = 3", evidence::primary_key, "u"},
    {"join_narrows_in_view", "a filter over a view turns the outer join in it into an inner one",
     "SELECT * FROM joined_v WHERE k = 3", evidence::primary_key, "u"},
    {"join_narrows_under_nulls", "a filter turns an outer join into an inner one under join_use_nulls",
     "SELECT * FROM t LEFT JOIN u ON t.v = u.w WHERE u.k = 3 SETTINGS join_use_nulls = 1", evidence::prewhere, "u"},
    {"random_value_keeps_join_outer", "a random value in the filter keeps an outer join as it is",
     "SELECT * FROM t LEFT JOIN u ON t.v = u.w WHERE u.k = 3 AND rand() > 1", evidence::primary_key, "u", false},
    {"on_condition_is_pushed", "a condition in ON filters its side",
     "SELECT * FROM t LEFT JOIN u ON t.v = u.w AND u.k = 3", evidence::primary_key, "u"},
    {"on_condition_enters_subquery", "a condition in ON reaches the indexes below a subquery",
     "SELECT * FROM t LEFT JOIN (SELECT * FROM u) AS s ON t.v = s.w AND s.k = 3", evidence::primary_key, "u"},
    {"outer_on_condition_moves_to_prewhere", "a condition in the ON of an outer join moves to PREWHERE",
     "SELECT * FROM t LEFT JOIN u ON t.v = u.w AND u.k = 3", evidence::prewhere, "u"},
    {"filter_crosses_under_nulls", "a filter crosses to the padded side under join_use_nulls",
     "SELECT * FROM t LEFT JOIN u ON t.k = u.k WHERE t.k = 3 SETTINGS join_use_nulls = 1", evidence::primary_key, "u"},
    {"filter_crosses_to_narrower_key", "a filter crosses a join to a key of a narrower type",
     "SELECT * FROM t JOIN wide ON t.k = wide.k WHERE wide.k = 3", evidence::primary_key, "t"},
    {"filter_passes_widened_using", "a filter passes a USING column of two types",
     "SELECT * FROM t JOIN wide USING (k) WHERE k = 3", evidence::primary_key, "t"},
    {"join_keys_are_transitive", "a filter follows equal keys through several joins",
     "SELECT * FROM t JOIN u ON t.k = u.k JOIN r ON r.k = u.k WHERE t.k = 3", evidence::primary_key, "r"},
    {"inner_filter_crosses_join", "a filter inside one side of a join is copied to the other",
     "SELECT * FROM t JOIN (SELECT * FROM u WHERE k = 3) AS u ON t.k = u.k", evidence::primary_key, "t"},
    {"or_implies_side_filters", "each side of a join gets what an OR implies for it",
     "SELECT * FROM t JOIN u ON t.v = u.w WHERE (t.k = 3 AND u.k = 1) OR (t.k = 4 AND u.k = 2)",
     evidence::primary_key, "u"},
    {"implied_filter_moves_to_prewhere", "what an OR implies for a side of a join moves to PREWHERE",
     "SELECT * FROM t JOIN u ON t.v = u.w WHERE (t.k = 3 AND u.k = 1) OR (t.k = 4 AND u.k = 2)",
     evidence::prewhere, "u"},
    {"implied_filter_moves_in_narrowed_join", "what an OR implies moves to PREWHERE in a join that it has made inner",
     "SELECT t.pad, u.pad FROM t LEFT JOIN u ON t.k = u.k AND t.k < 5 WHERE (w = 1 AND v = 2) OR (w = 2 AND v = 3)",
     evidence::prewhere, "t"},
    {"implied_filter_is_late", "what an OR implies for a side goes on down only after the indexes are consulted",
     "SELECT * FROM (SELECT DISTINCT k, v FROM t) AS t JOIN u ON t.v = u.w "
     "WHERE (t.k = 3 AND u.k = 1) OR (t.k = 4 AND u.k = 2)", evidence::primary_key, "t", false},

    // Keys.
    {"equality_reaches_any_key_function", "an equality reaches a key that is any function of its column",
     "SELECT * FROM hashed WHERE k = 3", evidence::primary_key, "hashed"},
    {"range_reaches_partition_by_any_function", "a range on any function of a partition key reaches it",
     "SELECT * FROM t WHERE toYYYYMM(d) % 2 > 0", evidence::partition, "t"},
    {"key_function_is_seen_through_view", "a filter over a view reaches a key that is a function of its column",
     "SELECT sum(v) FROM t_v WHERE d < '2026-02-01'", evidence::partition, "t"},
    {"bloom_filter_is_seen_through_view", "a filter over a view reaches a Bloom filter",
     "SELECT pad FROM t_v WHERE v = 3", evidence::skip_index, "t"},
    {"if_null_reaches_key", "ifNull and assumeNotNull of a key reach it",
     "SELECT * FROM optional WHERE assumeNotNull(k) = 3", evidence::primary_key, "optional"},
    {"to_nullable_reaches_key", "toNullable of a key reaches it",
     "SELECT * FROM t WHERE toNullable(k) = 3", evidence::primary_key, "t"},
    {"not_distinct_reaches_key", "IS NOT DISTINCT FROM reaches a key",
     "SELECT * FROM t WHERE k <=> 3", evidence::primary_key, "t"},
    {"coalesce_is_split", "a comparison of coalesce is split into those of its arguments",
     "SELECT * FROM t WHERE coalesce(k, n, 0) = 3", evidence::primary_key, "t"},
    {"float_constant_is_narrowed", "a float is converted to the type of a key of whole numbers",
     "SELECT * FROM wide WHERE k <= 3.5", evidence::primary_key, "wide"},
    {"map_pattern_reaches_index", "mapContainsValueLike reaches a token filter",
     "SELECT * FROM mapped WHERE mapContainsValueLike(m, 'b')", evidence::skip_index, "mapped"},
    {"token_reaches_any_text_index", "hasToken reaches a text index whatever its tokenizer",
     "SELECT * FROM worded WHERE hasToken(w, 'abc')", evidence::skip_index, "worded"},
    {"array_tests_reach_text_index", "hasAny and hasAll reach a text index",
     "SELECT * FROM worded WHERE hasAny(a, ['abc'])", evidence::skip_index, "worded"},
    {"text_hint_moves_to_prewhere", "the hint of a text index counts as a column for PREWHERE",
     "SELECT count() FROM worded WHERE s = 'abc'", evidence::prewhere, "worded"},
    {"has_reaches_key", "has() of a constant array reaches a key",
     "SELECT * FROM t WHERE has([1, 2], k)", evidence::primary_key, "t"},
    {"empty_reaches_key", "empty() reaches a key",
     "SELECT pad FROM named WHERE empty(s)", evidence::primary_key, "named"},
    {"utf8_prefix_reaches_key", "startsWithUTF8 reaches a key",
     "SELECT * FROM named WHERE startsWithUTF8(s, '7')", evidence::primary_key, "named"},
    {"subcolumn_reaches_partition", "a subcolumn of a partition's column prunes partitions",
     "SELECT pad FROM named_v WHERE notEmpty(s)", evidence::partition, "named"},
    {"string_cast_reaches_key", "a cast between kinds of string reaches a key",
     "SELECT * FROM coded WHERE CAST(s, 'Nullable(String)') = '3'", evidence::primary_key, "coded"},
    {"negated_hint_reaches_key", "NOT indexHint() reaches a key",
     "SELECT * FROM t WHERE NOT indexHint(k = 1)", evidence::primary_key, "t"},
    {"null_test_is_seen", "IS NULL reaches a key and PREWHERE",
     "SELECT pad FROM optional WHERE k IS NULL", evidence::primary_key, "optional"},
    {"prewhere_subquery_reaches_key", "IN (SELECT ...) in a written PREWHERE reaches a key",
     "SELECT * FROM t PREWHERE k IN (SELECT 1)", evidence::primary_key, "t"},

    // Skip indexes.
    {"minmax_is_a_skip_index", "use_skip_indexes = 0 turns Min-Max off",
     "SELECT * FROM t WHERE d = '2026-02-01' SETTINGS use_skip_indexes = 0", evidence::minmax, "t", false},
    {"inequality_reaches_bloom_filter", "an inequality is shown to a Bloom filter",
     "SELECT * FROM t WHERE v != 3", evidence::skip_index, "t"},
    {"array_exists_becomes_has", "arrayExists of an equality reaches a Bloom filter",
     "SELECT * FROM t WHERE arrayExists(x -> x = 5, a)", evidence::skip_index, "t"},
    {"or_reaches_skip_index", "one branch of an OR reaches a skip index",
     "SELECT * FROM t WHERE v = 3 OR s = 'a'", evidence::skip_index, "t"},
    {"or_reaches_set_index", "one branch of an OR reaches a set index",
     "SELECT * FROM u WHERE w = 3 OR pad = 'a'", evidence::skip_index, "u"},

    // ORDER BY with a small LIMIT.
    {"top_k_takes_prewhere", "the filter for ORDER BY with a small LIMIT takes PREWHERE",
     "SELECT * FROM t WHERE k = 3 ORDER BY v LIMIT 1", evidence::prewhere, "t", false},
    {"top_k_enters_view", "the filter for ORDER BY with a small LIMIT enters a view",
     "SELECT * FROM t_v WHERE k = 3 ORDER BY v LIMIT 1", evidence::prewhere, "t", false},

    // FINAL.
    {"prewhere_under_final", "a condition on the sorting key moves to PREWHERE under FINAL",
     "SELECT * FROM r FINAL WHERE k = 3", evidence::prewhere, "r"},
    {"skip_indexes_under_final", "skip indexes work under FINAL",
     "SELECT * FROM r FINAL WHERE v = 3", evidence::skip_index, "r"},
    {"skip_indexes_are_exact_under_final", "a skip index under FINAL keeps the newer versions of a row",
     "SELECT count() = 0 FROM r FINAL WHERE v = 0 SETTINGS use_skip_indexes_if_final = 1"},
    {"partitions_wait_for_final", "partitions are pruned only after FINAL",
     "SELECT * FROM r FINAL WHERE d = '2026-02-01'", evidence::minmax, "r", false},
    {"float_keys_wait_for_final", "a condition on a floating-point key is applied only after FINAL",
     "SELECT * FROM floating FINAL WHERE toString(f) = '1'", evidence::partition, "floating", false},
    {"floats_beyond_primary_key_wait",
     "a floating-point column of the sorting key, beyond the primary key, prunes only after FINAL",
     "SELECT * FROM floating_last FINAL WHERE toString(f) = '1'", evidence::partition, "floating_last", false},
    {"prewhere_can_wait_for_final", "apply_prewhere_after_final keeps a written PREWHERE from the indexes",
     "SELECT * FROM r FINAL PREWHERE v = 3 SETTINGS apply_prewhere_after_final = 1", evidence::skip_index, "r", false},
    {"final_spreads_to_joined_tables", "FINAL on the first table of a join applies to the others too",
     "SELECT count() = 1 FROM r AS a FINAL JOIN r AS b ON a.k = b.k WHERE a.k = 0"},
    {"final_on_view_reaches_distributed", "FINAL on a view reaches the Distributed table below it",
     "SELECT count() = 9 FROM spread_v FINAL"},

    // What the indexes are shown beside the filter, or in its place.
    {"truth_in_list_reaches_key", "a test in `(test) IN (1)` reaches the indexes",
     "SELECT * FROM t WHERE (k = 3) IN (1)", evidence::primary_key, "t"},
    {"void_filter_moves_to_prewhere", "a filter that no row passes still moves to PREWHERE",
     "SELECT * FROM t WHERE k = 3 AND v = NULL", evidence::prewhere, "t"},
    {"element_test_reaches_skip_index", "a test of an ARRAY JOIN element reaches an index on the array",
     "SELECT k FROM t ARRAY JOIN a AS e WHERE e = 3", evidence::skip_index, "t"},
    {"lookup_is_inverted", "a test of dictGet becomes a set of keys",
     "SELECT * FROM wide WHERE dictGet('parity', 'odd', k) = 1", evidence::primary_key, "wide"},
    {"inverted_lookup_minds_default", "a test of dictGet that the default passes is left alone",
     "SELECT * FROM wide WHERE dictGet('parity', 'odd', k) = 0", evidence::primary_key, "wide", false},
    {"lookup_in_list_is_inverted", "dictGet before IN becomes a set of keys",
     "SELECT * FROM wide WHERE dictGet('parity', 'odd', k) IN (1, 2)", evidence::primary_key, "wide"},

    // What rewrites rely on.
    {"alias_column_has_declared_zone", "an ALIAS column is in the time zone that it declares",
     "SELECT toHour(local) = 9 FROM zoned"},
    {"view_keeps_subquery_nullable", "a scalar subquery in a view stays Nullable",
     "SELECT toTypeName(total) = 'Nullable(UInt64)' FROM counted_v"},
    {"not_binds_loosely", "NOT before a bracket binds less tightly than the operator after it",
     "SELECT (NOT (1) - 1) = 1"},
    {"pages_read_columns_late", "under FINAL or a join, ORDER BY with LIMIT reads other columns only for the rows it keeps",
     "SELECT (SELECT countIf(explain LIKE '%LazilyRead%') FROM (EXPLAIN SELECT pad FROM r FINAL ORDER BY v LIMIT 1)) > 0"},
    {"reads_share_snapshot", "all reads of a query see the same parts",
     "SELECT countIf(value = '1') FROM system.settings WHERE name = 'enable_shared_storage_snapshot_in_query'"},
    {"partition_pruning_has_setting", "there is a setting to prune partitions before FINAL",
     "SELECT count() FROM system.settings WHERE name = 'defer_partition_pruning_after_final'"},
};
// clang-format on

}  // namespace pushdown::detail
