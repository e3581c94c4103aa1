-- What the engine folds, factors or splits only in some places.
CREATE TABLE t (id UInt32, d Date, n Nullable(Int32), v UInt32, tags Array(String), p String) ENGINE = ReplacingMergeTree ORDER BY id;
CREATE TABLE u (id UInt32, s String) ENGINE = MergeTree ORDER BY id;
INSERT INTO t VALUES (1, 1, 1, 1, ['a'], 'a');
INSERT INTO u VALUES (1, 'a');

-- case: false-filter-above-array-join
SELECT p FROM (SELECT * FROM t WHERE v != 2) ARRAY JOIN tags AS tag WHERE id BETWEEN 300 AND 5;
-- case: constant-of-a-view-above-group-by
SELECT most FROM (SELECT id, max(p) AS most, 0.5 AS f FROM t GROUP BY id) WHERE NOT ((most = 'a' OR f < 1) AND id > 7);
-- case: factors-below-a-nested-and
SELECT p FROM t FINAL WHERE (p LIKE 'a%' AND (NOT (n IS NULL) AND ((id, d) = (11, toDate('2026-04-01')) OR (id, d) = (5, toDate('2026-04-01'))))) AND v > 1
SETTINGS optimize_move_to_prewhere_if_final = 1;
-- case: double-negation-above-full-join
SELECT p FROM t FULL JOIN u ON t.id = u.id AND t.id < 5 WHERE v > 1 AND NOT (NOT (p = 'a' AND s LIKE 'a%'));
