-- Bloom filters and text indexes, each beside the others on one column.
CREATE TABLE t
(
    k UInt32, s String, c String, a Array(String), m Map(String, String), l String, tag LowCardinality(String),
    INDEX tokens s TYPE tokenbf_v1(256, 2, 0), INDEX grams s TYPE ngrambf_v1(3, 256, 2, 0), INDEX whole s TYPE bloom_filter,
    INDEX words c TYPE text(tokenizer = 'splitByNonAlpha'),
    INDEX items a TYPE bloom_filter, INDEX item_words a TYPE text(tokenizer = 'splitByNonAlpha'),
    INDEX value_tokens mapValues(m) TYPE tokenbf_v1(256, 2, 0), INDEX key_filter mapKeys(m) TYPE bloom_filter,
    INDEX lowered lower(l) TYPE tokenbf_v1(256, 2, 0), INDEX tags tag TYPE bloom_filter
)
ENGINE = MergeTree ORDER BY k;
INSERT INTO t SELECT 1, 'abc', 'abc', ['x'], map('a', 'x'), 'abc', 'a';

SELECT * FROM t WHERE s = '';
SELECT * FROM t WHERE tag = '';
SELECT * FROM t WHERE s GLOBAL IN (SELECT 'a');
SELECT * FROM t WHERE match(s, 'abc.*def');
SELECT * FROM t WHERE match(s, 'ab.*c');
SELECT * FROM t WHERE match(s, '[0-9]+');
SELECT * FROM t WHERE s LIKE concat('%', 'abc', '%');
SELECT * FROM t WHERE hasTokenCaseInsensitive(l, 'abc');
SELECT * FROM t WHERE c NOT IN ('a');
SELECT * FROM t WHERE c NOT LIKE '% abc %';
SELECT * FROM t WHERE NOT hasToken(c, 'abc');
SELECT * FROM t WHERE hasPhrase(c, 'a b');
SELECT * FROM t WHERE has(a, 'x');
SELECT * FROM t WHERE has(a, '');
SELECT * FROM t WHERE hasAny(['x'], a);
SELECT * FROM t WHERE indexOf(a, 'x') > 0;
SELECT * FROM t WHERE indexOf(a, 'x') = 0;
SELECT * FROM t WHERE m['a'] = 'x';
SELECT * FROM t WHERE m['a'] = '';
SELECT * FROM t WHERE m['a'] IN ('x', 'y');
SELECT * FROM t WHERE m['a'] LIKE '%abc%';
