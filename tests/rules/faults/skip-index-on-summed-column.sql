-- A skip index sees each part's own value, not the sum that FINAL returns.
CREATE TABLE s (id UInt64, n UInt64, INDEX i n TYPE minmax GRANULARITY 1) ENGINE = SummingMergeTree ORDER BY id;
CREATE TABLE a (id UInt64, n SimpleAggregateFunction(sum, UInt64), INDEX i n TYPE minmax GRANULARITY 1) ENGINE = AggregatingMergeTree ORDER BY id;
SYSTEM STOP MERGES s;
SYSTEM STOP MERGES a;
INSERT INTO s VALUES (1, 5);
INSERT INTO s VALUES (1, 6);
INSERT INTO a VALUES (1, 5);
INSERT INTO a VALUES (1, 6);
-- case: summing-if
SELECT * FROM s FINAL WHERE if(n > 10, 'big', 'small') = 'big';
-- case: summing-tuple
SELECT * FROM s FINAL WHERE (n, id) > (10, 0);
-- case: aggregating-if
SELECT * FROM a FINAL WHERE if(n > 10, 'big', 'small') = 'big';
