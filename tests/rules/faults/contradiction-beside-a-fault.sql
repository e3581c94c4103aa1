-- The CASE fails whenever it is computed, which beside bounds that contradict each other it never is.
CREATE TABLE t (id UInt32, d Date, ts DateTime('UTC'), s String, n Int16, f Float64, tags Array(String), note String, x DateTime64(3, 'UTC'), sign Int8, v UInt32) ENGINE = MergeTree PARTITION BY tuple() ORDER BY id SETTINGS index_granularity = 4, allow_nullable_key = 1;
-- case: written
SELECT * FROM t WHERE (CASE x WHEN '1970-01-05' THEN 'a' ELSE 'b' END = 'a') AND (d BETWEEN '2025-12-31' AND '1970-01-05');
