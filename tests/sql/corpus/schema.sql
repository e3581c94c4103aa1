-- A small shop. The engine and the catalog both read this file, and must agree on what it leaves standing.
CREATE DATABASE IF NOT EXISTS shop;
CREATE TABLE shop.orders
(
    id UInt64 COMMENT 'the order''s number',
    user_id UInt32,
    day Date DEFAULT toDate(ts),
    ts DateTime('UTC') CODEC(Delta, ZSTD(3)),
    status Enum8('new' = 1, 'paid' = 2, 'void' = -1),
    country LowCardinality(String),
    amount Decimal(12, 2),
    note Nullable(String),
    tags Array(String),
    attrs Map(String, String),
    geo Tuple(lat Float64, lon Float64),
    items Nested(sku String, qty UInt16),
    hour UInt8 MATERIALIZED toHour(ts),
    cents Int64 ALIAS amount * 100,
    version UInt32,
    INDEX by_tag tags TYPE bloom_filter(0.01) GRANULARITY 1,
    CONSTRAINT positive CHECK id < 1000
)
ENGINE = ReplacingMergeTree(version)
PARTITION BY toYYYYMM(day)
ORDER BY (user_id, day, id)
SETTINGS index_granularity = 4;
CREATE TABLE shop.users (id UInt32, name String, country String, born Date32, score Nullable(Float64), `full name` String)
ENGINE = MergeTree ORDER BY (id, intHash32(id)) SAMPLE BY intHash32(id);
CREATE TABLE logs (ts DateTime64(3, 'UTC'), level String, `from` String, `order` Int32, `имя` String, body JSON, key UInt8, `date` Date, `interval` UInt8)
ENGINE = MergeTree ORDER BY (level, ts);
CREATE TABLE shop.totals (day Date, buyers AggregateFunction(uniq, UInt32), n SimpleAggregateFunction(sum, UInt64))
ENGINE = AggregatingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW shop.totals_mv TO shop.totals AS SELECT day, uniqState(user_id) AS buyers, count() AS n FROM shop.orders GROUP BY day;
CREATE TABLE shop.orders_all AS shop.orders ENGINE = Distributed('local', shop, orders, rand());
CREATE TABLE shop.everything ENGINE = Merge(shop, '^orders$');
CREATE FUNCTION with_tax AS (net, rate) -> net * (100 + rate);

