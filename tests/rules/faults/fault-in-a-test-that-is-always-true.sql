-- The engine drops a test that its type makes true, and with it a set that it cannot build; but not among Nullable conjuncts.
CREATE TABLE t (id UInt32, d Date, ts DateTime('UTC'), s String, n Int16, f Float64, tags Array(String), note String, x UInt64, sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY tuple() ORDER BY id SETTINGS index_granularity = 4, allow_nullable_key = 1;
-- case: written
SELECT id, d FROM t FINAL WHERE ((id = 3) AND (CASE WHEN dateDiff('day', d, toDate('2026-04-01')) IN (3, toDecimal32(3, 1)) THEN 1 WHEN id = 3 THEN id ELSE 3 END >= 0)) AND (CASE id WHEN 11 THEN 'a' WHEN 3 THEN 'b' END = 'a');
