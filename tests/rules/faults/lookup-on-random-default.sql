-- A column that was added with a random DEFAULT is computed anew at each read of an old part.
CREATE TABLE t (id UInt64, p String) ENGINE = ReplacingMergeTree ORDER BY id;
INSERT INTO t SELECT number, 'x' FROM numbers(400);
ALTER TABLE t ADD COLUMN bucket UInt32 DEFAULT rand() % 4;
-- case: random-default
SELECT count() > 60, max(p) FROM t FINAL WHERE bucket = 2;