CREATE VIEW shop.current AS SELECT * FROM shop.orders FINAL;
CREATE VIEW shop.sales AS
SELECT id AS order_id, user_id, day AS sold_on, toStartOfMonth(day) AS month, lower(country) AS country, amount, tags, attrs, geo, note
FROM shop.current WHERE status != 'void';
CREATE VIEW shop.daily AS SELECT sold_on AS day, country, count() AS orders, sum(amount) AS amount FROM shop.sales GROUP BY day, country;
CREATE VIEW shop.unnamed AS SELECT user_id, COUNT(*), SUM(amount), max(day) + 1, 'x', 1.50 FROM shop.orders GROUP BY user_id;
CREATE VIEW shop.named AS SELECT o.id, o.day, u.id, u.name, u.country FROM shop.current AS o LEFT JOIN shop.users AS u ON u.id = o.user_id;
CREATE VIEW shop.starred AS SELECT * FROM shop.current AS o JOIN shop.users AS u ON u.id = o.user_id;
CREATE VIEW shop.ranked AS SELECT id, user_id, day, row_number() OVER (PARTITION BY user_id ORDER BY id) AS place FROM shop.current;
CREATE VIEW shop.people AS SELECT id, name FROM shop.users UNION ALL SELECT user_id + 100, toString(status) FROM shop.current;
CREATE VIEW shop.recent AS WITH toDate('2026-02-01') AS since, big AS (SELECT id FROM shop.orders WHERE amount > 10) SELECT id, day FROM shop.current WHERE day >= since AND id IN big;
CREATE VIEW shop.of_user AS SELECT id, day, amount FROM shop.current WHERE user_id = {who:UInt32};
CREATE VIEW shop.typed (id String, day DateTime('UTC')) AS SELECT id, day FROM shop.current;
CREATE VIEW shop.lines AS SELECT id, day, items.sku AS sku, items.qty AS qty FROM shop.current ARRAY JOIN items;
CREATE VIEW shop.padded AS SELECT u.id AS id, o.id AS order_id FROM shop.users u LEFT JOIN shop.orders o ON o.user_id = u.id SETTINGS join_use_nulls = 1;
CREATE VIEW shop.latest AS SELECT id, argMax(status, version) AS status, max(version) AS latest FROM shop.orders GROUP BY id;
CREATE VIEW errors AS SELECT ts, level, `from`, `order`, `имя`, body FROM logs WHERE level != 'info';
CREATE VIEW final_twice AS SELECT * FROM shop.current FINAL;
CREATE VIEW swapped AS SELECT id AS user_id, user_id AS id FROM shop.current SETTINGS prefer_column_name_to_alias=1;
CREATE VIEW computed AS SELECT id, day, cents, hour FROM shop.orders;
CREATE VIEW sugared AS SELECT id, user_id IN (1,2), user_id IN (SELECT 1) AS q, -id, NOT id, tags[1], geo.1, CASE WHEN id>1 THEN 1 ELSE 0 END, id::String, day + INTERVAL 1 DAY FROM shop.current;
CREATE VIEW members AS SELECT id, geo.lat, items.sku, attrs.keys FROM shop.orders;
CREATE VIEW with_totals AS SELECT user_id, count() AS n FROM shop.orders GROUP BY user_id WITH TOTALS;
CREATE VIEW first_five AS SELECT id, user_id FROM shop.orders ORDER BY id LIMIT 5 SETTINGS final=1;
CREATE VIEW shadowed AS WITH 5 AS id SELECT id AS k, user_id FROM shop.current;
CREATE VIEW constants AS SELECT 1 AS one, 'a' AS s, NULL AS z, id, user_id FROM shop.current;
CREATE VIEW sorted_branch AS SELECT id, user_id FROM shop.current UNION ALL SELECT id, id FROM shop.users ORDER BY id LIMIT 1;
CREATE VIEW paired AS SELECT id, key FROM logs, shop.users;
CREATE VIEW tuned AS SELECT id, id + {k:UInt8} AS p, {s:String} AS s, {k:UInt8} FROM shop.current WHERE user_id IN {l:Array(UInt32)};
CREATE VIEW respelled AS SELECT user_id, Count(id), ifnull(max(note),''), YEAR(day) y, UPPER(country), substr(country,1,1), lcase(country), POW(user_id,2) FROM shop.orders GROUP BY ALL;
CREATE TABLE shop.buffered AS shop.orders ENGINE = Buffer(shop, orders, 1, 10, 100, 10000, 1000000, 10000000, 100000000);
CREATE TABLE narrowed (a UInt8, b UInt8) ENGINE = MergeTree ORDER BY a;
CREATE VIEW narrowed_v AS SELECT * FROM narrowed;
ALTER TABLE narrowed DROP COLUMN b;
CREATE TABLE shop.b (a Int64, z UInt8) ENGINE = MergeTree ORDER BY a;
CREATE TABLE letters (a Int64, b Int64, c Int64) ENGINE = ReplacingMergeTree ORDER BY (a, b);
CREATE VIEW letters_v AS SELECT t.b AS a, t.a AS b, c FROM letters AS t FINAL;
CREATE VIEW letters_vv AS SELECT a + 1 AS a, b, a - c AS c FROM letters_v WHERE b != 2;

SYSTEM STOP MERGES;
INSERT INTO shop.orders (id, user_id, ts, status, country, amount, note, tags, attrs, geo, items.sku, items.qty, version)
SELECT number, number % 5, toDateTime('2026-01-20 00:00:00', 'UTC') + number * 100000, ['new', 'paid', 'void'][number % 3 + 1],
       ['DE', 'fr', 'US', 'us'][number % 4 + 1], number * 1.25, if(number % 4 = 0, NULL, concat('n', toString(number))),
       arraySlice(['a', 'b', 'c'], 1, number % 4), map('k', toString(number % 2)), (number, -number), ['s1', 's2'], [number, 1], 1
FROM numbers(24);
INSERT INTO shop.orders SELECT * REPLACE ('paid' AS status, 2 AS version) FROM shop.orders WHERE id % 6 = 0;
INSERT INTO shop.users VALUES (1, 'Ann', 'DE', '1980-01-01', 1.5, 'Ann A'), (2, 'Bo;b', 'US', '1960-05-05', NULL, 'Bob B'), (7, 'Çem', 'TR', '2001-09-09', 0, '');
INSERT INTO logs VALUES ('2026-01-01 10:00:00.123', 'info', 'web', 1, 'а', '{"a":{"b":1},"c":"x"}', 1, '2026-01-01', 5), ('2026-01-02 11:00:00.456', 'error', 'db', -2, 'б', '{"a":{"b":2},"l":[{"x":1}]}', 2, '2026-01-02', 6);
INSERT INTO letters SELECT number % 4, number % 5, number % 3 FROM numbers(9);
