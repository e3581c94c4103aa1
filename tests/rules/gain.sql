-- A case is called after a rule that must fire on it and make the engine read less, or `none` if it must stay as it is.
CREATE TABLE sale (shop UInt32, day Date, item String, cents UInt32, tags Array(String), note String, INDEX by_tag tags TYPE bloom_filter GRANULARITY 1) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY (shop, day) SETTINGS index_granularity = 32;
CREATE TABLE shop (id UInt64, region UInt8, name String) ENGINE = MergeTree PARTITION BY region ORDER BY id SETTINGS index_granularity = 8;
CREATE TABLE page (path String, body String, INDEX words body TYPE ngrambf_v1(3, 512, 2, 0) GRANULARITY 1) ENGINE = MergeTree ORDER BY path SETTINGS index_granularity = 8;
CREATE TABLE hashed (id UInt32, site String) ENGINE = MergeTree ORDER BY intHash32(id) SETTINGS index_granularity = 8;
CREATE TABLE client (id UInt32, phone String, profile String, rev UInt8) ENGINE = ReplacingMergeTree(rev) ORDER BY id SETTINGS index_granularity = 32;
CREATE TABLE maybe (id Nullable(UInt32), phone String, profile String, _key UInt8, _keys UInt8) ENGINE = ReplacingMergeTree ORDER BY id SETTINGS index_granularity = 32, allow_nullable_key = 1;
CREATE TABLE total (id UInt32, cents UInt32, profile String) ENGINE = SummingMergeTree(cents) ORDER BY id SETTINGS index_granularity = 32;
CREATE TABLE visit (client UInt32, ts DateTime('UTC'), profile String, rev UInt8) ENGINE = ReplacingMergeTree(rev) PARTITION BY toYYYYMM(ts) ORDER BY (intHash32(client), toDate(ts)) SETTINGS index_granularity = 32;
CREATE TABLE daily (id UInt32, ts DateTime('UTC'), rev UInt8) ENGINE = ReplacingMergeTree(rev) PARTITION BY toDate(ts) ORDER BY (id, toDate(ts)) SETTINGS index_granularity = 32;
CREATE TABLE fine (id UInt32, ts DateTime64(3, 'Europe/Berlin')) ENGINE = ReplacingMergeTree ORDER BY (toDate(ts), id) SETTINGS index_granularity = 32;
CREATE TABLE local_time (ts DateTime, n UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY ts SETTINGS index_granularity = 32;
CREATE TABLE stamp (ts DateTime('UTC'), day Date MATERIALIZED toDate(ts), n UInt32) ENGINE = MergeTree ORDER BY ts SETTINGS index_granularity = 32;
CREATE TABLE dated (ts DateTime('UTC'), day Date MATERIALIZED toDate(ts), n UInt32) ENGINE = MergeTree ORDER BY day SETTINGS index_granularity = 32;
CREATE TABLE client_notes (id UInt32, phone String, profile String, note String) ENGINE = ReplacingMergeTree ORDER BY id SETTINGS index_granularity = 32;
CREATE TABLE client_all AS client_notes ENGINE = Distributed(pair, currentDatabase(), client_notes);
CREATE VIEW sale_v AS SELECT shop, day, cents, dateDiff('day', day, toDate('2026-07-01')) AS age, (shop, day) AS place, day >= '2026-06-01' AS is_new, CASE WHEN shop < 10 THEN 'pilot' WHEN shop < 150 THEN 'main' ELSE 'late' END AS wave FROM sale;
CREATE VIEW sale_of AS SELECT * FROM sale WHERE addDays(day, 1) = {day:Date};
CREATE VIEW sale_guarded DEFINER = default SQL SECURITY DEFINER AS SELECT * FROM sale_v;
CREATE VIEW aged AS SELECT cents, note, dateDiff('day', day, toDate('2026-07-01')) AS age FROM sale;
CREATE VIEW aged_twice AS SELECT * FROM aged WHERE cents < 9 UNION ALL SELECT * FROM aged WHERE cents > 99;
CREATE VIEW ages AS SELECT DISTINCT age FROM aged;
CREATE VIEW ages_twice AS SELECT DISTINCT age FROM aged_twice;
CREATE VIEW aged_guarded DEFINER = default SQL SECURITY DEFINER AS SELECT * FROM aged;
CREATE VIEW client_v AS SELECT * FROM client FINAL;
CREATE VIEW client_guarded DEFINER = default SQL SECURITY DEFINER AS SELECT * FROM client FINAL;
CREATE VIEW client_all_v AS SELECT phone, profile, note FROM client_all FINAL;
CREATE VIEW daily_sales AS SELECT day, addDays(day, 1) AS next, sum(cents) AS cents FROM sale GROUP BY day;
CREATE TABLE summed (ts DateTime('UTC'), n UInt32, PROJECTION by_day (SELECT toDate(ts), sum(n) GROUP BY toDate(ts))) ENGINE = MergeTree ORDER BY ts;
CREATE VIEW maybe_v AS SELECT id, profile FROM maybe;
CREATE VIEW shop_v AS SELECT id, name AS item FROM shop;
SYSTEM STOP MERGES;
INSERT INTO sale SELECT number % 200, toDate('2026-01-01') + intDiv(number, 100), toString(number), number, [concat('t', toString(intDiv(number, 3000)))], repeat('n', 40) FROM numbers(18000);
INSERT INTO shop SELECT number, number % 8, toString(number) FROM numbers(400);
INSERT INTO page SELECT concat('/', hex(number)), if(number = 77, '100% off', toString(number)) FROM numbers(2000);
INSERT INTO hashed SELECT number, 'a' FROM numbers(2000);
INSERT INTO client SELECT number, concat('p', toString(number)), repeat('x', 99), 1 FROM numbers(4000);
INSERT INTO client SELECT number * 2, concat('q', toString(number)), repeat('y', 99), 2 FROM numbers(2000);
INSERT INTO client_notes SELECT id, phone, profile, profile FROM client;
INSERT INTO maybe SELECT nullIf(number, 7), concat('p', toString(number)), repeat('x', 99), 1, 2 FROM numbers(4000);
INSERT INTO total SELECT number, 1, 'x' FROM numbers(400);
INSERT INTO total SELECT number, 1, 'x' FROM numbers(400);
INSERT INTO visit SELECT number % 500, toDateTime('2026-01-01 00:00:00', 'UTC') + number * 3000, repeat('x', 99), 1 FROM numbers(5000);
INSERT INTO daily SELECT number % 50, toDateTime('2026-01-01 06:00:00', 'UTC') + intDiv(number, 50) * 86400, 1 FROM numbers(1000);
INSERT INTO daily SELECT number % 50, toDateTime('2026-01-01 20:00:00', 'UTC') + intDiv(number, 50) * 86400, 2 FROM numbers(1000);
INSERT INTO stamp SELECT toDateTime('2026-01-01 00:00:00', 'UTC') + number * 3600, number FROM numbers(2000);
INSERT INTO fine SELECT n, if(n = 5, toDateTime64('2205-07-20', 3, 'UTC'), ts) FROM stamp;
INSERT INTO local_time SELECT ts, n FROM stamp;
INSERT INTO dated SELECT * FROM stamp;

-- case: add_preimage through a view
SELECT sum(cents) FROM sale_v WHERE age < 10;
-- case: add_preimage of a view's argument
SELECT sum(cents) FROM sale_of(day = '2026-03-04');
-- case: add_preimage of a time without a zone
SELECT sum(n) FROM local_time WHERE formatDateTime(ts, '%F') = '2026-02-01';
-- case: add_preimage in a subquery
SELECT count() FROM shop WHERE id IN (SELECT cents FROM sale_v WHERE age = 180);
-- case: add_preimage beside a view in a join, whose columns keep their names
SELECT * FROM sale_v JOIN shop_v ON sale_v.shop = shop_v.id JOIN sale ON sale.cents = sale_v.cents WHERE age = 3;
-- case: add_preimage on the key, where one on the partition's column would bring versions back
SELECT count(), sum(rev) FROM daily FINAL WHERE addHours(ts, 12) < '2026-01-03 23:00:00';
-- case: add_preimage of a month of DateTime64, which no far date can be in
SELECT count() FROM fine FINAL WHERE toYear(ts) * 100 + toMonth(ts) = 202602;
-- case: expand_tuple_comparison over GROUP BY a tuple
SELECT * FROM (SELECT (shop, day) AS k, sum(cents) FROM sale GROUP BY k) WHERE k.1 = 7;
-- case: choose_branch
SELECT sum(cents) FROM sale_v WHERE wave IN ('pilot', 'none');
-- case: choose_branch for a flag
SELECT sum(cents) FROM sale_v WHERE is_new = 1 OR age < 0;
-- case: choose_branch of greatest
SELECT sum(cents) FROM sale WHERE greatest(shop, 100) > 190;
-- case: expand_tuple_comparison
SELECT sum(cents) FROM sale_v WHERE place > (190, toDate('2026-02-01'));
-- case: expand_tuple_comparison of a member
SELECT sum(cents) FROM sale_v WHERE place.1 = 7;
-- case: wrap_view where that alone lets a test of NULL reach the key
SELECT profile FROM maybe_v WHERE id IS NULL;
-- case: filter_outside_view over GROUP BY
SELECT cents FROM daily_sales WHERE next = '2026-03-04';
-- case: filter_outside_view of a view that runs as its definer
SELECT sum(cents), max(day) FROM sale_guarded WHERE age < 10;
-- case: filter_inside_view for a column that the view hides
SELECT sum(cents) FROM aged WHERE age < 10;
-- case: filter_inside_view below DISTINCT
SELECT * FROM ages WHERE age < 10;
-- case: filter_inside_view in a join
SELECT * FROM shop JOIN aged ON shop.id = aged.cents % 400 WHERE age = 3;
-- case: filter_inside_view that two reads want
SELECT sum(cents) FROM aged_twice WHERE age < 10;
-- case: look_up_keys inside a view
SELECT * FROM client_v WHERE phone = 'p301';
-- case: imply_from_or
SELECT * FROM (SELECT shop, sum(cents) AS s FROM sale GROUP BY shop) WHERE (shop = 3 AND s > 1) OR (shop = 4 AND s > 2);
-- case: add_string_pattern
SELECT body FROM page WHERE left(path, 3) IN ('/07', '/01');
-- case: add_string_pattern whose needle has a wildcard
SELECT path FROM page WHERE position(body, '100% off') > 0;
-- case: list_short_range
SELECT site FROM hashed WHERE id BETWEEN 10 AND 13;
-- case: search_joined_array
SELECT sum(cents) FROM sale ARRAY JOIN tags AS tag WHERE tag = 't2';
-- case: search_joined_array by the function
SELECT sum(cents) FROM (SELECT cents, arrayJoin(tags) AS tag FROM sale) WHERE tag = 't2';
-- case: copy_through_limit_by
SELECT * FROM (SELECT * FROM sale ORDER BY cents LIMIT 2 OFFSET 1 BY shop) WHERE shop = 3;
-- case: copy_through_limit_by for the newest row
SELECT * FROM (SELECT * FROM sale ORDER BY day DESC, cents LIMIT 1 BY shop) WHERE day >= '2026-06-29';
-- case: copy_through_subtotals
SELECT * FROM (SELECT shop, day, sum(cents) FROM sale GROUP BY ROLLUP(shop, day)) WHERE shop = 3;
-- case: copy_through_set_operation
SELECT * FROM (SELECT shop FROM sale INTERSECT SELECT id FROM shop) WHERE shop = 3;
-- case: copy_across_join over USING
SELECT * FROM (SELECT shop AS id, cents FROM sale) AS a FULL JOIN shop USING (id) WHERE id = 3;
-- case: copy_across_join by an expression
SELECT sum(cents) FROM shop JOIN sale ON shop.id + 1 = sale.shop WHERE shop.id + 1 = 4;
-- case: copy_across_join from inside a side
SELECT sum(cents) FROM (SELECT * FROM shop WHERE id IN (3, 4)) AS s LEFT JOIN sale ON s.id = sale.shop;
-- case: bound_asof_join
SELECT a.cents, b.day FROM sale AS a ASOF JOIN sale AS b ON a.shop = b.shop AND a.day > b.day WHERE a.day < '2026-01-09';
-- case: bound_running_window
SELECT * FROM (SELECT day, sum(cents) OVER (PARTITION BY shop ORDER BY day) FROM sale) WHERE day = '2026-01-09';
-- case: bound_running_window for the newest row
SELECT shop, cents FROM sale QUALIFY row_number() OVER (PARTITION BY shop ORDER BY day DESC) = 1 AND day > '2026-06-28';
-- case: bound_latest_state beside an aggregate that is not used
SELECT shop, newest FROM (SELECT shop, max(day) AS last, argMax(cents, day) AS newest, count() FROM sale GROUP BY shop) WHERE last > '2026-06-28';
-- case: look_up_groups
SELECT * FROM (SELECT shop, argMax(cents, day) AS newest, argMax(note, day), count() FROM sale GROUP BY shop) WHERE newest = 17999;
-- case: look_up_keys
SELECT * FROM client FINAL WHERE phone = 'p301';
-- case: look_up_keys for a replaced row
SELECT * FROM client FINAL WHERE phone = 'p300';
-- case: look_up_keys under an alias that hides the key
SELECT id + 1 AS id, profile FROM client FINAL WHERE phone = 'p301';
-- case: look_up_keys with a NULL key, and columns of the lookup's names
SELECT * FROM maybe FINAL WHERE phone = 'p7' AND _key < _keys;
-- case: look_up_keys on two shards
SELECT * FROM client_all FINAL WHERE phone = 'p301';
-- case: look_up_keys with FINAL as a setting
SELECT * FROM client WHERE phone = 'p301' SETTINGS final = 1;
-- case: look_up_join_keys
SELECT profile FROM sale JOIN client FINAL ON sale.cents = client.id WHERE shop = 3;
-- case: filter_keys_before_final by an image
SELECT profile FROM visit FINAL WHERE toDate(ts) IN ('2026-01-02', '2026-05-02') OR client = 5 SETTINGS optimize_move_to_prewhere_if_final = 1;
-- case: prune_partitions_before_final
SELECT count(), max(profile) FROM visit FINAL WHERE toDate(ts) = '2026-02-02';
-- case: split_or_into_union
SELECT name FROM shop WHERE id = 11 OR region = 3;
-- case: decorrelate_exists
SELECT sum(cents) FROM sale WHERE EXISTS (SELECT 1 FROM hashed WHERE hashed.id = sale.shop AND id = 7);
-- case: follow_materialized_column to its source
SELECT sum(n) FROM stamp WHERE day = '2026-01-09';
-- case: follow_materialized_column from its source
SELECT sum(n) FROM dated WHERE ts >= '2026-03-20 10:00:00';

-- case: none where the engine prunes by itself
SELECT sum(cents) FROM sale_v WHERE day = '2026-03-04' AND shop = 3;
-- case: none where a stricter condition is written
SELECT sum(cents) FROM sale_v WHERE age < 10 AND day >= '2026-06-25';
-- case: none inside a view that runs as its definer
SELECT sum(cents) FROM aged_guarded WHERE age < 10;
-- case: none by a column of such a view that the query does not use
SELECT sum(cents) FROM sale_guarded WHERE age < 10;
-- case: none inside a view over a Distributed table
SELECT * FROM client_all_v WHERE phone = 'p301';
-- case: none inside a view where a row policy on `aged` could not be checked
SELECT * FROM ages_twice WHERE age < 10;
-- case: none that searches the table of such a view
SELECT * FROM client_guarded WHERE phone = 'p301';
-- case: none where a LIMIT ends the read early
SELECT * FROM client FINAL WHERE phone = 'p301' LIMIT 1;
-- case: none where the query bounds the key already
SELECT * FROM client FINAL WHERE id > 300 AND phone = 'p301';
-- case: none where a projection has the answer
SELECT toDate(ts) AS d, sum(n) FROM summed WHERE addDays(toDate(ts), 1) > '2026-02-01' GROUP BY d;
-- case: none where EXISTS is handed the key
SELECT cents FROM sale WHERE shop = 7 AND EXISTS (SELECT 1 FROM hashed WHERE hashed.id = sale.shop);
-- case: none under a setting that may change what conditions mean
SELECT sum(cents) FROM sale_v WHERE age < 10 SETTINGS session_timezone = 'Asia/Tokyo';
-- case: none where a far date passes, and its key wraps around
SELECT count() FROM fine WHERE dateDiff('day', ts, toDate('2026-03-20')) < 1;
-- case: none below a LIMIT
SELECT sum(cents) FROM (SELECT * FROM sale_v ORDER BY cents LIMIT 100) WHERE age < 10;
-- case: none where the grand total passes
SELECT * FROM (SELECT shop, sum(cents) FROM sale GROUP BY ROLLUP(shop)) WHERE shop < 3;
-- case: none where a window looks ahead
SELECT * FROM (SELECT day, lead(cents) OVER (ORDER BY day, cents) FROM sale) WHERE day < '2026-01-09';
-- case: none where padded rows pass
SELECT count() FROM (SELECT shop AS id FROM sale) AS a FULL JOIN shop ON a.id = shop.id WHERE a.id < 3;
-- case: none where FINAL sums
SELECT * FROM total FINAL WHERE cents = 2;
-- case: none where few columns are read
SELECT count() FROM client FINAL WHERE phone = 'p301';
-- case: none for a condition that can throw
SELECT * FROM client FINAL WHERE intDiv(100, rev) = 7;
-- case: none where the key is given
SELECT * FROM client FINAL WHERE id = 301 AND phone = 'p301';
