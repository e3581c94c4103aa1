SELECT a + 1 AS k, -b, s || 'x', n IS NULL, arr[1], (a, b).1, 1.5e3, [1, 2]::Array(UInt16) FROM t WHERE a IN (1, 2) AND NOT b BETWEEN 1 AND 2 OR s LIKE 'a%'
SELECT CASE a WHEN 1 THEN 'x' ELSE 'y' END, CAST(a AS Decimal(10, 2)), d + INTERVAL '1 day', EXTRACT(DAY FROM d), trim(BOTH ' ' FROM s) FROM t PREWHERE a = {p:UInt8}
SELECT arrayMap((x, y) -> x + a, arr, arr), quantile(0.5)(b) OVER (PARTITION BY a ORDER BY d DESC ROWS 1 PRECEDING) FROM t QUALIFY a > 1
SELECT k, count(DISTINCT s) AS c, sum(k) FILTER (WHERE k > 0) FROM v WHERE d >= '2026-01-01' GROUP BY k WITH TOTALS HAVING c > 1 AND k = 3 ORDER BY 2 DESC LIMIT 1 BY k LIMIT 5
SELECT * FROM v LEFT JOIN u ON v.k = u.a WHERE u.a = 1 AND toYear(d) = 2026 SETTINGS join_use_nulls = 1
SELECT * EXCEPT (s) REPLACE (b + 1 AS b) FROM t FINAL JOIN u USING (a) ARRAY JOIN arr AS x WHERE x = 1 AND a > ALL (SELECT a FROM u)
WITH q(x) AS (SELECT a FROM u), 1 AS one SELECT * FROM (SELECT x FROM q UNION ALL SELECT k FROM v) WHERE x = one AND x IN u
SELECT DISTINCT a, COLUMNS('^s') APPLY lower FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.a = t.a) ORDER BY a WITH FILL TO 5 FORMAT JSON
SELECT a, b, sum(n) OVER w FROM t GROUP BY GROUPING SETS ((a), (a, b, n)) WINDOW w AS (ORDER BY a) EXCEPT SELECT 1, 2, 3
SELECT * FROM (SELECT * FROM v ORDER BY k LIMIT 3) WHERE toStartOfMonth(d) = '2026-06-01' AND (k, d) > (1, today()) AND hasToken(s, 'a')
SELECT * FROM v WHERE s = 'x' AND toString(d) = '2026-06-01' AND intDiv(k, 10) = 4 AND toYYYYMM(d) IN (202601, 202602)
CREATE TABLE w (x Enum8('a' = 1), y DateTime64(3, 'UTC') CODEC(ZSTD), z UInt8 ALIAS 1, m Map(String, UInt8), e Nested(k String), INDEX j m['k'] TYPE set(1)) ENGINE = MergeTree PARTITION BY toDate(y) ORDER BY (x, y DESC) TTL y + INTERVAL 1 DAY; SELECT z FROM w WHERE x = 'a' AND y < now()
CREATE TABLE w AS t ENGINE = Distributed(c, default, t, a); CREATE TABLE m ENGINE = Merge(default, '^[tu]$'); SELECT * FROM w FINAL, m WHERE w.a = 1
ALTER TABLE t ADD COLUMN e UInt8 DEFAULT a AFTER b, DROP COLUMN n, RENAME COLUMN s TO z, MODIFY COLUMN b Int64, DROP INDEX i, MODIFY ORDER BY (a, d, e); SELECT * FROM v
RENAME TABLE u TO x; EXCHANGE TABLES x AND t; DROP VIEW IF EXISTS v; CREATE FUNCTION f AS (p) -> p * 2; USE db; SELECT f(a) FROM x
CREATE MATERIALIZED VIEW m TO u AS SELECT a, s AS c FROM t; CREATE OR REPLACE VIEW p (x UInt64) AS SELECT a AS x FROM m WHERE a > {lo:UInt8}; SELECT * FROM p(lo = 1) WHERE x < 5
/* a */ SELECT x'41', $$a$$, `a`, "s", 0x1F FROM t -- expect: prunes_partitions, !uses_key_prefix(2) on t
SET flatten_nested = 0, join_use_nulls = 1, union_default_mode = 'ALL'; CREATE VIEW w AS SELECT a FROM t UNION SELECT u.a FROM t LEFT JOIN u ON 1; ALTER TABLE u ADD COLUMN n Nested(p UInt8) AFTER a, MODIFY COLUMN a UInt8 FIRST; SELECT * FROM w
CREATE TEMPORARY TABLE t (z UInt8); CREATE TABLE k ENGINE = Memory AS SELECT * FROM t; DROP TABLE t; CREATE TABLE al ENGINE = Alias(u); CREATE VIEW w (x, y) AS SELECT * FROM al; ALTER TABLE al RENAME COLUMN c TO e; SELECT x FROM w
CREATE FUNCTION f AS x -> (SELECT max(a) FROM u WHERE c = x); CREATE VIEW w AS SELECT f('a') AS m, dictGet('d', 'w', a) AS k FROM t WHERE a IN u; CREATE OR REPLACE FUNCTION f AS x -> 1; DROP FUNCTION f; SELECT * FROM w
-- +goose Up¶-- +goose StatementBegin¶ALTER TABLE t MODIFY TTL d + 1 GROUP BY a SET b = max(b)¶-- +goose StatementEnd¶ALTER TABLE t MODIFY SETTING index_granularity = 1;¶-- +goose Down¶DROP TABLE t;
--liquibase formatted sql¶--changeset a:1¶INSERT INTO u FORMAT CSV 1,it's¶¶RENAME TABLE u TO x, t TO u¶--ignoreLines:1¶DROP¶--bun:split¶EXCHANGE TABLES x AND u PARALLEL WITH DETACH TABLE x PERMANENTLY; ATTACH TABLE x AS REPLICATED
CREATE MATERIALIZED VIEW m TO u AS SELECT a FROM t; ALTER TABLE m MODIFY QUERY SELECT a, s AS c FROM t, MODIFY SQL SECURITY NONE; CREATE ROW POLICY p, q ON u, d.* USING 1; CREATE TABLE g ENGINE = Merge(default, '^[tu]'); SELECT * FROM g
CREATE TABLE n AS values('a UInt8', 1); CREATE TABLE c AS cluster(x, default.t); CREATE INDEX j ON t (b) TYPE set(1); ALTER TABLE t (DROP INDEX i), (UPDATE b = 1, n = 2 WHERE 1); TRUNCATE DATABASE d; UNDROP TABLE n; SELECT * FROM c ARRAY JOIN COLUMNS('arr') ORDER BY *
CREATE VIEW p AS SELECT * FROM v WHERE k = {k:UInt32}; CREATE VIEW q AS SELECT * FROM p(k = 1); ALTER TABLE t ADD COLUMN e ALIAS a, DROP COLUMN b; CREATE OR REPLACE TABLE t AS t; SELECT _table FROM q
SET use_primary_key = 0, SQL_a = [1];¶-- expect: !uses_skip_index(i) on t, uses_key_prefix(2), no_wrong_rows on v¶SELECT * FROM v WHERE k = 1 SETTINGS final = 1;¶/* -- expect: x */ -- Expected: rows¶
# expect: is_rename_of(v, k, a) on t, exposes_key(v, d), versions_share_partition(t)¶SELECT 1; INSERT INTO u FORMAT TSV a'¶;¶// expect: not final_once¶SELECT * FROM t
