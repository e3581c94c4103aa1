-- Rows before 1970 sort last by this key, and the engine finds them only while its search is wide.
CREATE TABLE t (id UInt32, d Date, ts DateTime64(3, 'Asia/Kolkata'), s String, n Int16, f Float64, tags Array(String), note String, x FixedString(3), sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY tuple() ORDER BY (id, toDate(ts)) SETTINGS index_granularity = 4, allow_nullable_key = 1;
INSERT INTO t (id, d, ts, s, n, f, tags, note, x, sign, v) WITH (k -> cityHash64(number % 44, k, 24)) AS h SELECT nullIf(h(1) % 13, 12), toDate32(['2026-03-28', '2026-03-29', '2026-03-30', '2026-01-31', '2026-02-28', '1970-01-02', '2149-06-05'][h(2) % 7 + 1]), toDateTime64(['2026-03-28 21:00:00', '2026-03-29 00:30:00', '2026-03-29 20:59:59.5', '2025-12-31 22:00:00', '1969-12-31 12:00:00.5'][h(3) % 5 + 1], 3, 'UTC') + h(4) % 3 * 7200, ['ab', 'Ab', 'abc', 'b%', 'b', '', '7', 'a\\'][h(5) % 8 + 1], nullIf(toInt32(cityHash64(number, 24) % 14) - 4, 9), [0, -0., 1.5, nan][h(7) % 4 + 1], arraySlice(['a', 'b', 'ab'], h(8) % 4 + 1), toString(number), ['a', 'abc', 'ab', '', '3'][if(number < 4, 5, h(10) % 4 + 1)], if(h(9) % 5 = 0, -1, 1), number FROM numbers(24, 24);
-- case: written
SELECT * FROM t FINAL WHERE ts < toDate('2025-12-31');
-- case: from a far date that is computed
SELECT * FROM t FINAL WHERE ts >= toDate32('1900-01-01') AND ts < toDate('2025-12-31');
-- case: from a far date that is shifted
SELECT * FROM t FINAL WHERE ts >= toDateTime64('2025-12-31', 3) - INTERVAL 90 YEAR AND ts < toDate('2025-12-31');
