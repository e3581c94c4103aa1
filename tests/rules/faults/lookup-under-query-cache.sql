-- The query cache refuses a query with arrayJoin or getSetting.
CREATE TABLE t (id UInt64, s String, p String) ENGINE = ReplacingMergeTree ORDER BY id;
INSERT INTO t VALUES (1, 'a', 'x');
-- case: query-cache
SELECT * FROM t FINAL WHERE s = 'a' SETTINGS use_query_cache = 1;
