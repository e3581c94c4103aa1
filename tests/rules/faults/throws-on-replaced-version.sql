-- A lookup's search meets the versions that FINAL hides, and these conditions throw on them.
CREATE TABLE o (id UInt64, v UInt8, total Decimal(18, 2), qty UInt32, big Decimal(9, 2), ts DateTime64(3, 'UTC'), width UInt64, txt String, payload String) ENGINE = ReplacingMergeTree(v) ORDER BY id;
SYSTEM STOP MERGES;
INSERT INTO o VALUES (1, 1, 10, 0, 9999999, '2299-01-01 00:00:00', 5000000000, 'x', 'old');
INSERT INTO o VALUES (1, 2, 10, 2, 1, '2026-01-01 00:00:00', 3, '2026', 'new');
-- case: decimal-division
SELECT id, payload FROM o FINAL WHERE total / qty = 5;
-- case: decimal-product
SELECT id, payload FROM o FINAL WHERE big * big = 1;
-- case: epoch
SELECT id, payload FROM o FINAL WHERE toUnixTimestamp(ts) = 1767225600;
-- case: padding
SELECT id, payload FROM o FINAL WHERE leftPad(txt, width) = '202';
