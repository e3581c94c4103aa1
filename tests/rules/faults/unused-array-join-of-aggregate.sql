-- An arrayJoin multiplies rows even if nothing uses its column.
CREATE TABLE t (k UInt32, d Date, id UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY k;
INSERT INTO t VALUES (1, '2026-01-01', 1), (1, '2026-01-02', 2), (1, '2026-02-03', 3);
CREATE VIEW v AS SELECT k, max(d) AS last, arrayJoin(groupArray(id)) AS item FROM t GROUP BY k;
-- case: rows
SELECT k, last FROM v WHERE last >= '2026-02-01';
-- case: verdict
SELECT d, id FROM (SELECT d, id, arrayJoin(groupArray(id) OVER (PARTITION BY k)) AS g FROM t) WHERE d >= '2026-02-01';
