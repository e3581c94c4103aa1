-- indexHint passes whole granules, so its rows depend on how the table is read.
CREATE TABLE t (id UInt32, d Date, s String) ENGINE = MergeTree ORDER BY id SETTINGS index_granularity = 100;
INSERT INTO t SELECT number, toDate('2026-01-01') + intDiv(number, 100), toString(number) FROM numbers(2000);
CREATE VIEW v AS SELECT id + 0 AS n, d, s FROM t;
-- case: over-a-view
SELECT count() FROM v WHERE indexHint(n < 500);
-- case: beside-a-preimage
SELECT count() FROM v WHERE indexHint(n < 500) AND addDays(d, 1) > '2026-01-03';
