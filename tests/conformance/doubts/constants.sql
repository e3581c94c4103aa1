-- Whether the engine folds these depends on details that the model does not follow. It must not promise an index.
CREATE TABLE t (id UInt8, s String, v UInt8) ENGINE = MergeTree ORDER BY id;
CREATE TABLE u (id UInt8, tag LowCardinality(String), v UInt8) ENGINE = MergeTree ORDER BY id;
INSERT INTO t VALUES (1, 'a', 1), (9, 'b', 1);
INSERT INTO u VALUES (1, 'a', 1), (9, 'b', 1);
CREATE VIEW labelled AS SELECT id, s, 0.5 AS weight, ['a'] AS tags FROM t;

SELECT s FROM t WHERE multiIf(0, 1, 1, id, 3) >= 7;
SELECT s FROM t WHERE multiIf(0, 1, 1, 2, id) = 3 OR id >= 7;
SELECT s FROM t WHERE if(1, id, 1000) >= 7;
SELECT s FROM t WHERE if(1, id >= 7, NULL);
SELECT s FROM t WHERE if(today() > '2020-01-01', id, 1) >= 7;
SELECT s FROM (SELECT if(1, id, 1) AS x, s FROM t) WHERE x >= 7;
SELECT s FROM labelled WHERE if(weight = 0, 1, id) IN (7, 9);
SELECT s FROM labelled WHERE if(weight = 0, 1, id >= 7);
SELECT s FROM labelled WHERE NOT (id <= 0 OR has(tags, 'a'));
SELECT t.id FROM t LEFT JOIN u ON t.id = u.id WHERE (u.v = 1 AND t.v = 2) OR (tag = 'a' AND s = 'a');
