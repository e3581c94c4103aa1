-- Joins: what an OR implies for each side, what turns an outer join into an inner one, what crosses by equal keys.
CREATE TABLE t (k UInt32, j UInt32, d Date, v UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY (k, j);
CREATE TABLE u (k UInt32, c String, z UInt32, e Date) ENGINE = MergeTree PARTITION BY c ORDER BY k;
CREATE TABLE x (k UInt32, y UInt32) ENGINE = MergeTree ORDER BY k;
CREATE TABLE narrow (k UInt8, y UInt32) ENGINE = MergeTree ORDER BY k;
CREATE TABLE spread_t AS t ENGINE = Distributed(local, default, t);
CREATE TABLE spread_u AS u ENGINE = Distributed(local, default, u);
INSERT INTO t SELECT number % 50, number, toDate('2026-01-01') + number % 80, number FROM numbers(500);
INSERT INTO u SELECT number, ['DE', 'FR'][number % 2 + 1], number, '2026-01-05' FROM numbers(100);
INSERT INTO x SELECT number, number FROM numbers(70);
INSERT INTO narrow SELECT * FROM x;

-- An OR of ANDs.
SELECT v, z FROM t INNER JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t RIGHT JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t FULL JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t LEFT ANY JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t RIGHT ANY JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t LEFT SEMI JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t RIGHT SEMI JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t LEFT ANTI JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE (t.k = 3 AND c = '') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t FULL JOIN u ON t.k = u.k WHERE (t.k = 0 AND c = '') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t, u WHERE (t.k = 3 AND c = 'FR') OR (t.k = 4 AND c = 'DE');
SELECT v, z FROM t JOIN u ON t.k = u.k WHERE t.k = 3 OR u.k = 2;

-- Whether the filter rejects a padded row.
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE e > today() - 30;
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE e < now() - INTERVAL 1 MONTH;
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE e >= toDate('2026-01-01') + INTERVAL 1 DAY;
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE z / 2 > 10;
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE ((v = 3 AND z = 1) OR (v = 4 AND z = 2)) AND c != 'x';
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE c = 'FR' AND v IN (SELECT y FROM x);
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE c = 'FR' AND z IN (SELECT y FROM x);
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE c = 'FR' AND rand() > 1;
SELECT v, z FROM t LEFT ANTI JOIN u ON t.k = u.k WHERE u.k = 3;

-- Under join_use_nulls the padded side is seen through toNullable.
SELECT v, z FROM t RIGHT JOIN u ON t.k = u.k WHERE d >= '2026-02-01' SETTINGS join_use_nulls = 1;
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE u.k IS NOT NULL SETTINGS join_use_nulls = 1;
SELECT v, z FROM t LEFT JOIN u ON t.k = u.k WHERE coalesce(c, 'x') = 'FR' SETTINGS join_use_nulls = 1;

-- Equal keys.
SELECT v, z FROM t, u, x WHERE t.k = u.k AND u.k = x.k AND t.k IN (1, 2);
SELECT v, z FROM t JOIN u ON (t.k, t.j) = (u.k, u.z) WHERE t.k = 1;
SELECT v, z FROM spread_t AS a GLOBAL JOIN spread_u AS b ON a.k = b.k WHERE a.k = 1;
SELECT v, z FROM t GLOBAL JOIN spread_u AS b ON t.k = b.k WHERE t.k = 1;

-- A constant that comes up through a join is not folded.
SELECT v, z FROM (SELECT *, 'a' AS s FROM t) AS l JOIN u ON l.k = u.k WHERE (l.k = 1 AND s = 'b') OR (d = '2026-01-26' AND l.k = 2);

-- What an OR implies arrives too late for the indexes below anything but a projection.
SELECT v, z FROM (SELECT k, j, v FROM t WHERE d > '2026-01-01') AS g JOIN u ON g.v = u.k WHERE g.k = 3 OR (j > 5 AND z > 1);
SELECT v, z FROM (SELECT k, j, sum(v) AS v FROM t GROUP BY k, j) AS g JOIN u ON g.v = u.k WHERE g.k = 3 OR (j > 5 AND z > 1);
SELECT v, z FROM (SELECT DISTINCT k, j, v FROM t) AS g JOIN u ON g.v = u.k WHERE g.k = 3 OR (j > 5 AND z > 1);

-- An OR implies nothing by a USING column that has to be widened.
SELECT v, y FROM t RIGHT JOIN narrow USING (k) WHERE k = 3 OR (k = 2 AND v = 1);
SELECT v, y FROM narrow INNER JOIN t USING (k) WHERE k = 3 OR (k = 2 AND v = 1);
SELECT v, y FROM t INNER JOIN narrow USING (k) WHERE k = 3 OR (k = 2 AND y = 1);

-- A filter over both sides makes the join an inner one too late for its ON to reach the preserved side.
SELECT d, e FROM t LEFT JOIN u ON t.k = u.k AND t.k < 5 WHERE (z = 1 AND v = 2) OR (z = 2 AND v = 3);
SELECT d, e FROM t RIGHT JOIN u ON t.k = u.k AND t.k < 5 WHERE if(v != 4 OR z != 1, 'a', 'b') = 'c';
