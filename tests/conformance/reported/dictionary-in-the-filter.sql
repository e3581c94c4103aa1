-- The engine turns dictGet(key) = c into a set of keys, but not dictGet(key) IN (...).
CREATE TABLE till (store UInt64, receipt UInt32, cents UInt32) ENGINE = MergeTree ORDER BY (store, receipt) SETTINGS index_granularity = 128;
CREATE TABLE store_list (store UInt64, town String) ENGINE = MergeTree ORDER BY store;
INSERT INTO store_list SELECT number, concat('town', toString(number % 100)) FROM numbers(190);
CREATE DICTIONARY stores (store UInt64, town String DEFAULT 'nowhere') PRIMARY KEY store SOURCE(CLICKHOUSE(TABLE 'store_list')) LAYOUT(HASHED()) LIFETIME(0);
CREATE VIEW till_by_town AS SELECT *, dictGet('stores', 'town', store) AS town FROM till;
SYSTEM STOP MERGES;
INSERT INTO till SELECT number % 200, number, number % 997 FROM numbers(2000);

-- case: equal
SELECT count(), sum(cents) FROM till WHERE dictGet('stores', 'town', store) = 'town7';
-- case: pattern
SELECT count(), sum(cents) FROM till WHERE dictGet('stores', 'town', store) LIKE 'town7%';
-- case: default-passes
SELECT count(), sum(cents) FROM till WHERE dictGet('stores', 'town', store) LIKE 'no%';
-- case: default-fails
SELECT count(), sum(cents) FROM till WHERE dictGet('stores', 'town', store) != 'nowhere';
-- case: switched-off
SELECT count(), sum(cents) FROM till WHERE dictGet('stores', 'town', store) = 'town7' SETTINGS optimize_inverse_dictionary_lookup = 0;
-- case: list
SELECT count(), sum(cents) FROM till WHERE dictGet('stores', 'town', store) IN ('town7', 'town9');
-- case: list-rewritten
SELECT count(), sum(cents) FROM till WHERE store IN (SELECT store FROM dictionary('stores') WHERE town IN ('town7', 'town9'));
-- case: through-a-view
SELECT count(), sum(cents) FROM till_by_town WHERE town = 'town7';
-- case: default-value
SELECT count(), sum(cents) FROM till WHERE dictGet('stores', 'town', store) IN ('town7', 'nowhere');
-- case: default-value-unsafe
SELECT count(), sum(cents) FROM till WHERE store IN (SELECT store FROM dictionary('stores') WHERE town IN ('town7', 'nowhere'));
