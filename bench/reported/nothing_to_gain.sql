-- The worst case of each rule: queries that look like a gain, on data that gives none.
CREATE TABLE ev (ts DateTime, k UInt32, v UInt64, PROJECTION daily (SELECT toDate(ts), count(), sum(v) GROUP BY toDate(ts))) ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (k, ts);
INSERT INTO ev SELECT toDateTime('2026-01-01 00:00:00') + number * 2, number % 1000, number FROM numbers(2000000);
OPTIMIZE TABLE ev FINAL;
CREATE TABLE t (id UInt64, s String, doc String, p String) ENGINE = ReplacingMergeTree ORDER BY id;
INSERT INTO t SELECT number, 's' || toString(number % 10000), '{"a":"' || toString(number % 10000) || '","b":"' || repeat('x', 56) || '"}', 'p' FROM numbers(2000000);
OPTIMIZE TABLE t FINAL;
CREATE TABLE small (id UInt64, p String) ENGINE = MergeTree ORDER BY id;
INSERT INTO small SELECT number, 'p' FROM numbers(5000);
CREATE TABLE o (id UInt64, region UInt8) ENGINE = MergeTree PARTITION BY region ORDER BY id;
INSERT INTO o SELECT number, number % 4 FROM numbers(2000000);
-- case: projection
SELECT toDate(ts) AS day, count(), sum(v) FROM ev WHERE dateDiff('day', toDate(ts), toDate('2026-02-15')) < 30 GROUP BY day;
-- case: limit
SELECT id, p FROM t FINAL WHERE JSONExtractString(doc, 'a') = '7' ORDER BY id LIMIT 1;
-- case: limit-plain
SELECT p FROM t FINAL WHERE s = 's7' LIMIT 1;
-- case: exists
SELECT * FROM small WHERE id = 7 AND EXISTS (SELECT 1 FROM t WHERE t.id = small.id);
-- case: merged
SELECT id, s, p FROM t FINAL WHERE JSONExtractString(doc, 'a') = '7';
-- case: or
SELECT count() FROM o WHERE id > 10 OR region IN (1, 2, 3);

CREATE TABLE calls (tenant UInt32, id UUID, began DateTime, cost Float64, v UInt8) ENGINE = ReplacingMergeTree(v) PARTITION BY toYYYYMM(began) ORDER BY (tenant, id);
SYSTEM STOP MERGES calls;
INSERT INTO calls SELECT 1, reinterpretAsUUID(sipHash128(number)), toDateTime('2026-01-01 00:00:00') + number * 78, 1, 1 FROM numbers(200000);
INSERT INTO calls SELECT 1, reinterpretAsUUID(sipHash128(number * 5)), toDateTime('2026-01-01 00:00:00') + number * 390, 2, 2 FROM numbers(40000);
-- case: time-range
SELECT sum(cost) FROM calls FINAL WHERE tenant = 1 AND began >= '2026-06-29 00:00:00';

CREATE TABLE runs (project String, at DateTime64(3), id String, owner Nullable(String), title String, tags Array(String), v UInt8) ENGINE = ReplacingMergeTree(v) PARTITION BY toYYYYMM(at) PRIMARY KEY (project, toDate(at)) ORDER BY (project, toDate(at), id);
INSERT INTO runs SELECT concat('p', toString(number % 3)), toDateTime64('2026-05-01', 3) + number * 4, concat('r', toString(number)), concat('u', toString(number % 100)), concat('n', toString(number % 50000)), ['a'], 1 FROM numbers(1300000);
-- case: list-page
SELECT id, at, title, tags FROM runs FINAL WHERE project = 'p1' AND at >= '2026-06-01' AND at < '2026-07-01' AND owner = 'u4' ORDER BY at DESC, id DESC LIMIT 50;

