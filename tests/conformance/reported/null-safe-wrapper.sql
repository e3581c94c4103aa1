-- A query generator wraps every comparison in ifNull(..., 0) and every argMax in a tuple.
CREATE TABLE unit (tenant UInt16, kind UInt8, code String, owner Nullable(String), notes String, saved UInt32, INDEX by_owner owner TYPE bloom_filter GRANULARITY 1) ENGINE = ReplacingMergeTree(saved) ORDER BY (tenant, kind, code) SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO unit SELECT 1, if(number < 500, 0, 1 + number % 4), concat('c', toString(number)), if(number % 7 = 0, NULL, concat('o', toString(number))), repeat(hex(sipHash64(number)), 8), 1 FROM numbers(2000);
INSERT INTO unit SELECT 1, if(number * 3 < 500, 0, 1 + number * 3 % 4), concat('c', toString(number * 3)), NULL, 'x', 2 FROM numbers(2000);

-- case: group-key
SELECT count(), sum(sipHash64(n)) FROM (SELECT kind AS k, code, tupleElement(argMax(tuple(notes), saved), 1) AS n FROM unit WHERE equals(tenant, 1) GROUP BY kind, code) WHERE ifNull(equals(k, 0), 0);
-- case: group-key-rewritten
SELECT count(), sum(sipHash64(n)) FROM (SELECT kind AS k, code, tupleElement(argMax(tuple(notes), saved), 1) AS n FROM unit WHERE equals(tenant, 1) GROUP BY kind, code) WHERE k = 0;
-- case: skip-index
SELECT code, notes FROM unit WHERE tenant = 1 AND ifNull(equals(owner, 'o701'), 0);
-- case: skip-index-rewritten
SELECT code, notes FROM unit WHERE tenant = 1 AND owner = 'o701';
-- case: latest-in-a-tuple
SELECT code, n FROM (SELECT code, tupleElement(argMax(tuple(owner), saved), 1) AS o, tupleElement(argMax(tuple(notes), saved), 1) AS n FROM unit WHERE tenant = 1 GROUP BY kind, code) WHERE ifNull(equals(o, 'o701'), 0);
-- case: latest-in-a-tuple-rewritten
SELECT code, n FROM (SELECT code, tupleElement(argMax(tuple(owner), saved), 1) AS o, tupleElement(argMax(tuple(notes), saved), 1) AS n FROM unit WHERE tenant = 1 AND (kind, code) IN (SELECT kind, code FROM unit WHERE tenant = 1 AND owner = 'o701') GROUP BY kind, code) WHERE ifNull(equals(o, 'o701'), 0);
-- case: latest-by-max-version
SELECT code, notes FROM unit WHERE tenant = 1 AND owner = 'o701' AND (kind, code, saved) IN (SELECT kind, code, max(saved) FROM unit WHERE tenant = 1 GROUP BY kind, code);
-- case: latest-by-max-version-rewritten
SELECT code, notes FROM unit WHERE tenant = 1 AND owner = 'o701' AND (kind, code, saved) IN (SELECT kind, code, max(saved) FROM unit WHERE tenant = 1 AND (kind, code) IN (SELECT kind, code FROM unit WHERE tenant = 1 AND owner = 'o701') GROUP BY kind, code);
