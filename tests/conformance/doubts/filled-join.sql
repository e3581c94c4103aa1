-- The engine looks rows up in such a right side, and copies no filter from it.
CREATE TABLE t (k UInt32, z UInt32) ENGINE = MergeTree ORDER BY k;
CREATE TABLE filled (k UInt32, y UInt32) ENGINE = Join(ALL, INNER, k);
INSERT INTO t SELECT number, number FROM numbers(100);
INSERT INTO filled SELECT 7, 7;

SELECT z FROM t JOIN filled ON t.k = filled.k WHERE filled.k = 7;
