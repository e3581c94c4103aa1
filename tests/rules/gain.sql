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
CREATE TABLE order_line (shop UInt32, order_no UInt32, cents UInt32, article String, rev UInt8) ENGINE = ReplacingMergeTree(rev) ORDER BY (shop, order_no) SETTINGS index_granularity = 32;
CREATE TABLE state (tenant UInt8, id UInt32, owner Nullable(UInt32), seen DateTime('UTC'), notes String, rev UInt32) ENGINE = MergeTree ORDER BY (tenant, id) SETTINGS index_granularity = 32;
CREATE VIEW state_now AS SELECT tenant, id, argMax(owner, rev) AS owner, argMax(notes, rev) AS notes FROM state GROUP BY tenant, id;
CREATE TABLE line (at DateTime64(3, 'UTC'), host UInt8, body String, INDEX words lower(body) TYPE tokenbf_v1(512, 2, 0) GRANULARITY 1) ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY (toStartOfHour(at), host) SETTINGS index_granularity = 32, min_bytes_for_wide_part = 0;
CREATE TABLE far_line AS line;
CREATE TABLE span (at DateTime64(9, 'UTC'), id UUID, sizes Map(String, UInt32), INDEX names mapKeys(sizes) TYPE bloom_filter(0.0001) GRANULARITY 1, INDEX ids id TYPE bloom_filter GRANULARITY 1) ENGINE = MergeTree ORDER BY toUnixTimestamp(at) SETTINGS index_granularity = 32;
CREATE TABLE sparse (id UInt32, refund Nullable(UInt32), profile String) ENGINE = ReplacingMergeTree ORDER BY id SETTINGS index_granularity = 32;
CREATE TABLE login (at UInt32, account UInt32, rev UInt8, PROJECTION by_account (SELECT * ORDER BY account)) ENGINE = ReplacingMergeTree(rev) ORDER BY at SETTINGS index_granularity = 32, deduplicate_merge_projection_mode = 'rebuild';
CREATE DICTIONARY towns (shop UInt32, town String DEFAULT 'nowhere') PRIMARY KEY shop SOURCE(CLICKHOUSE(QUERY 'SELECT number AS shop, toString(number) AS town FROM numbers(150)')) LAYOUT(HASHED()) LIFETIME(0);
CREATE VIEW sale_by_town AS SELECT *, dictGet('towns', 'town', shop) AS town FROM sale;
CREATE TABLE batch (id UInt32) ENGINE = MergeTree ORDER BY tuple();
CREATE TABLE chosen (id UInt32) ENGINE = MergeTree ORDER BY id;
SYSTEM STOP MERGES;
INSERT INTO batch VALUES (7), (3000);
INSERT INTO chosen SELECT * FROM batch;
INSERT INTO order_line SELECT number % 200, number, number % 99, repeat('a', 50), 1 FROM numbers(9000);
INSERT INTO order_line SELECT number % 200, number, 7, repeat('b', 50), 2 FROM numbers(900);
INSERT INTO state SELECT 1, number % 4000, nullIf(number, 4007), 1767225600 + number, repeat('n', 99), number FROM numbers(6000);
INSERT INTO line SELECT toDateTime64('2026-01-01', 3, 'UTC') + number * 200, number % 3, concat(if(number = 77, 'Disk Quota gone ', 'fine '), toString(number)) FROM numbers(9000);
INSERT INTO far_line SELECT * FROM line UNION ALL SELECT '2205-09-01', 1, 'far';
INSERT INTO span SELECT toDateTime64('2026-01-01', 9, 'UTC') + number, reinterpretAsUUID(number), if(number = 9, map('rare', 7), map('usual', 1)) FROM numbers(4000);
INSERT INTO sparse SELECT number, if(number % 1500 = 0, 1, NULL), repeat('x', 99) FROM numbers(4000);
INSERT INTO sparse SELECT number * 3000, NULL, 'y' FROM numbers(2);
INSERT INTO login SELECT number, number % 2000, 1 FROM numbers(4000);
INSERT INTO login SELECT number * 2, number, 2 FROM numbers(2000);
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

