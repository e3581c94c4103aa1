-- A filter outside a view is recognised in the printed query, where its casts are written ones.
CREATE TABLE t (id UInt32, d Date, ts DateTime('UTC'), s String, n Int16, f Float64, tags Array(String), note String, x UInt64, sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY tuple() ORDER BY id SETTINGS index_granularity = 4, allow_nullable_key = 1;
CREATE TABLE u (id UInt32, d Date, ts DateTime('UTC'), s String, n SimpleAggregateFunction(sum, Int64), f Float64, tags Array(String), note String, x UInt64, sign Int8, v UInt32) ENGINE = AggregatingMergeTree PARTITION BY tuple() ORDER BY (toYYYYMM(d), id) SETTINGS index_granularity = 4, allow_nullable_key = 1, allow_dimensions_outside_sorting_key = 1;
CREATE VIEW other AS SELECT id, d, ts, s, n, f, tags, note, x, v FROM u FINAL;
CREATE VIEW layer0 AS SELECT id, d, ts, s, n, f, tags, note, x, v FROM t FINAL;
-- case: written
SELECT * FROM layer0 INNER JOIN other ON layer0.id = other.id WHERE addDays(other.d, 1) < '2105-12-31';
