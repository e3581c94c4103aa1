-- A CTE is a name, not a result: each use scans again.
CREATE TABLE step (run UInt32, step_no UInt8, output String) ENGINE = MergeTree ORDER BY (run, step_no) SETTINGS index_granularity = 128;
CREATE TABLE robot_mark (run UInt32, mark UInt8) ENGINE = MergeTree ORDER BY run SETTINGS index_granularity = 128;
CREATE TABLE human_mark (run UInt32, mark UInt8) ENGINE = MergeTree ORDER BY run SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO step SELECT intDiv(number, 4), number % 4, concat(repeat(hex(sipHash64(number)), 4), if(number % 9000 = 7, ' panic', '')) FROM numbers(2000);
INSERT INTO robot_mark SELECT number, number % 5 FROM numbers(2000);
INSERT INTO human_mark SELECT number, number % 7 FROM numbers(2000);

-- case: three-uses
WITH broken AS (SELECT DISTINCT run FROM step WHERE output LIKE '%panic%') SELECT 'robot' AS who, sum(mark) AS n FROM robot_mark WHERE run IN (SELECT run FROM broken) UNION ALL SELECT 'human', sum(mark) FROM human_mark WHERE run IN (SELECT run FROM broken) UNION ALL SELECT 'runs', count() FROM broken;
-- case: three-uses-rewritten
WITH (SELECT groupArray(run) FROM (SELECT DISTINCT run FROM step WHERE output LIKE '%panic%')) AS runs, broken AS (SELECT arrayJoin(runs) AS run) SELECT 'robot' AS who, sum(mark) AS n FROM robot_mark WHERE run IN (SELECT run FROM broken) UNION ALL SELECT 'human', sum(mark) FROM human_mark WHERE run IN (SELECT run FROM broken) UNION ALL SELECT 'runs', count() FROM broken;
-- case: three-uses-rewritten-materialized
WITH broken AS MATERIALIZED (SELECT DISTINCT run FROM step WHERE output LIKE '%panic%') SELECT * FROM (SELECT 'robot' AS who, sum(mark) AS n FROM robot_mark WHERE run IN (SELECT run FROM broken) UNION ALL SELECT 'human', sum(mark) FROM human_mark WHERE run IN (SELECT run FROM broken) UNION ALL SELECT 'runs', count() FROM broken) SETTINGS enable_materialized_cte = 1;
-- A filter does not enter a MATERIALIZED CTE that is used twice.
-- case: filter-over-materialized
WITH s AS MATERIALIZED (SELECT run, output FROM step) SELECT sum(length(a.output)) FROM s AS a INNER JOIN s AS b ON a.run = b.run WHERE a.run = 5 SETTINGS enable_materialized_cte = 1;
-- case: filter-over-plain
WITH s AS (SELECT run, output FROM step) SELECT sum(length(a.output)) FROM s AS a INNER JOIN s AS b ON a.run = b.run WHERE a.run = 5;
