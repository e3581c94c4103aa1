-- The few shapes that the model follows under the old analyzer, and some beside them.
SET enable_analyzer = 0;
CREATE TABLE t (k UInt32, j Int64, f Float64, n Nullable(UInt32), p String, doubled UInt64 ALIAS k * 2, INDEX by_f f TYPE minmax, INDEX by_n n TYPE bloom_filter)
    ENGINE = MergeTree PARTITION BY intDiv(j, 50) ORDER BY (k, j);
INSERT INTO t SELECT number, number, number, number, 'p' FROM numbers(100);
SELECT p FROM t WHERE k = 3;
SELECT p FROM t WHERE j > 3;
SELECT p FROM t WHERE 3 < k AND f < 2.5;
SELECT p FROM t WHERE k + 1 = 3;
SELECT p FROM t WHERE k % 2 = 1;
SELECT p FROM t WHERE n = 3;
SELECT p FROM t WHERE k != 3;
SELECT p FROM t WHERE k > 3 AND k > 5;
SELECT p FROM t WHERE k > 5 AND k < 3;
SELECT p FROM t WHERE k >= 0 AND j = 3;
SELECT p FROM t WHERE k = 3 AND k = 4;
SELECT p FROM t PREWHERE k = 3 WHERE j = 3;
SELECT p FROM t WHERE doubled = 4;
SELECT p FROM t WHERE k = 3 ORDER BY f;
SELECT p FROM t WHERE k = 3 GROUP BY p;
SELECT p FROM t WHERE k = 3 OR j = 3;
SELECT p FROM t WHERE k = 3 UNION ALL SELECT p FROM t WHERE f = 1;
SELECT k FROM t WHERE k = 3;
SELECT count() FROM t WHERE k = 3 AND j = 3;
SELECT k + 1 AS next, p FROM t WHERE next = 3;
SELECT count() FROM (SELECT * FROM t WHERE k = 3);
SELECT k FROM (SELECT k, p FROM t WHERE k = 3);
SELECT p FROM (SELECT * FROM t) WHERE k = 3;
