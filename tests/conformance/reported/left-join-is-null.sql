-- The usual anti join finds nothing: without join_use_nulls an unmatched row is padded with defaults, never NULL.
CREATE TABLE pupil (pupil_no UInt32) ENGINE = MergeTree ORDER BY pupil_no SETTINGS index_granularity = 128;
CREATE TABLE essay (pupil_no UInt32, words UInt32) ENGINE = MergeTree ORDER BY pupil_no SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO pupil SELECT number + 1 FROM numbers(2000);
INSERT INTO essay SELECT number * 2 + 1, 500 FROM numbers(2000);

-- case: missing
SELECT count() FROM pupil AS p LEFT JOIN essay AS e ON e.pupil_no = p.pupil_no WHERE e.pupil_no IS NULL;
-- case: missing-intended
SELECT count() FROM pupil AS p LEFT JOIN essay AS e ON e.pupil_no = p.pupil_no WHERE e.pupil_no IS NULL SETTINGS join_use_nulls = 1;
-- case: counted
SELECT count(e.words), avg(e.words) FROM pupil AS p LEFT JOIN essay AS e ON e.pupil_no = p.pupil_no;
-- case: counted-intended
SELECT count(e.words), avg(e.words) FROM pupil AS p LEFT JOIN essay AS e ON e.pupil_no = p.pupil_no SETTINGS join_use_nulls = 1;
