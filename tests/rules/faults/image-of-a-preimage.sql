-- A bound on ts has an image on the index, whose preimage is another bound on ts.
CREATE TABLE t (id UInt32, ts DateTime('Europe/Berlin'), INDEX i toDate(ts) TYPE set(9) GRANULARITY 1) ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY id;
INSERT INTO t SELECT number, 1775000000 + number * 86400 FROM numbers(60);
-- case: month
SELECT id FROM t WHERE toYear(ts) * 100 + toMonth(ts) - 202600 >= 5;
-- case: flag
SELECT id FROM t WHERE (ts > '2026-04-28 23:00:00') = 1;
