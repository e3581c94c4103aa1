-- Constants that the engine folds, or does not, and bounds that it cannot put through a key's function.
CREATE TABLE t (id UInt8, d Date, n Nullable(Int32), s String, v UInt8, INDEX i n TYPE minmax) ENGINE = MergeTree ORDER BY id;
CREATE TABLE fine (ts DateTime64(3, 'UTC'), s String) ENGINE = MergeTree PARTITION BY toDate(ts) ORDER BY ts;
CREATE TABLE tagged (id UInt8, d Date32, s LowCardinality(String), p String, INDEX i s TYPE ngrambf_v1(2, 256, 2, 0)) ENGINE = MergeTree ORDER BY (d, id);
INSERT INTO tagged VALUES (1, '2026-01-01', 'a', 'a');
INSERT INTO t VALUES (1, 1, 1, 'a', 1), (2, 2, NULL, 'b', 1);
INSERT INTO fine VALUES ('2026-01-01 00:00:00', 'a');

SELECT v FROM t WHERE NOT (n >= 1 AND id IS NOT NULL);
SELECT v FROM t WHERE NOT (n >= 1 OR id IS NULL);
SELECT s FROM t WHERE NOT (n >= 1 AND v = 1);
SELECT v FROM t WHERE id <= 25 OR (d >= '2026-01-31' AND CASE WHEN id IS NOT NULL THEN 1 ELSE 3 END BETWEEN 5 AND 12);
SELECT v FROM t WHERE id <= 25 OR (d >= '2026-01-31' AND CASE WHEN id IS NOT NULL THEN 1 WHEN s = 'a' THEN id ELSE 3 END BETWEEN 5 AND 12);
SELECT v FROM t WHERE id > 1 AND if(v BETWEEN 2 AND 1, 'a', 'b') = '';
SELECT v FROM t WHERE id > 1 AND if(v BETWEEN 2 AND 1, 'a', 'b') IN ('a', 'c');
SELECT * FROM fine WHERE ts < '2200-01-01';
SELECT * FROM fine WHERE ts < '2100-01-01 00:00:00.5';
SELECT v FROM t WHERE CASE WHEN if(d BETWEEN '2026-03-30' AND '1970-01-01', 'a', 'b') = 'a' THEN 1 WHEN id IS NOT NULL THEN id ELSE 3 END = 0;
SELECT v FROM t WHERE NOT (v BETWEEN 3 AND 1 OR id = 1);
SELECT p FROM tagged WHERE NOT (id BETWEEN 3 AND 1 OR startsWith(s, 'A'));
SELECT t.v FROM tagged AS a FULL JOIN t ON a.id + 1 = t.id WHERE toDate(a.d) > '1970-01-05';
SELECT s FROM t WHERE (id != 1 AND v BETWEEN 3 AND 1) OR id <= 30;
SELECT s FROM t WHERE if(0, 1, id) >= 2;
SELECT s FROM t WHERE if(1, id >= 2, 0);
SELECT s FROM (SELECT id, s, v, 0.5 AS f FROM t) WHERE if(f = 0, v, 0) = 1 OR id >= 2;