-- case: look_up_join_keys through GROUP BY, with a tenant on both sides
SELECT name, total FROM shop LEFT JOIN (SELECT shop, sum(cents) AS total, max(article) FROM order_line FINAL GROUP BY shop) AS t ON t.shop = shop.id WHERE name = '17';
-- case: look_up_join_keys in a latest-state view
SELECT notes FROM sale JOIN state_now ON state_now.id = sale.cents WHERE shop = 3 AND day < '2026-01-20' AND tenant = 1;
-- case: look_up_join_keys by a value that the view picks
SELECT notes FROM shop JOIN state_now ON state_now.owner = shop.id + 4000 WHERE region = 3 AND name = '11' AND tenant = 1;
-- case: look_up_join_keys of the groups that a latest-state query keeps
SELECT a.id, profile FROM (SELECT id, argMax(owner, rev) AS o FROM state WHERE tenant = 1 AND id < 900 GROUP BY id) AS a JOIN client FINAL ON client.id = a.id WHERE o = 4011;
-- case: look_up_join_keys of a table without a key
SELECT profile FROM batch LEFT JOIN client_v USING (id);
-- case: look_up_whole_side
SELECT profile FROM chosen LEFT JOIN client_v USING (id);
-- case: none for a join of two whole tables with keys
SELECT profile FROM chosen LEFT JOIN client_v USING (id);
-- case: look_up_set_keys
SELECT notes FROM state WHERE tenant = 1 AND id < 4000 AND seen = '2026-01-01 01:07:00' AND (id, rev, notes) IN (SELECT id, max(rev), max(notes) FROM state WHERE tenant = 1 GROUP BY id);
-- case: look_up_page for the right side of a join
SELECT id, total FROM shop LEFT JOIN (SELECT shop, sum(cents) AS total FROM order_line FINAL GROUP BY shop) AS t ON t.shop = shop.id ORDER BY name DESC LIMIT 3 OFFSET 2;
-- case: look_up_page with ties
SELECT region, notes FROM shop LEFT JOIN (SELECT * FROM state_now WHERE tenant = 1) AS s ON s.id = shop.region WHERE shop.id < 40 ORDER BY region LIMIT 3;
-- case: look_up_page in a CTE
WITH first AS (SELECT id FROM shop ORDER BY id LIMIT 4) SELECT first.id, profile FROM first JOIN client_v USING (id);
-- case: look_up_page for its own groups
SELECT id, argMax(notes, rev), max(seen) AS last FROM state WHERE tenant = 1 GROUP BY id ORDER BY last DESC LIMIT 3;
-- case: look_up_page under LIMIT BY
SELECT id, notes FROM state WHERE tenant = 1 ORDER BY rev DESC LIMIT 1 BY id LIMIT 3;
-- case: bound_page
SELECT * FROM client_v ORDER BY id DESC LIMIT 5;
-- case: bound_page where the key rounds the column
SELECT at, body FROM line ORDER BY at DESC LIMIT 1 BY body LIMIT 5;
-- case: order_by_key
SELECT at, body FROM line ORDER BY at DESC LIMIT 5;
-- case: order_by_key behind a filter
SELECT at, body FROM line WHERE body LIKE '%1' ORDER BY at DESC LIMIT 5;
-- case: order_by_key between near dates
SELECT at, body FROM line WHERE at >= '2026-01-02' AND at < '2026-01-20' ORDER BY at DESC LIMIT 5;
-- case: look_up_groups of a Nullable value, with a fixed key
SELECT id, notes FROM state_now WHERE tenant = 1 AND owner = 4011;
-- case: look_up_groups in a tuple
SELECT argMax(notes, rev) FROM state WHERE tenant = 1 GROUP BY id HAVING ifNull(argMax(tuple(owner), rev).1 = 4011, 0);
-- case: look_up_groups by both bounds
SELECT argMax(notes, rev), count() FROM state WHERE tenant = 1 GROUP BY id HAVING max(seen) BETWEEN '2026-01-01 01:00:00' AND '2026-01-01 01:00:09';
-- case: look_up_keys of a sparse column
SELECT * FROM sparse FINAL WHERE refund IS NOT NULL;
-- case: look_up_keys through a projection
SELECT at FROM login FINAL WHERE account = 7;
-- case: look_up_any_keys
SELECT * FROM client FINAL WHERE phone NOT LIKE 'p%' AND phone NOT LIKE 'q__%';
-- case: fold_case
SELECT at FROM line WHERE body ILIKE '% QUOTA %';
-- case: fold_case of a token
SELECT at FROM line WHERE hasToken(body, 'Disk');
-- case: parse_spelled_key
SELECT at FROM span WHERE toString(id) = '00000000-0000-0007-0000-000000000000';
-- case: require_map_key
SELECT at FROM span WHERE sizes['rare'] > 3;
-- case: require_array_member
SELECT sum(cents) FROM sale WHERE tags[1] = 't3';
-- case: require_array_member by its place
SELECT sum(cents) FROM sale WHERE splitByChar(',', note)[indexOf(tags, 't3')] != '';
-- case: look_up_join_keys by a key and a picked value
SELECT notes FROM shop JOIN state_now ON tenant = region AND state_now.owner = shop.id + 4000 WHERE region = 1 AND name = '9';
-- case: strip_time_zone
SELECT max(body) FROM line WHERE toTimeZone(at, 'Asia/Seoul') >= '2026-01-20 09:00:00';
-- case: add_key_image in seconds
SELECT max(id) FROM span WHERE at > '2026-01-01 01:00:00.5';
-- case: filter_by_aggregates
SELECT sumIf(cents, shop = 3), count(CASE WHEN shop = 9 THEN 1 END) FROM sale;
-- case: bound_by_one_row
WITH edge AS (SELECT max(id) - 200 AS least FROM shop) SELECT sum(cents), any(least) FROM sale CROSS JOIN edge WHERE shop >= least;
-- case: bound_by_one_row of constants
WITH given AS (SELECT toDate('2026-06-20') AS since) SELECT sum(cents) FROM sale, given WHERE day > since;
-- case: spell_dictionary_test
SELECT sum(cents) FROM sale_by_town WHERE town IN ('7', '9');
-- case: evaluate_once
WITH busy AS (SELECT DISTINCT shop FROM sale WHERE note LIKE 'n%') SELECT min(shop) FROM busy UNION ALL SELECT max(shop) FROM busy;
-- case: evaluate_groups_once
WITH totals AS (SELECT shop, sum(cents) AS total FROM sale GROUP BY shop) SELECT min(total) FROM totals UNION ALL SELECT max(total) FROM totals;
-- case: none for a page of an inner join
SELECT id, total FROM shop JOIN (SELECT shop, sum(cents) AS total FROM order_line FINAL GROUP BY shop) AS t ON t.shop = shop.id ORDER BY name DESC LIMIT 3;
-- case: none for a page by a value that is picked among equals
SELECT id, argMax(notes, rev) FROM state WHERE tenant = 1 GROUP BY id ORDER BY argMax(seen, rev) DESC LIMIT 3;
-- case: none where a group without a value passes
SELECT id, notes FROM state_now WHERE tenant = 1 AND ifNull(owner, 7) = 7;
-- case: none where a row that fails makes a group
SELECT day, sumIf(cents, shop = 3) FROM sale GROUP BY day;
-- case: copy_into_set
SELECT notes FROM state WHERE id = 7 AND (id, rev) IN (SELECT id, max(rev) FROM state GROUP BY id);
-- case: look_up_set_keys by a scan
SELECT rev FROM state WHERE tenant = 1 AND owner = 4011 AND (id, rev, seen) IN (SELECT id, max(rev), max(seen) FROM state WHERE tenant = 1 GROUP BY id);
-- case: fold_case of a pattern that the server computes
SELECT at FROM line WHERE body ILIKE concat('% ', reverse('ATOUQ'), ' %');
-- case: fold_case of a needle beyond ASCII
SELECT at FROM line WHERE positionCaseInsensitiveUTF8(body, 'sk quota g') > 0;
-- case: look_up_groups by a count
SELECT max(notes) FROM state WHERE tenant = 1 GROUP BY id HAVING countIf(owner = 4011) > 0;
-- case: look_up_groups by a conditional pick
SELECT max(notes) FROM state WHERE tenant = 1 GROUP BY id HAVING argMaxIf(owner, rev, rev > 9) = 4011;
-- case: filter_by_aggregates of flags and distinct values
SELECT sum(shop = 3), count(DISTINCT if(shop = 9, item, NULL)) FROM sale;
-- case: bound_by_one_row of a first row
WITH last AS (SELECT id FROM shop ORDER BY id LIMIT 1) SELECT sum(cents) FROM sale CROSS JOIN last WHERE shop <= id;
-- case: bound_page under LIMIT BY
SELECT id, notes FROM state WHERE tenant = 1 ORDER BY id, rev DESC LIMIT 1 BY id LIMIT 3;
-- case: none where a group without such rows passes
SELECT max(notes) FROM state WHERE tenant = 1 GROUP BY id HAVING countIf(owner = 4011) < 1;
-- case: none where a first row is one of several equals
WITH last AS (SELECT id FROM shop ORDER BY region LIMIT 1) SELECT sum(cents) FROM sale CROSS JOIN last WHERE shop <= id;
-- case: none where an empty array passes
SELECT sum(cents) FROM sale WHERE tags[1] = '';
-- case: none where the map's default passes
SELECT at FROM span WHERE sizes['rare'] < 3;
-- case: none where the dictionary's default passes
SELECT sum(cents) FROM sale_by_town WHERE town IN ('7', 'nowhere');
-- case: none where the only letters have twins beyond ASCII
SELECT at FROM line WHERE body ILIKE '% SK %';
-- case: none for a CTE in scalar subqueries that are alike
WITH top AS (SELECT max(cents) AS most FROM sale) SELECT (SELECT most FROM top) + 1, (SELECT most FROM top) + 2;
-- case: none for a CTE that is random
WITH some AS (SELECT DISTINCT shop FROM sale WHERE rand() % 99 = 0) SELECT min(shop) FROM some UNION ALL SELECT max(shop) FROM some;
-- case: none for a CTE that a filter enters
WITH busy AS (SELECT DISTINCT shop FROM sale) SELECT shop FROM busy WHERE shop = 3 UNION ALL SELECT shop FROM busy WHERE shop = 4;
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
