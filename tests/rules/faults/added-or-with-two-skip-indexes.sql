-- With two skip indexes, the engine misjudges `CAST(id, 'Int8') = 40 AND (id >= 128 OR id = 40)`.
CREATE TABLE t (id UInt32, p String, INDEX mm id TYPE minmax GRANULARITY 1, INDEX bf id TYPE bloom_filter GRANULARITY 1) ENGINE = MergeTree PARTITION BY intDiv(id, 500) ORDER BY id SETTINGS index_granularity = 4;
INSERT INTO t SELECT number * 40, 'p' FROM numbers(60);
-- case: narrowing-cast
SELECT id FROM t WHERE CAST(id, 'Int8') = 40;
