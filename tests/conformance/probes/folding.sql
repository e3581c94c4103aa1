-- Constants that the engine folds, or does not, and bounds that it cannot put through a key's function.
CREATE TABLE t (id UInt8, d Date, n Nullable(Int32), s String, v UInt8, INDEX i n TYPE minmax) ENGINE = MergeTree ORDER BY id;
CREATE TABLE fine (ts DateTime64(3, 'UTC'), s String) ENGINE = MergeTree PARTITION BY toDate(ts) ORDER BY ts;
CREATE TABLE tagged (id UInt8, d Date32, s LowCardinality(String), p String, INDEX i s TYPE ngrambf_v1(2, 256, 2, 0)) ENGINE = MergeTree ORDER BY (d, id);
INSERT INTO tagged VALUES (1, '2026-01-01', 'a', 'a');
INSERT INTO t VALUES (1, 1, 1, 'a', 1), (2, 2, NULL, 'b', 1);
INSERT INTO fine VALUES ('2026-01-01 00:00:00', 'a');

SELECT s FROM t WHERE NOT (n >= 1 AND v = 1);
SELECT v FROM t WHERE id <= 25 OR (d >= '2026-01-31' AND CASE WHEN id IS NOT NULL THEN 1 ELSE 3 END BETWEEN 5 AND 12);
SELECT v FROM t WHERE id > 1 AND if(v BETWEEN 2 AND 1, 'a', 'b') = '';
SELECT v FROM t WHERE id > 1 AND if(v BETWEEN 2 AND 1, 'a', 'b') IN ('a', 'c');
SELECT * FROM fine WHERE ts < '2200-01-01';
SELECT * FROM fine WHERE ts < '2100-01-01 00:00:00.5';
SELECT t.v FROM tagged AS a FULL JOIN t ON a.id + 1 = t.id WHERE toDate(a.d) > '1970-01-05';
SELECT s FROM t WHERE (id != 1 AND v BETWEEN 3 AND 1) OR id <= 30;
SELECT s FROM t WHERE if(0, 1, id) >= 2;
SELECT s FROM t WHERE if(1, id >= 2, 0);
SELECT s FROM (SELECT id, s, v, 0.5 AS f FROM t) WHERE if(f = 0, v, 0) = 1 OR id >= 2;

-- NULL, which does not decide an AND.
SELECT s FROM t WHERE id = 1 AND v = NULL;
SELECT s FROM t WHERE id = 1 AND s LIKE NULL;
SELECT s FROM t WHERE id = toUInt8OrNull('1');
SELECT s FROM t WHERE id = CAST(NULL, 'Nullable(UInt8)');

-- A test in a list of truth values.
SELECT s FROM t WHERE (id = 3) IN (1);
SELECT s FROM t WHERE (n = 3) IN (1, NULL);
SELECT s FROM t WHERE (id = 3) IN (0);
SELECT s FROM t WHERE NOT (id = 3) IN (1);

-- Bounds that the engine tightens, which decides whether a hash or a Bloom filter serves them.
CREATE TABLE hashed (id UInt8, v UInt8, d Date, p String, INDEX by_v v TYPE bloom_filter) ENGINE = MergeTree ORDER BY cityHash64(id);
INSERT INTO hashed VALUES (1, 1, 1, 'a');
SELECT d FROM hashed WHERE id <= 0;
SELECT d FROM hashed WHERE id <= 0 AND p = 'a';
SELECT d FROM hashed WHERE NOT (id BETWEEN -4 AND 0);
SELECT d FROM hashed WHERE v >= 255 AND p = 'a';
SELECT d FROM hashed WHERE id >= 3 AND id != 3 AND p = 'a';
SELECT d FROM hashed WHERE id >= 3 AND id <= 3 AND id != 3;
SELECT d FROM hashed WHERE id > 2.5 AND id < 2.7;
SELECT d FROM hashed WHERE (id, v) > (3, 1) AND (id, v) < (5, 1);

-- A test of an element, which newer versions take to an index on its array.
CREATE TABLE listed (id UInt8, tags Array(String), INDEX by_tags tags TYPE bloom_filter) ENGINE = MergeTree ORDER BY id;
INSERT INTO listed VALUES (1, ['a']);
SELECT id FROM listed ARRAY JOIN tags AS tag WHERE tag = 'a';
SELECT id FROM listed WHERE arrayJoin(tags) IN ('a', 'b');
