-- Parts of a filter that are true for every row or for none, which the engine notices only in some shapes.
CREATE TABLE t (id UInt8, d Date, n Nullable(Int32), s String, v UInt8, INDEX i n TYPE minmax) ENGINE = MergeTree ORDER BY id;
CREATE TABLE tagged (id UInt8, d Date32, s LowCardinality(String), p String, INDEX i s TYPE ngrambf_v1(2, 256, 2, 0)) ENGINE = MergeTree ORDER BY (d, id);
INSERT INTO tagged VALUES (1, '2026-01-01', 'a', 'a');
INSERT INTO t VALUES (1, 1, 1, 'a', 1), (2, 2, NULL, 'b', 1);

-- Below a NOT or in a CASE.
SELECT v FROM t WHERE NOT (n >= 1 AND id IS NOT NULL);
SELECT v FROM t WHERE NOT (n >= 1 OR id IS NULL);
SELECT v FROM t WHERE id <= 25 OR (d >= '2026-01-31' AND CASE WHEN id IS NOT NULL THEN 1 WHEN s = 'a' THEN id ELSE 3 END BETWEEN 5 AND 12);
SELECT v FROM t WHERE CASE WHEN if(d BETWEEN '2026-03-30' AND '1970-01-01', 'a', 'b') = 'a' THEN 1 WHEN id IS NOT NULL THEN id ELSE 3 END = 0;
SELECT v FROM t WHERE NOT (v BETWEEN 3 AND 1 OR id = 1);
SELECT p FROM tagged WHERE NOT (id BETWEEN 3 AND 1 OR startsWith(s, 'A'));
SELECT s FROM t WHERE NOT (v BETWEEN 3 AND 1 OR id > 7) AND n > 2;
SELECT d FROM t WHERE CASE WHEN id % 4 = 1 THEN 1 WHEN d BETWEEN '2026-03-30' AND '2025-12-31' THEN id ELSE 3 END >= 2;

-- Bounds on tuples, arrays and decimals that exclude each other.
CREATE TABLE priced (id UInt8, price Decimal(9, 2), a Array(String), s String) ENGINE = MergeTree ORDER BY id;
INSERT INTO priced VALUES (1, 1, ['a'], 'a');
SELECT s FROM t WHERE (id, v) > (3, 1) AND (id, v) < (1, 1);
SELECT s FROM t WHERE (id, d) >= (3, toDate('2026-03-01')) AND (id, d) < (3, toDate('2026-02-01'));
SELECT s FROM priced WHERE a > ['b'] AND a < ['a'];
SELECT s FROM priced WHERE price > 1 AND price < 0;

-- A false part that the engine passes over.
SELECT s FROM t WHERE id != -4 AND (id, d) = (-1, toDate('2026-03-30'));
SELECT s FROM t WHERE id < -1 AND (id, d) > (-1, toDate('2025-12-31'));
SELECT s FROM t WHERE (id BETWEEN 3 AND 1) = 1;

-- A constant that may be NULL, and one that folding leaves in an OR.
SELECT s FROM t WHERE id = toUInt8OrNull('a');
SELECT s FROM t WHERE id = 1 AND v = nullIf(1, 1);
SELECT s FROM t WHERE id = 1 OR materialize(0);

-- A false filter, or a false branch, above a join.
SELECT t.s FROM t ASOF JOIN (SELECT * FROM tagged WHERE p = 'a') AS b ON t.id = b.id AND toDate32(t.d) >= b.d WHERE v BETWEEN 3 AND 1;
SELECT t.s FROM t RIGHT JOIN tagged AS b ON t.id = b.id AND b.d >= '2026-03-01' WHERE v BETWEEN 3 AND 1;
SELECT t.s FROM t JOIN tagged AS b ON t.id = b.id WHERE (t.s = 'a' AND p = 'a') OR v BETWEEN 3 AND 1;

-- A dead branch names a grouping key.
CREATE VIEW halves AS SELECT id, 0.5 AS f, max(s) AS s FROM t GROUP BY id;
SELECT id, s FROM halves WHERE CASE WHEN f < 1 THEN 1 WHEN id BETWEEN 11 AND 1 THEN id ELSE 3 END > 0;
