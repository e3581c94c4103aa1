-- additional_table_filters reaches every read of a table in the view, and every source that has its name as an alias.
CREATE TABLE t (id UInt32, d Date, s String) ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY id;
CREATE TABLE other (id UInt32, d Date) ENGINE = MergeTree ORDER BY id;
CREATE TABLE every AS t ENGINE = Merge(currentDatabase(), '^t$');
INSERT INTO t SELECT number % 50, toDate('2026-01-01') + number, 'it''s \\ ' || toString(number) FROM numbers(100);
INSERT INTO other SELECT number, '2020-01-01' FROM numbers(50);
CREATE VIEW paired AS SELECT addDays(a.d, 1) AS next, b.s AS s FROM t AS a JOIN t AS b ON a.id = b.id;
CREATE VIEW counted AS SELECT addDays(d, 1) AS next, (SELECT count() FROM t) AS total FROM t;
CREATE VIEW aliased AS SELECT addDays(a.d, 1) AS next FROM t AS a JOIN other AS t ON a.id = t.id;
CREATE VIEW merged AS SELECT addDays(d, 1) AS next FROM t WHERE id IN (SELECT id FROM every WHERE d < '2026-02-01');
CREATE VIEW by_function AS SELECT addDays(d, 1) AS next FROM t WHERE id IN (SELECT id FROM merge('^t$') WHERE d < '2026-02-01');
CREATE VIEW branches AS SELECT addDays(d, 1) AS next FROM t UNION ALL SELECT addDays(d, 60) FROM t;
-- case: self-join
SELECT * FROM paired WHERE next > '2026-03-01';
-- case: scalar-subquery
SELECT * FROM counted WHERE next > '2026-03-01';
-- case: alias-of-another-table
SELECT * FROM aliased WHERE next > '2026-03-01';
-- case: merge-table
SELECT * FROM merged WHERE next > '2026-03-01';
-- case: table-function
SELECT * FROM by_function WHERE next > '2026-03-01';
-- case: branches-that-want-different-rows
SELECT * FROM branches WHERE next > '2026-03-01';
-- case: settings-of-the-last-branch
SELECT count() FROM paired WHERE next > '2026-03-01' UNION ALL SELECT 1 SETTINGS max_rows_in_set = 1, set_overflow_mode = 'break';
