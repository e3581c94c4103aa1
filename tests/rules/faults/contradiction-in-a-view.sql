-- The view divides by zero, unless the engine finds its BETWEEN false, which it does not beside an odd constant.
CREATE TABLE u (id UInt32, d Date, ts DateTime('UTC'), s String, n Int16, f Float64, tags Array(String), note String, x UInt64, sign Int8, v UInt32) ENGINE = MergeTree PARTITION BY d ORDER BY id SETTINGS index_granularity = 4, allow_nullable_key = 1;
CREATE VIEW other AS SELECT id, d, ts, s, n, f, tags, note, x, v FROM u WHERE intDiv(100, v) BETWEEN 30 AND 5;
INSERT INTO u (id, d, ts, s, n, f, tags, note, x, sign, v) WITH (k -> cityHash64(number % 44, k, 11)) AS h SELECT nullIf(h(1) % 13, 12), toDate32(['2026-03-28', '2026-03-29', '2026-03-30', '2026-01-31', '2026-02-28', '1970-01-02', '2149-06-05'][h(2) % 7 + 1]), toDateTime64(['2026-03-28 21:00:00', '2026-03-29 00:30:00', '2026-03-29 20:59:59.5', '2025-12-31 22:00:00', '1970-01-01 01:00:00'][h(3) % 5 + 1], 3, 'UTC') + h(4) % 3 * 7200, ['ab', 'Ab', 'abc', 'b%', 'b', '', '7', 'a\\'][h(5) % 8 + 1], nullIf(toInt32(cityHash64(number, 11) % 14) - 4, 9), [0, -0., 1.5, nan][h(7) % 4 + 1], arraySlice(['a', 'b', 'ab'], h(8) % 4 + 1), toString(number), ['0', '3', '4', '300', '5000000000'][if(number < 4, 5, h(10) % 4 + 1)], if(h(9) % 5 = 0, -1, 1), number FROM numbers(0, 24);
-- case: written
SELECT * FROM (SELECT * FROM other WHERE id = 3) WHERE ts > toDateTime64('2026-03-29 20:59:59.5', 3, 'UTC');
-- case: added to
SELECT * FROM u WHERE intDiv(100, v) > 30 AND intDiv(100, v) < 5 AND if(id = toNullable(3), 1, 0) = 1;
-- case: above a barrier
SELECT * FROM (SELECT id, d, sum(intDiv(100, v)) AS q FROM u GROUP BY id, d) WHERE q BETWEEN 30 AND 5 AND id = toNullable(3);
