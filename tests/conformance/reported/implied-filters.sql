-- What an OR over a join implies for one side.
CREATE TABLE t (id UInt32, d Date, n Int32, v UInt32, p String, INDEX by_n n TYPE minmax) ENGINE = MergeTree ORDER BY id;
CREATE TABLE u (id UInt32, d Date, s String, p String) ENGINE = MergeTree ORDER BY d;
INSERT INTO t VALUES (1, 1, 1, 1, 'a');
INSERT INTO u VALUES (1, 1, 'a', 'a');

-- case: nested-or
SELECT t.p, u.p FROM t JOIN u ON t.id = u.id WHERE u.d = '2026-01-01' OR (t.v = 1 AND (u.d = '2026-02-01' OR (t.v = 2 AND u.d = '2026-03-01')));
-- case: past-an-unused-window
SELECT a.p FROM (SELECT *, sum(v) OVER (PARTITION BY id) AS total FROM t) AS a LEFT JOIN u USING (id) WHERE (u.s = 'a' AND n = 1) OR n = 2;
-- case: padding-that-the-model-cannot-compute
SELECT t.p FROM t FULL JOIN u ON t.id = u.id WHERE u.d != '2026-01-01' AND (addMonths(u.d, 1) > '2026-03-28' OR (t.v = 1 AND u.s = 'a'));
-- case: null-padding-below-a-not
SELECT t.p FROM t FULL JOIN (SELECT toNullable(id) AS k, d FROM u) AS b ON t.id = b.k WHERE (NOT (b.k = 5) AND b.d < '2026-01-01') OR (t.v = 1 AND b.k < 12 AND b.d < '2026-02-01');
