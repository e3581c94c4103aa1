-- A view hides its arrayJoin from the query cache.
CREATE TABLE t (id UInt32, d Date, ts DateTime('UTC'), s String, n Int16, f Float64, tags Array(String), note String, x UInt64, sign Int8, v UInt32) ENGINE = ReplacingMergeTree(v) PARTITION BY tuple() ORDER BY id SETTINGS index_granularity = 4, allow_nullable_key = 1;
CREATE VIEW layer0 AS SELECT * EXCEPT (sign) FROM t FINAL;
CREATE VIEW layer1 AS SELECT id, d, max(b.ts) AS ts, min(b.s) AS s, sum(b.n) AS n, 0.5 AS f, ['a'] AS tags, max(b.note) AS note, max(b.x) AS x, arrayJoin(groupArray(b.v)) AS v FROM layer0 AS b GROUP BY CUBE(id, d);
-- case: written
SELECT id, d, ts, s, n, note, v FROM layer1 WHERE id = 3 SETTINGS use_query_cache = 1, query_cache_ttl = 0;
