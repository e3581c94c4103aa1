-- A function that becomes a subcolumn: harmless on a table, but through a view or a Merge table it hides the column.
CREATE TABLE t
(
    k UInt32, s String, n Nullable(UInt32), a Array(String), m Map(String, String), e Map(String, String), p Tuple(x UInt8, y UInt8),
    INDEX keys mapKeys(m) TYPE bloom_filter, INDEX element e['a'] TYPE bloom_filter,
    INDEX size length(a) TYPE minmax, INDEX field p.x TYPE minmax
)
ENGINE = ReplacingMergeTree PARTITION BY (s, n) ORDER BY (s, n) SETTINGS allow_nullable_key = 1;
CREATE VIEW v AS SELECT * FROM t;
CREATE TABLE merged AS t ENGINE = Merge(default, '^t$');
CREATE TABLE spread AS t ENGINE = Distributed(local, default, t);
INSERT INTO t SELECT 1, 'a', 1, ['a'], map('a', 'b'), map('a', 'b'), (1, 2);

SELECT k FROM t WHERE s != '';
SELECT k FROM v WHERE s != '';
SELECT k, s FROM v WHERE s != '';
SELECT k FROM v WHERE s != '' AND s != 'x';
SELECT k FROM v WHERE s != '' SETTINGS optimize_functions_to_subcolumns = 0;
SELECT k FROM (SELECT * FROM v) WHERE s != '';
SELECT k FROM (SELECT k, s FROM v WHERE s != '');
SELECT k FROM (SELECT k, empty(s) AS blank FROM v) WHERE blank;
SELECT k FROM merged WHERE s != '';
SELECT k FROM spread WHERE s != '';
SELECT v.k FROM numbers(3) AS z LEFT JOIN v ON v.k = z.number WHERE s != '';
SELECT k FROM t WHERE n IS NULL;
SELECT k FROM v WHERE n IS NULL;
SELECT k, n FROM v WHERE n IS NOT NULL;
SELECT k FROM v WHERE length(a) > 1;
SELECT k FROM v WHERE mapContains(m, 'a');
SELECT k, m FROM v WHERE mapContains(m, 'a');

-- An element of a map, or a field, is a subcolumn even where the whole is read too.
SELECT k FROM t WHERE m['a'] = 'b';
SELECT k, m FROM v WHERE m['a'] = 'b';
SELECT k FROM t WHERE e['a'] = 'b';
SELECT k FROM t FINAL WHERE e['a'] = 'b';
SELECT k FROM (SELECT * FROM t) WHERE e['a'] = 'b';
SELECT k FROM spread WHERE e['a'] = 'b';
SELECT k FROM t WHERE p.x = 1;
SELECT k, p FROM v WHERE p.x = 1;

-- For PREWHERE, two subcolumns are two columns.
SELECT p.y FROM t WHERE p.x = 1;
SELECT p.x FROM t WHERE p.x = 1;
SELECT m FROM t WHERE m['a'] = 'b';
