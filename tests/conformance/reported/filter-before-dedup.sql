-- Deduplicating by hand, with a filter on a changing column written before it: replaced and deleted rows come back. So they do with no deduplication at all.
CREATE TABLE rating (app UInt16, rating_no UInt32, stars UInt8, gone UInt8, saved UInt32) ENGINE = ReplacingMergeTree(saved, gone) ORDER BY (app, rating_no) SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO rating SELECT number % 2, number, 1 + number % 5, 0, 1 FROM numbers(2000);
INSERT INTO rating SELECT number * 3 % 2, number * 3, 5, number % 4 = 1, 2 FROM numbers(2000);

-- case: by-limit
SELECT count() FROM (SELECT rating_no FROM rating WHERE app = 1 AND stars = 1 AND gone = 0 ORDER BY saved DESC LIMIT 1 BY app, rating_no);
-- case: by-limit-intended
SELECT count() FROM rating FINAL WHERE app = 1 AND stars = 1;
-- case: by-group
SELECT count() FROM (SELECT rating_no FROM rating WHERE app = 1 AND stars = 1 GROUP BY app, rating_no HAVING argMax(gone, saved) = 0);
-- case: by-group-intended
SELECT count() FROM (SELECT rating_no FROM rating WHERE app = 1 GROUP BY app, rating_no HAVING argMax(gone, saved) = 0 AND argMax(stars, saved) = 1);
-- case: no-final
SELECT count(), sum(stars) FROM rating WHERE app = 1;
-- case: no-final-intended
SELECT count(), sum(stars) FROM rating FINAL WHERE app = 1;
