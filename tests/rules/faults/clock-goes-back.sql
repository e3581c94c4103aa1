-- toYYYYMMDDhhmmss goes back when summer time ends.
CREATE TABLE t (ts DateTime('Europe/Berlin'), v UInt32, INDEX i toYYYYMMDDhhmmss(ts) TYPE set(9) GRANULARITY 1) ENGINE = MergeTree ORDER BY v;
INSERT INTO t SELECT toDateTime('2026-10-25 00:00:00', 'UTC') + number * 600, number FROM numbers(15);
-- case: end-of-summer-time
SELECT v FROM t WHERE ts >= '2026-10-25 02:50:00';
