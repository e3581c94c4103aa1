-- To be in the function table is not to be modelled.
CREATE TABLE t (x Float64, y Float64, d Date) ENGINE = MergeTree ORDER BY (x, y, d);
CREATE TABLE aliased (k UInt32, ts DateTime) ENGINE = MergeTree ORDER BY toStartOfFiveMinute(ts);
INSERT INTO t VALUES (1, 1, 1);
INSERT INTO aliased VALUES (1, 1);

SELECT d FROM t WHERE pointInPolygon((x, y), [(0, 0), (0, 2), (2, 2), (2, 0)]);
SELECT x FROM t WHERE toDaysInMonth(d) = 31;
SELECT k FROM aliased WHERE toStartOfFiveMinute(ts) < '2026-01-01';
