-- Reads that EXPLAIN does not show as those of a table: in subqueries, and through projections. Each query has one.
SET use_statistics_for_part_pruning = 0, optimize_move_to_prewhere = 0, optimize_use_implicit_projections = 0;
CREATE TABLE big (k UInt32, d Date, id UInt32, n UInt32, w UInt32, pad String, INDEX by_id id TYPE minmax GRANULARITY 1)
    ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY k SETTINGS index_granularity = 10;
CREATE TABLE sorted_twice (k UInt32, j UInt32, w UInt32, pad String, PROJECTION by_j (SELECT j, pad ORDER BY j), PROJECTION by_w (SELECT * ORDER BY w, j))
    ENGINE = ReplacingMergeTree ORDER BY k SETTINGS index_granularity = 10, deduplicate_merge_projection_mode = 'rebuild';
CREATE VIEW big_v AS SELECT k AS key, n FROM big;
CREATE VIEW sorted_v AS SELECT * FROM sorted_twice;
INSERT INTO big SELECT number, toDate('2026-01-01') + intDiv(number, 10), number, number, number, 'x' FROM numbers(600);
INSERT INTO sorted_twice SELECT number, number * 7 % 600, number * 11 % 600, 'x' FROM numbers(600);

SELECT 1 WHERE 55 IN (SELECT n FROM big WHERE k = 55);
SELECT 1 WHERE 55 IN (SELECT n FROM big WHERE d = '2026-01-06');
SELECT 1 WHERE 55 IN (SELECT n FROM big WHERE id = 55);
SELECT 1 WHERE 55 IN (SELECT n FROM big WHERE w = 55);
SELECT 1 WHERE 55 IN (SELECT k FROM big);
SELECT 1 WHERE 55 NOT IN (SELECT n FROM big_v WHERE key > 500);
SELECT 1 WHERE 55 IN (SELECT n FROM (SELECT * FROM big LIMIT 900) WHERE k = 55);
SELECT 1 WHERE 55 IN (SELECT k FROM big GROUP BY k HAVING k = 55);
SELECT 1 WHERE 55 IN (SELECT k FROM big GROUP BY k HAVING sum(n) = 55);
SELECT 1 WHERE 55 IN (SELECT n FROM big WHERE k = 55) SETTINGS use_primary_key = 0;
SELECT 1 WHERE 55 IN (SELECT n FROM big WHERE id = 55 SETTINGS use_skip_indexes = 0);
SELECT (SELECT sum(n) FROM big WHERE k < 55);
SELECT (SELECT sum(n) FROM big WHERE k % 100 < 55);
SELECT 1 WHERE EXISTS (SELECT 1 FROM big WHERE k = 599);
WITH few AS (SELECT * FROM big) SELECT 1 WHERE 55 IN (SELECT n FROM few WHERE k = 55);
WITH once AS MATERIALIZED (SELECT k, n FROM big) SELECT 1 WHERE 55 IN (SELECT n FROM once WHERE k = 55) SETTINGS enable_materialized_cte = 1;
SELECT pad FROM sorted_twice WHERE j = 55;
SELECT k FROM sorted_twice WHERE w = 55;
SELECT sum(k) FROM sorted_v WHERE w > 550;
SELECT pad FROM sorted_twice WHERE w = 55 ORDER BY j;
SELECT pad FROM sorted_twice WHERE j % 100 = 55;
SELECT pad FROM sorted_twice FINAL WHERE w = 55;
SELECT pad FROM sorted_twice WHERE w = 55 SETTINGS optimize_use_projections = 0;
