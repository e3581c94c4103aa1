-- A conjunct that is false decides an AND below NOT, even beside one that may be NULL.
CREATE TABLE t (id Nullable(UInt32), n Int16, v UInt32, p String) ENGINE = MergeTree ORDER BY id SETTINGS allow_nullable_key = 1;
INSERT INTO t VALUES (1, 1, 1, 'p');
SELECT p FROM t WHERE NOT (n IS NULL AND id = 12);
SELECT p FROM t WHERE NOT (NOT (id = 12 AND (v = 255 AND v <= 0)));
SELECT p FROM t WHERE NOT (NOT ((id, n) = (12, 1) AND (v = 255 AND v <= 0)));
