-- What stands between a filter and its table, beyond the plain forms.
CREATE TABLE t (k UInt32, j UInt32, d Date, v UInt32, w UInt32, n Nullable(UInt32), a Array(UInt32))
ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY (k, j);
CREATE TABLE r (k UInt32, d Date, v UInt32) ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(d) ORDER BY (k, d);
CREATE TABLE both_tables (k UInt32, d Date, v UInt32) ENGINE = Merge(default, '^[tr]$');
CREATE TABLE spread AS t ENGINE = Distributed(local, default, t);
CREATE VIEW plain AS SELECT k, v, w FROM t WHERE j > 1;
CREATE VIEW computing AS SELECT k, v, w, j + 1 AS next FROM t;
INSERT INTO t SELECT number % 50, number, toDate('2026-01-01') + number % 80, number, number, number, [number] FROM numbers(500);
INSERT INTO r SELECT number, '2026-02-01', 1 FROM numbers(9);

-- A computed key counts where the SELECT computes it, and not where the filter spells it again.
SELECT * FROM (SELECT intDiv(k, 10) AS tens, v FROM t LIMIT 1 BY tens) WHERE tens = 3;
SELECT * FROM (SELECT intDiv(k, 10) AS tens, k, v FROM t LIMIT 1 BY k) WHERE tens = 3;
SELECT * FROM (SELECT k, v FROM t LIMIT 1 BY intDiv(k, 10)) WHERE intDiv(k, 10) = 3;
SELECT * FROM (SELECT intDiv(k, 10) AS tens, sum(v) OVER (PARTITION BY tens) FROM t) WHERE tens = 3;
SELECT * FROM (SELECT k, sum(v) OVER (PARTITION BY intDiv(k, 10)) FROM t) WHERE intDiv(k, 10) = 3;
SELECT * FROM (SELECT k, d, sum(v) FROM t GROUP BY (k, d)) WHERE k = 3;

-- Over GROUPING SETS a filter passes whole or not at all.
SELECT * FROM (SELECT k, sum(v) AS s FROM t GROUP BY GROUPING SETS ((k, d), (k))) WHERE k = 1;
SELECT * FROM (SELECT k, sum(v) AS s FROM t GROUP BY GROUPING SETS ((k, d), (k))) WHERE k = 1 AND s > 1;

-- A filter that is false stays where it is, with all its parts.
SELECT * FROM (SELECT k, 1 AS one, sum(v) FROM t GROUP BY k) WHERE k = 1 AND one = 0;
SELECT * FROM (SELECT DISTINCT * FROM t WHERE k = 1) WHERE v IS NULL;
SELECT * FROM both_tables WHERE v IS NULL;

-- What is read decides PREWHERE.
SELECT count(w) FROM t WHERE v = 1;
SELECT count() FROM (SELECT k, v FROM t ORDER BY v) WHERE k = 3;
SELECT count() FROM (SELECT k, v FROM t ORDER BY v LIMIT 1 BY k) WHERE k = 3;
SELECT toTypeName(v) FROM t WHERE k = 1;
SELECT * FROM (SELECT k, arrayJoin(a) AS e FROM t WHERE e > 1) WHERE k = 3;

-- The filter for ORDER BY with a small LIMIT takes PREWHERE only where the engine finds the sort column.
SELECT * FROM t WHERE v = 1 ORDER BY n LIMIT 5;
SELECT * FROM t WHERE v = 1 ORDER BY k LIMIT 5;
SELECT * FROM t WHERE v = 1 ORDER BY k LIMIT 5 SETTINGS optimize_read_in_order = 0;
SELECT * FROM plain ORDER BY w LIMIT 5;
SELECT * FROM (SELECT k, v, w FROM t WHERE j > 1) ORDER BY w LIMIT 5;
SELECT * FROM (SELECT k, v, w FROM t WHERE j > 1) WHERE v = 1 ORDER BY w LIMIT 5;
SELECT * FROM computing WHERE v = 1 ORDER BY w LIMIT 5;
SELECT k FROM computing WHERE v = 1 ORDER BY w LIMIT 5;
SELECT * FROM computing WHERE next = 2 ORDER BY w LIMIT 5;
SELECT * FROM (SELECT * FROM t WHERE k IN (SELECT 1)) WHERE v = 1 ORDER BY w LIMIT 5;
SELECT * FROM spread WHERE k = 1 ORDER BY v LIMIT 5;
SELECT * FROM both_tables WHERE k = 1 ORDER BY v LIMIT 5;

-- Where a setting holds.
SELECT k, v FROM t WHERE k = 1 UNION ALL SELECT k, v FROM r WHERE k = 2 SETTINGS optimize_move_to_prewhere = 0;
SELECT * FROM (SELECT k, v FROM t WHERE k = 1 UNION ALL SELECT k, v FROM r WHERE k = 2 SETTINGS optimize_move_to_prewhere = 0);
SELECT * FROM (SELECT * FROM t WHERE k = 1 SETTINGS query_plan_optimize_prewhere = 0);
SELECT * FROM (SELECT * FROM t WHERE k = 1 ORDER BY v LIMIT 1 SETTINGS use_top_k_dynamic_filtering = 0);

-- A branch of another type is cast.
SELECT * FROM (SELECT d, v FROM t UNION ALL SELECT toDateTime(d), v FROM r) WHERE d >= '2026-02-01';

-- Merge tables: `_table` stays in the filter, and FINAL is planned for every table.
SELECT * FROM both_tables WHERE _table LIKE '%t' AND k = 1;
SELECT * FROM both_tables WHERE _table = 't' OR k = 1;
SELECT * FROM both_tables FINAL WHERE k = 1 AND d = '2026-02-01';
SELECT * FROM both_tables FINAL WHERE k = 1 SETTINGS optimize_move_to_prewhere_if_final = 1;
