-- The dbt idiom for "the last week": a bound that comes from a one-row CTE through a CROSS JOIN prunes nothing.
CREATE TABLE visits (day Date, shop UInt32) ENGINE = MergeTree PARTITION BY toStartOfMonth(day) ORDER BY (day, shop) SETTINGS index_granularity = 100;
INSERT INTO visits SELECT toDate('2026-01-01') + intDiv(number, 100), number % 100 FROM numbers(2000);
-- case: last-week
WITH edge AS (SELECT max(day) - 7 AS since FROM visits)
SELECT shop, count() FROM visits AS v CROSS JOIN edge AS e WHERE v.day > e.since GROUP BY shop;
-- case: last-week-rewritten
SELECT shop, count() FROM visits WHERE day > (SELECT max(day) - 7 FROM visits) GROUP BY shop;
