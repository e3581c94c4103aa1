CREATE TABLE a (ts DateTime64(3), p String) ENGINE = MergeTree ORDER BY ts;
INSERT INTO a SELECT 1770000000 + number, 'p' FROM numbers(2000);
CREATE TABLE b (price Decimal(9, 2), p String) ENGINE = MergeTree ORDER BY price;
INSERT INTO b SELECT number, 'p' FROM numbers(2000);
CREATE TABLE c (id UInt32, n Nullable(UInt32), p String) ENGINE = MergeTree PARTITION BY intDiv(id, 5000) ORDER BY id;
INSERT INTO c SELECT number, number, 'p' FROM numbers(2000);
CREATE VIEW v AS SELECT * FROM c;
CREATE TABLE e (ts DateTime, p String) ENGINE = MergeTree ORDER BY toDate(ts);
INSERT INTO e SELECT 1770000000 + number * 100, 'p' FROM numbers(2000);
-- case: fractional-epoch
SELECT p FROM a WHERE ts > 1770019000.5;
-- case: decimal-of-another-scale
SELECT p FROM b WHERE price > toDecimal64(19000, 4);
-- case: index-hint-over-view
SELECT p FROM v WHERE indexHint(id = 40);
-- case: float-out-of-range
SELECT p FROM c WHERE id <= 1e10;
-- case: coalesce-partition
SELECT p FROM c WHERE coalesce(id, 0) = 40;
-- case: coalesce-key
SELECT p FROM e WHERE coalesce(ts, toDateTime(0)) >= '2026-02-20';
-- case: prewhere-anti-join
SELECT c.p FROM c LEFT ANTI JOIN (SELECT toUInt32(1) AS k) AS r ON c.n = r.k;
