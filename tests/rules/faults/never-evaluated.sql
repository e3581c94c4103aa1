-- As written, these conditions meet no row, or only rows on which they do not throw.
CREATE TABLE t (id UInt64, v UInt8, gone UInt8, price Decimal(9, 2), code FixedString(3), flag Bool, n UInt32, payload String) ENGINE = ReplacingMergeTree(v, gone) ORDER BY id;
SYSTEM STOP MERGES;
INSERT INTO t VALUES (1, 1, 0, 1, 'a', true, 300, 'old'), (2, 1, 0, 1, 'a', true, 7, 'old');
INSERT INTO t VALUES (1, 2, 1, 1, 'a', true, 300, 'deleted'), (2, 2, 0, 1, 'a', true, 7, 'new');
-- case: decimal-beside-a-large-integer
SELECT id, payload FROM t FINAL WHERE id = 1 + n * 0 AND if(n = 7, 0, price = 2147483647);
-- case: accurate-cast
SELECT id, payload FROM t FINAL WHERE accurateCast(n, 'UInt8') = 7;
-- case: if-with-one-value
SELECT * FROM (SELECT id, if(n > 5, 'a', 'a') AS label, payload FROM t) WHERE label = 'a';
