-- The newest lines of a log whose key rounds the time: ORDER BY the bare column is not read in order.
CREATE TABLE syslog (site UInt16, at DateTime('UTC'), host String, line String) ENGINE = MergeTree ORDER BY (site, toStartOfHour(at), host, at) SETTINGS index_granularity = 128, min_bytes_for_wide_part = 0;
SYSTEM STOP MERGES;
INSERT INTO syslog SELECT 1, toDateTime('2026-03-01', 'UTC') + number * 10, concat('h', toString(number % 5)), repeat(hex(sipHash64(number)), 8) FROM numbers(2000);

-- case: newest
SELECT at, host, line FROM syslog WHERE site = 1 ORDER BY at DESC LIMIT 10;
-- case: newest-rewritten
SELECT at, host, line FROM syslog WHERE site = 1 ORDER BY toStartOfHour(at) DESC, at DESC LIMIT 10;
-- case: newest-match
SELECT at, host, line FROM syslog WHERE site = 1 AND line LIKE '%A%' ORDER BY at DESC LIMIT 10;
-- case: newest-match-rewritten
SELECT at, host, line FROM syslog WHERE site = 1 AND line LIKE '%A%' ORDER BY toStartOfHour(at) DESC, at DESC LIMIT 10;
-- A key column that the filter fixes is sorted the other way.
-- case: mixed-directions
SELECT at, host, line FROM syslog WHERE site = 1 ORDER BY site, toStartOfHour(at) DESC, at DESC LIMIT 10;
-- case: mixed-directions-rewritten
SELECT at, host, line FROM syslog WHERE site = 1 ORDER BY toStartOfHour(at) DESC, at DESC LIMIT 10;
