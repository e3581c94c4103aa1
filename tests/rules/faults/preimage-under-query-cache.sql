-- This preimage calls timezone(), which the query cache refuses.
CREATE TABLE t (id Int64, d Date, ts DateTime('UTC'), s String, n Int16, f Float64, tags Array(String), note String, x Float32, sign Int8, v UInt32, INDEX i n TYPE minmax GRANULARITY 1, INDEX j d TYPE minmax GRANULARITY 2) ENGINE = ReplacingMergeTree PARTITION BY tuple() ORDER BY (s, ts) SETTINGS index_granularity = 4, allow_nullable_key = 1;
-- case: written
SELECT id + 1 AS id, s, note FROM t FINAL WHERE toDateTime(d) = '2026-03-29 12:00:00' SETTINGS use_query_cache = 1, query_cache_ttl = 0;
