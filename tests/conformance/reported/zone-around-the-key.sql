-- A DateTime64 is compared in the viewer's zone, or keyed by toUnixTimestamp: the key over it is not used.
CREATE TABLE tap (site UInt16, at DateTime64(6, 'UTC'), action String, extra String) ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY (site, toDate(at), action) SETTINGS index_granularity = 128;
CREATE TABLE tap_by_second (site UInt16, at DateTime64(9, 'UTC'), extra String) ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY (site, toUnixTimestamp(at)) SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO tap SELECT 1, toDateTime64('2026-03-01', 6, 'UTC') + number * 50, concat('a', toString(number % 3)), hex(sipHash64(number)) FROM numbers(2000);
INSERT INTO tap_by_second SELECT site, at, extra FROM tap;

-- case: two-bounds
SELECT count(), sum(sipHash64(extra)) FROM tap WHERE site = 1 AND toTimeZone(at, 'Asia/Seoul') >= toDateTime64('2026-04-10', 6, 'Asia/Seoul') AND toTimeZone(at, 'Asia/Seoul') < toDateTime64('2026-04-11', 6, 'Asia/Seoul');
-- case: two-bounds-rewritten
SELECT count(), sum(sipHash64(extra)) FROM tap WHERE site = 1 AND at >= toDateTime64('2026-04-10', 6, 'Asia/Seoul') AND at < toDateTime64('2026-04-11', 6, 'Asia/Seoul');
-- case: since
SELECT count(), sum(sipHash64(extra)) FROM tap WHERE site = 1 AND toTimeZone(at, 'Asia/Seoul') >= toDateTime64('2026-04-27', 6, 'Asia/Seoul');
-- case: since-rewritten
SELECT count(), sum(sipHash64(extra)) FROM tap WHERE site = 1 AND at >= toDateTime64('2026-04-27', 6, 'Asia/Seoul');
-- case: local-day
SELECT count(), sum(sipHash64(extra)) FROM tap WHERE site = 1 AND toDate(toTimeZone(at, 'Asia/Seoul')) = '2026-04-10';
-- case: local-day-rewritten
SELECT count(), sum(sipHash64(extra)) FROM tap WHERE site = 1 AND toDate(toTimeZone(at, 'Asia/Seoul')) = '2026-04-10' AND (at >= '2026-04-09' AND at < '2026-04-12' OR at < '1970-01-03' OR at >= '2149-06-05');
-- case: key-in-seconds
SELECT count(), sum(sipHash64(extra)) FROM tap_by_second WHERE site = 1 AND at >= '2026-04-10 00:00:00' AND at < '2026-04-10 06:00:00';
-- case: key-in-seconds-rewritten
SELECT count(), sum(sipHash64(extra)) FROM tap_by_second WHERE site = 1 AND at >= '2026-04-10 00:00:00' AND at < '2026-04-10 06:00:00' AND toUnixTimestamp(at) BETWEEN toUnixTimestamp('2026-04-10 00:00:00', 'UTC') AND toUnixTimestamp('2026-04-10 06:00:00', 'UTC');
