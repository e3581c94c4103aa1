-- What the analyzer makes of one clause: comparison chains, folding, periods as ranges, casts that hide a condition.
CREATE TABLE t (k UInt32, j UInt32, d Date, ts DateTime, v UInt32, w UInt32, n Nullable(UInt32), INDEX iv v TYPE minmax)
ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY (k, j);
CREATE TABLE coded (k UInt32, tag LowCardinality(String), n Nullable(UInt32), ts DateTime, v UInt8)
ENGINE = MergeTree PARTITION BY tag ORDER BY (intHash32(k), tag, n, toStartOfHour(ts)) SETTINGS allow_nullable_key = 1;
CREATE VIEW starting AS SELECT * FROM coded WHERE tag LIKE concat({prefix:String}, '%');
CREATE VIEW among AS SELECT * FROM t WHERE empty({keys:Array(UInt32)}) OR has({keys:Array(UInt32)}, k);
INSERT INTO t SELECT number % 50, number, toDate('2026-01-01') + number % 80, 0, number, number, number FROM numbers(500);
INSERT INTO coded SELECT number, ['a', 'b'][number % 2 + 1], number, '2026-02-01 10:00:00', 1 FROM numbers(100);

-- A bound that the type or another bound implies is dropped, but only under an AND that cannot be NULL.
SELECT * FROM t WHERE k >= 0;
SELECT * FROM t WHERE k >= 0 AND v = 1;
SELECT * FROM t WHERE k >= 0 AND n = 1;
SELECT * FROM t WHERE (k >= 0 AND v = 1) OR w = 1;
SELECT * FROM coded WHERE k > 5 AND k != 2;
SELECT * FROM coded WHERE k > 5 AND k != 7;

-- Contradictions and transitive bounds are found among the operands of one AND alone.
SELECT * FROM t WHERE k = 1 AND k = 2;
SELECT * FROM t WHERE k = 1 AND k = 2 AND n = 1;
SELECT * FROM t WHERE k BETWEEN 1 AND 5 AND k = 7;
SELECT * FROM t WHERE (k > 1 AND v = 1) AND k = 0;
SELECT * FROM t WHERE k = 1.5 AND v = 1;
SELECT * FROM t WHERE (k, j) = (-4, 1) AND v = 5;
SELECT * FROM t WHERE if(k BETWEEN 7 AND 3, 'a', 'b') != 'a';
SELECT * FROM t WHERE k = w AND w = 1;
SELECT * FROM t WHERE k = n AND n = 1;

-- An AND that shrinks to one test of a LowCardinality column is cast, and the indexes lose it.
SELECT * FROM coded WHERE tag != 'a' AND tag != 'b';
SELECT * FROM coded WHERE tag != 'a' AND tag != 'b' AND v = 1;
SELECT * FROM coded WHERE tag = 'a' AND v >= 0;
SELECT * FROM coded WHERE tag > 'a' AND tag > 'b';
SELECT * FROM coded WHERE tag BETWEEN 'a' AND 'b';
SELECT * FROM coded WHERE tag = 'a' AND 1;
SELECT * FROM coded WHERE tag = 'a' OR tag = 'b';

-- A period is a range if its number is any unsigned constant.
SELECT * FROM coded WHERE toYYYYMM(ts) = toYYYYMM(today());
SELECT * FROM t WHERE toYear(d) = 2025 + 1;
SELECT * FROM t WHERE toYear(d) = toYear(today()) - 1;
SELECT * FROM t WHERE toYear(d) = 1960;
SELECT * FROM t WHERE toYear(d) = 2026 AND d = '2025-01-01';

-- Constants.
SELECT * FROM t WHERE today() < '2019-01-01' OR k = 1;
SELECT * FROM t WHERE now() > '2019-01-01' AND k = 1;
SELECT * FROM t WHERE has([], k);
SELECT count() FROM t WHERE (k = 7 AND j = 1) OR (w = 1 AND v IS NULL);
SELECT * FROM starting(prefix = 'a');
SELECT * FROM among(keys = []);
SELECT * FROM among(keys = [1]);

-- Operators at the edge of what a key takes.
SELECT * FROM t WHERE NOT (k <=> 1);
SELECT * FROM t WHERE NOT indexHint(k = 1);
SELECT * FROM t WHERE toNullable(k) IS NULL;
SELECT * FROM coded WHERE n;
SELECT * FROM coded WHERE k = -1;

-- Min-Max counts as a skip index.
SELECT * FROM t WHERE d = '2026-01-01' SETTINGS use_skip_indexes = 0;

-- A constant of another type than the key's.
CREATE TABLE priced (kind Enum8('a' = 1, 'b' = 2), price Decimal(10, 2), s String, v UInt8, low String ALIAS lower(s), INDEX by_low low TYPE bloom_filter)
ENGINE = MergeTree ORDER BY (kind, price, s);
INSERT INTO priced VALUES ('a', 1, 'a', 1);
SELECT * FROM priced WHERE price > 1;
SELECT * FROM priced WHERE price > 1.5;
SELECT * FROM priced WHERE kind = 'a' AND kind = 'b';
SELECT * FROM priced WHERE s != '' AND s = '';
SELECT * FROM priced WHERE lower(s) = 'a';
