-- The engine parses the text of a view's argument, which a cast does not always match.
CREATE TABLE t (id UInt32, d Date, price Decimal(9, 2)) ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY id;
INSERT INTO t VALUES (1, '2026-02-03', '0.29'), (2, '2026-02-03', '0.10');
CREATE VIEW cheap AS SELECT * FROM t WHERE price <= {most:Decimal(9, 2)};
CREATE VIEW stamped AS SELECT id, d, {at:DateTime} AS at FROM t;
-- case: decimal
SELECT * FROM cheap(most = 0.29) WHERE dateDiff('day', d, toDate('2026-02-04')) < 2;
-- case: zone
SELECT * FROM stamped(at = toDateTime('2026-01-01 00:00:00', 'Asia/Tokyo')) WHERE dateDiff('day', d, toDate('2026-02-04')) < 2;
CREATE VIEW since AS SELECT id, d, {ms:DateTime64(3)} AS ms, {day:Date} AS day FROM t;
-- case: numbers-as-times
SELECT * FROM since(ms = 1700000000123, day = 20260101) WHERE dateDiff('day', d, toDate('2026-02-04')) < 2;
