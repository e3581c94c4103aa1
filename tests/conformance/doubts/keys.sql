-- Keys and indexes that the engine uses for fewer conditions, or for more, than their expressions suggest.
CREATE TABLE t (k Nullable(UInt32), j UInt32, ts DateTime, p String, INDEX by_j j TYPE set(9),
    INDEX by_period toStartOfInterval(ts, INTERVAL 2 HOUR) TYPE minmax) ENGINE = MergeTree ORDER BY k SETTINGS allow_nullable_key = 1;
CREATE TABLE u (k UInt32, d Date, signed Int32) ENGINE = MergeTree ORDER BY tuple();
CREATE TABLE periods (ts DateTime, p String) ENGINE = MergeTree ORDER BY toStartOfInterval(ts, INTERVAL 2 HOUR);
INSERT INTO t VALUES (1, 1, 1, 'a'), (3, 2, 2, 'b');
INSERT INTO u VALUES (1, 1, 1);
INSERT INTO periods VALUES (1, 'a');

SELECT p FROM t WHERE rand() > 0;
SELECT p FROM t WHERE indexHint(materialize(0));
SELECT p FROM t WHERE k IN (SELECT signed FROM u);
SELECT p FROM t WHERE CAST(k, 'Bool') = 1;
SELECT p FROM t WHERE toStartOfInterval(ts, INTERVAL 2 HOUR) = '2026-01-01 00:00:00';
SELECT p FROM periods WHERE toStartOfInterval(ts, INTERVAL 2 HOUR) = '2026-01-01 00:00:00';

-- A condition over both sides of a join, on keys of different types.
SELECT p, signed FROM t JOIN u ON t.k = u.k AND t.j = u.signed WHERE (t.k = 1 AND signed = 1) OR signed > 7;

-- The nearer of two filters may pass GROUPING SETS alone.
SELECT * FROM (SELECT * FROM (SELECT k, j, max(p) AS most FROM t GROUP BY GROUPING SETS ((k), (k, j))) WHERE k = 1) WHERE most = 'a';
