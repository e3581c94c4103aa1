-- Queries on which a careless rule reads more than the engine does. Only statistics can tell `merged` from a gain.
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
