CREATE TABLE reach (day Date, shop String, buyers AggregateFunction(uniq, UInt64)) ENGINE = AggregatingMergeTree ORDER BY (day, shop);
INSERT INTO reach SELECT toDate('2026-06-01'), 'a', uniqState(toUInt64(1));
-- case: state_not_null
SELECT shop, uniqMerge(buyers) FROM reach WHERE buyers IS NOT NULL GROUP BY shop;
