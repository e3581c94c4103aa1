-- Nothing more is derived from a condition that has been shielded by a far date.
CREATE TABLE t (id UInt32, d Date, ts DateTime64(6, 'Europe/Berlin'), s String, n Int16, f Float64, tags Array(String), note String, x UInt64, sign Int8, v UInt32, INDEX i toDate(ts) TYPE minmax GRANULARITY 1) ENGINE = MergeTree PARTITION BY tuple() ORDER BY (id, toDate(ts)) SETTINGS index_granularity = 2, allow_nullable_key = 1;
-- case: written
SELECT id, d, ts, s, n, note, v FROM t WHERE if(ts = '2026-03-28 23:00:00', 'a', 'b') = 'a';
