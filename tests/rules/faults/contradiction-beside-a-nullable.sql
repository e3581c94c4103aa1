-- The search fails, unless the engine finds the BETWEEN false, which it does not among Nullable conjuncts.
CREATE TABLE t (id Nullable(UInt32), d Date, ts DateTime('UTC'), s FixedString(8), n Int16, f Float64, tags Array(String), note String, x UInt64, sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY tuple() ORDER BY id SETTINGS index_granularity = 2, allow_nullable_key = 1;
CREATE VIEW layer0 AS SELECT id, d, ts, s, n, f, tags, note, x, v FROM t FINAL;
-- case: written
SELECT * FROM layer0 WHERE ((id = 3) AND (hasToken(s, 'ab'))) AND ((d, id).1 BETWEEN '2026-03-29' AND '2026-01-31');
