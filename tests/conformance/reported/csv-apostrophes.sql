CREATE TABLE t (id UInt64, s String, INDEX ix s TYPE bloom_filter GRANULARITY 1) ENGINE = MergeTree ORDER BY id;
INSERT INTO t FORMAT CSV 1,it's
;
ALTER TABLE t DROP INDEX ix;
INSERT INTO t FORMAT CSV 2,that's
;
-- case: dropped-index
SELECT id FROM t WHERE s = 'x';
