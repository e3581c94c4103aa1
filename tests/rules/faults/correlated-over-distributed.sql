-- A view hides its Distributed table from the refusal of correlated subqueries.
CREATE TABLE t (id Int64, d Date, ts DateTime('UTC'), s String, n Int16, f Float64, tags Array(String), note String, x Int128, sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY tuple() ORDER BY id SETTINGS index_granularity = 2, allow_nullable_key = 1;
CREATE TABLE t_all AS t ENGINE = Distributed(pair, default, t);
CREATE TABLE u (id UInt32, d Date, ts DateTime('UTC'), s String, n Int16, f Float64, tags Array(String), note String, x Int128, sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY tuple() ORDER BY id SETTINGS index_granularity = 4, allow_nullable_key = 1;
CREATE VIEW layer0 AS SELECT id, d, ts, s, n, f, tags, note, x, v FROM t_all FINAL;
-- case: written
SELECT id, note, s FROM layer0 AS outside WHERE id = 3 AND EXISTS (SELECT 1 FROM u WHERE u.id = outside.id AND u.n = 3);
