-- A filter from ON may stand between a view's indexes and what an OR implies.
CREATE TABLE t (id UInt8, s String, v UInt8) ENGINE = MergeTree ORDER BY s;
CREATE TABLE u (id Int64, day Date, v UInt8) ENGINE = MergeTree ORDER BY id;
INSERT INTO t VALUES (1, 'a', 1), (9, 'b', 1);
INSERT INTO u VALUES (1, '2026-01-01', 1), (9, '2026-01-02', 1);
CREATE VIEW all_u AS SELECT * FROM u;
CREATE VIEW joined AS SELECT b.id AS id, a.s AS s, a.v AS v FROM t AS a JOIN all_u AS b ON a.id = b.id AND b.day >= '2026-01-01';

SELECT v FROM joined WHERE (s = 'a' AND id = 1) OR id = 9;
SELECT a.v FROM all_u AS b JOIN t AS a ON a.id = b.id AND b.day >= '2026-01-01' WHERE (a.s = 'a' AND b.id = 1) OR b.id = 9;