CREATE TABLE hit (site UInt8, at DateTime('UTC'), visitor UInt32, kind UInt8, page String, facts Map(String, String), INDEX names mapKeys(facts) TYPE bloom_filter, INDEX words lower(page) TYPE tokenbf_v1(256, 2, 0)) ENGINE = MergeTree ORDER BY (site, toStartOfHour(at));
CREATE TABLE visitor (id UInt32, town UInt32, seen DateTime('UTC'), profile String, v UInt32) ENGINE = ReplacingMergeTree(v) ORDER BY id;
CREATE TABLE few_visitors AS visitor;
CREATE TABLE kind (kind UInt8, label String) ENGINE = MergeTree ORDER BY kind;
CREATE TABLE one_day (at DateTime('UTC'), k UInt32, body String) ENGINE = MergeTree ORDER BY (toDate(at), k);
SYSTEM STOP MERGES visitor;
SYSTEM STOP MERGES few_visitors;
INSERT INTO hit SELECT 1, 1767225600 + number, intHash32(number) % 1000000, number % 7, concat('Page ', hex(intHash64(number))), map('host', 'a') FROM numbers(2000000);
INSERT INTO visitor SELECT number, number % 5500, 1767225600 + intHash32(number) % 9999999, repeat(hex(intHash64(number)), 6), 1 FROM numbers(1000000);
INSERT INTO visitor SELECT id, town, seen, profile, 2 FROM visitor WHERE id % 5 = 0;
INSERT INTO few_visitors SELECT * FROM visitor WHERE id < 3000 AND v = 1;
INSERT INTO few_visitors SELECT * FROM visitor WHERE id < 3000 AND v = 2;
INSERT INTO kind SELECT number, 'k' FROM numbers(7);
INSERT INTO one_day SELECT 1767225600 + number % 86400, intHash32(number), repeat(hex(intHash64(number)), 6) FROM numbers(1000000);
-- case: look_up_keys, a common value
SELECT max(profile) FROM visitor FINAL WHERE town > 7;
-- case: look_up_keys, scattered keys
SELECT max(profile) FROM visitor FINAL WHERE town = 7;
-- case: look_up_keys, a small table
SELECT max(profile) FROM few_visitors FINAL WHERE town = 7;
-- case: look_up_groups, a common value
SELECT max(p) FROM (SELECT argMax(profile, v) AS p FROM visitor GROUP BY id HAVING argMax(town, v) > 7);
-- case: look_up_groups, scattered keys
SELECT max(p) FROM (SELECT argMax(profile, v) AS p FROM visitor GROUP BY id HAVING argMax(town, v) = 7);
-- case: look_up_join_keys, a common value
SELECT max(profile) FROM hit JOIN visitor FINAL ON visitor.id = hit.visitor WHERE site = 1 AND at >= '2026-01-02 00:00:00';
-- case: look_up_join_keys, scattered keys
SELECT max(profile) FROM hit JOIN visitor FINAL ON visitor.id = hit.visitor WHERE site = 1 AND at < '2026-01-01 02:00:00';
-- case: look_up_join_keys, a small table
SELECT max(label) FROM hit LEFT JOIN kind USING (kind) WHERE page LIKE '%ABCD%';
-- case: look_up_set_keys, a common value
SELECT max(profile) FROM visitor WHERE town > 7 AND (id, v) IN (SELECT id, max(v) FROM visitor GROUP BY id);
-- case: look_up_page, scattered keys
SELECT id, profile FROM visitor ORDER BY seen DESC LIMIT 1 BY id LIMIT 1000;
-- case: look_up_page, a small table
SELECT page, label FROM hit LEFT JOIN kind USING (kind) ORDER BY visitor, page LIMIT 10;
-- case: bound_page, a rare value
SELECT id, profile FROM visitor FINAL WHERE town = 7 ORDER BY id DESC LIMIT 500;
-- case: bound_page, a small table
SELECT id, profile FROM few_visitors FINAL ORDER BY id DESC LIMIT 10;
-- case: bound_page, all rows in one period
SELECT at, body FROM one_day ORDER BY at DESC LIMIT 10;
-- case: order_by_key, a rare value
SELECT at, page FROM hit WHERE site = 1 AND visitor = 7 ORDER BY at DESC LIMIT 10;
-- case: fold_case, a common word
SELECT count() FROM hit WHERE page ILIKE 'page %';
-- case: require_map_key, a common key
SELECT max(page) FROM hit WHERE facts['host'] != '';
-- case: filter_by_aggregates, all rows pass
SELECT sumIf(visitor, site = 1) FROM hit;
-- case: bound_by_one_row, all rows pass
WITH edge AS (SELECT min(town) AS least FROM visitor) SELECT max(profile) FROM visitor CROSS JOIN edge WHERE id >= least;
-- case: evaluate_once, too many rows
WITH pages AS (SELECT DISTINCT visitor FROM hit) SELECT min(visitor) FROM pages UNION ALL SELECT max(visitor) FROM pages;
