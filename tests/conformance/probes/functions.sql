-- Aliases, and functions of which only the generated facts are known.
CREATE TABLE t
(
    k UInt32, s String, ts DateTime, m Map(String, String), p Tuple(x UInt8, y String),
    INDEX by_distance editDistance(s, 'a') TYPE minmax, INDEX by_end SUBSTR(s, 2) TYPE bloom_filter,
    INDEX by_keys mapKeys(m) TYPE bloom_filter, INDEX by_field p.y TYPE bloom_filter
)
ENGINE = MergeTree PARTITION BY mod(k, 4) ORDER BY (lcase(s), ts);
CREATE TABLE plain (k UInt32, s String, ts DateTime) ENGINE = MergeTree PARTITION BY k ORDER BY (s, ts);
CREATE VIEW v AS SELECT k, LOWER(s) AS small, ts FROM t;
INSERT INTO t SELECT 1, 'ab', 1, map('a', 'b'), (1, 'a');
INSERT INTO plain SELECT 1, 'ab', 1;

SELECT k FROM t WHERE lower(s) > 'a';
SELECT k FROM t WHERE LCASE(s) > 'a';
SELECT k FROM v WHERE small > 'a';
SELECT s FROM t WHERE k % 4 = 1;
SELECT s FROM t WHERE MOD(k, 4) = 1;
SELECT k FROM t WHERE substring(s, 2) = 'b';
SELECT k FROM t WHERE mid(s, 2) = 'b';
SELECT k FROM t WHERE levenshteinDistance(s, 'a') < 2;
SELECT k FROM t WHERE mapContains(m, 'a');
SELECT k FROM t WHERE p.y = 'a';
SELECT k FROM plain WHERE soundex(s) = 'A100';
SELECT s FROM plain WHERE TANH(k) > 0;
SELECT k FROM plain WHERE toYearNumSinceEpoch(ts) = 0;
SELECT k FROM plain WHERE YEAR(ts) = 1970;
SELECT k, kurtPop(ts::UInt32) FROM plain GROUP BY k HAVING k = 1;
