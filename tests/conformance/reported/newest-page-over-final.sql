-- The newest rows of a list under FINAL: 26.7 fetches the wide columns late, but still merges the keys of every row.
CREATE TABLE build (team UInt16, queued DateTime('UTC'), build_no UInt32, seconds UInt32, labels Array(String), report String, rev UInt8) ENGINE = ReplacingMergeTree(rev) PARTITION BY toYYYYMM(queued) ORDER BY (team, queued, build_no) SETTINGS index_granularity = 128, min_bytes_for_wide_part = 0;
CREATE VIEW build_now AS SELECT * FROM build FINAL;
SYSTEM STOP MERGES;
INSERT INTO build SELECT number % 2, toDateTime('2026-01-01', 'UTC') + number * 100, number, sipHash64(number) % 1000000, [concat('l', toString(number % 9973))], repeat(hex(sipHash64(number)), 16), 1 FROM numbers(2000);
INSERT INTO build SELECT number * 3 % 2, toDateTime('2026-01-01', 'UTC') + number * 300, number * 3, sipHash64(number, 2) % 1000000, [concat('m', toString(number % 9973))], repeat(hex(sipHash64(number, 1)), 16), 2 FROM numbers(2000);

-- case: newest
SELECT build_no, queued, report FROM build_now WHERE team = 1 ORDER BY queued DESC, build_no DESC LIMIT 20;
-- The newest 200 stored rows give a bound, if they hold 20 keys. The order is on key columns, the filter too, and no row is ever deleted.
-- case: newest-rewritten
WITH (SELECT (uniqExact(queued, build_no), min(queued)) FROM (SELECT queued, build_no FROM build WHERE team = 1 ORDER BY queued DESC, build_no DESC LIMIT 200)) AS edge SELECT build_no, queued, report FROM build_now WHERE team = 1 AND (edge.1 < 20 OR queued >= edge.2) ORDER BY queued DESC, build_no DESC LIMIT 20;
-- case: oldest
SELECT build_no, queued, report FROM build_now WHERE team = 1 ORDER BY queued, build_no LIMIT 20;
-- case: slowest
SELECT build_no, seconds, report FROM build_now WHERE team = 1 ORDER BY seconds DESC, build_no LIMIT 20;
-- case: slowest-rewritten
SELECT build_no, seconds, report FROM build_now WHERE team = 1 AND (queued, build_no) IN (SELECT queued, build_no FROM build FINAL WHERE team = 1 ORDER BY seconds DESC, build_no LIMIT 20) ORDER BY seconds DESC, build_no LIMIT 20;
-- case: slowest-unsafe
SELECT build_no, seconds, report FROM build_now WHERE team = 1 AND (queued, build_no) IN (SELECT queued, build_no FROM build WHERE team = 1 ORDER BY seconds DESC, build_no LIMIT 20) ORDER BY seconds DESC, build_no LIMIT 20;
-- case: by-label
SELECT build_no, report FROM build FINAL WHERE team = 1 AND hasAny(labels, ['l77', 'l78']) AND queued >= '2026-01-15' ORDER BY queued DESC, build_no DESC LIMIT 20;
-- case: by-label-rewritten
SELECT build_no, report FROM build FINAL WHERE team = 1 AND hasAny(labels, ['l77', 'l78']) AND queued >= '2026-01-15' AND (queued, build_no) IN (SELECT queued, build_no FROM build WHERE team = 1 AND hasAny(labels, ['l77', 'l78']) AND queued >= '2026-01-15') ORDER BY queued DESC, build_no DESC LIMIT 20;
-- case: all-by-label
SELECT build_no, report FROM build FINAL WHERE team = 1 AND has(labels, 'l77');
-- case: all-by-label-rewritten
SELECT build_no, report FROM build FINAL WHERE team = 1 AND has(labels, 'l77') AND (queued, build_no) IN (SELECT queued, build_no FROM build WHERE team = 1 AND has(labels, 'l77'));
