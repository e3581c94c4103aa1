-- Inside the subquery the shards would compute the condition, and their column has another type.
CREATE TABLE t (id Int64, d Date, ts DateTime('UTC'), s String, n Nullable(Int32), f Float64, tags Array(String), note String, x FixedString(3), sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY tuple() ORDER BY id SETTINGS index_granularity = 4, allow_nullable_key = 1;
CREATE TABLE t_all AS t ENGINE = Distributed(pair, default, t);
ALTER TABLE t MODIFY COLUMN n Nullable(Float64) SETTINGS mutations_sync = 1;
-- case: written
SELECT DISTINCT s, x FROM (SELECT * FROM t_all FINAL) WHERE least(n, id) = 3;
