-- A condition that is guarded against session_timezone bounds the key in the printed query too.
CREATE TABLE t (id UInt32, d Date, ts DateTime, s String, n Int16, f Float64, tags Array(String), note String, x Int128, sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY d ORDER BY (toStartOfHour(ts), id) SETTINGS index_granularity = 2, allow_nullable_key = 1;
CREATE VIEW layer0 AS SELECT id, d, ts, s, n, f, tags, note, x, v FROM t FINAL;
-- case: written
SELECT id, d, ts, s, n, note, v FROM layer0 WHERE (id = 3) AND (if(ts < '2026-03-29 00:00:00', 'a', 'b') = 'a');
