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
SELECT s FROM t WHERE (id != -1 AND v BETWEEN 3 AND 1) OR id <= 30;
SELECT t.id FROM t LEFT JOIN u ON t.id = u.id WHERE (u.v = 1 AND t.v = 2) OR (tag = 'a' AND s = 'a');

-- A constant that does not fit its column keeps the engine from seeing that the AND is false.
CREATE TABLE typed (id UInt8, v UInt8, f Float32, price Decimal(9, 2), ts DateTime, s String) ENGINE = MergeTree ORDER BY id;
INSERT INTO typed (id) VALUES (1), (9);
SELECT s FROM typed WHERE (v = -4 AND f <= 0.1) OR id = 9;
SELECT s FROM typed WHERE (v > 7 AND v < 3 AND price <= 1.234) OR id = 9;
SELECT s FROM typed WHERE (v = -4 AND (v, ts) <= (300, toDateTime(0))) OR id = 9;
SELECT s FROM typed WHERE (v = -4 AND ts < toDateTime64('2026-01-01 10:00:00.5', 3)) OR id = 9;

-- What is false for every row, but not plainly, above a join, a GROUP BY or a window.
CREATE VIEW totals AS SELECT id, max(s) AS s, 0.5 AS weight FROM t GROUP BY id;
SELECT t.s FROM t FULL JOIN u ON t.id = u.id WHERE u.v = 1 OR (u.id >= -4 AND t.v BETWEEN 1 AND 0);
SELECT s FROM totals WHERE (s BETWEEN 'b' AND 'a' AND id = 9) AND id > -4;
SELECT s FROM totals JOIN u ON totals.id = u.id AND totals.id < 5 WHERE weight = 0;
SELECT s FROM totals WHERE NOT (weight < 1 OR toNullable(id) = 3);
SELECT s FROM (SELECT * FROM t QUALIFY row_number() OVER (PARTITION BY id ORDER BY v) = 1) WHERE (v BETWEEN 3 AND 0 AND id = 9) AND v != 300;
SELECT t.s FROM t ASOF LEFT JOIN u ON t.id = u.id AND t.v < u.v WHERE (t.v BETWEEN 3 AND 0 AND t.s = 'a') AND t.id >= -1;

-- A constant below a NOT, beside a test that a skip index would serve.
CREATE TABLE skipping (id UInt8, s String, n UInt8, v UInt8, INDEX by_s s TYPE bloom_filter, INDEX by_n n TYPE minmax) ENGINE = MergeTree ORDER BY id;
INSERT INTO skipping (id) VALUES (1), (9);
SELECT id FROM skipping WHERE NOT (v BETWEEN 3 AND 1 OR s != 'ab');
SELECT id FROM skipping WHERE NOT (1 AND n != 1);
SELECT id FROM skipping WHERE NOT (0 OR v = 1 OR n != 1);
