-- A merged part's statistics are a range of ts, which the engine puts through toDate though that wraps around.
CREATE TABLE t (id UInt32, ts DateTime64(3, 'UTC')) ENGINE = MergeTree ORDER BY (toDate(ts), id) SETTINGS index_granularity = 2;
INSERT INTO t VALUES (1, '1969-12-01'), (2, '2026-03-01'), (3, '2026-04-01'), (4, '2026-03-09'), (5, '2025-01-01');
OPTIMIZE TABLE t FINAL;
-- case: a month
SELECT id FROM t WHERE toYear(ts) * 100 + toMonth(ts) = 202603;
-- case: a moment
SELECT id FROM t WHERE if(ts = '2026-03-01 00:00:00', 'a', 'b') = 'a';
-- case: a day
SELECT id FROM t WHERE if(toDate(ts) = '2026-03-01', 'a', 'b') = 'a';
