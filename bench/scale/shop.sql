-- A shop with 4 million orders and 24 million order lines, and a log. A quarter of the lines have a second version and
-- one in twelve a third: 32 million rows, in unmerged parts with default granules. Each twin is the fix by hand.
CREATE TABLE orders (shop UInt16, placed DateTime('UTC'), order_no UInt32, buyer UInt32, note String, version UInt8) ENGINE = ReplacingMergeTree(version) PARTITION BY toYYYYMM(placed) ORDER BY (shop, placed, order_no);
CREATE TABLE lines (shop UInt16, order_no UInt32, line UInt8, cents UInt32, coupon Nullable(UInt32), article String, version UInt8) ENGINE = ReplacingMergeTree(version) ORDER BY (shop, order_no, line);
CREATE TABLE log (at DateTime('UTC'), host UInt8, message String) ENGINE = MergeTree ORDER BY (toStartOfHour(at), host, at);
CREATE VIEW orders_now AS SELECT * FROM orders FINAL;
CREATE VIEW totals AS SELECT shop, order_no, sum(cents) AS total, max(article) AS article FROM lines FINAL GROUP BY shop, order_no;
SYSTEM STOP MERGES;
INSERT INTO orders SELECT number % 4, 1767225600 + number * 4, number, intDiv(number, 40), repeat(hex(intHash64(number)), 2), 1 FROM numbers(4000000) SETTINGS min_insert_block_size_rows = 4000000;
INSERT INTO orders SELECT number * 5 % 4, 1767225600 + number * 20, number * 5, intDiv(number, 8), 'changed', 2 FROM numbers(800000);
INSERT INTO lines SELECT intDiv(number, 6) % 4, intDiv(number, 6), number % 6, number % 991, if(number % 400009 = 0, 7, NULL), hex(intHash64(number)), 1 FROM numbers(24000000) SETTINGS min_insert_block_size_rows = 4000000;
INSERT INTO lines SELECT intDiv(number * 4, 6) % 4, intDiv(number * 4, 6), number * 4 % 6, 5, NULL, hex(intHash64(number)), 2 FROM numbers(6000000) SETTINGS min_insert_block_size_rows = 3000000;
INSERT INTO lines SELECT number * 2 % 4, number * 2, 0, 9, NULL, hex(intHash64(number)), 3 FROM numbers(2000000) SETTINGS min_insert_block_size_rows = 2000000;
INSERT INTO log SELECT 1767225600 + number, number % 5, repeat(hex(intHash64(number)), 2) FROM numbers(4000000) SETTINGS min_insert_block_size_rows = 2000000;

-- case: page over FINAL, then totals
SELECT o.order_no, o.note, t.total, t.article FROM orders_now AS o LEFT JOIN totals AS t ON t.shop = o.shop AND t.order_no = o.order_no WHERE o.shop = 1 ORDER BY o.placed DESC LIMIT 25;
-- case: page over FINAL, then totals-rewritten
WITH (SELECT min(placed) FROM (SELECT placed FROM orders WHERE shop = 1 ORDER BY placed DESC LIMIT 200)) AS edge, page AS (SELECT * FROM orders_now WHERE shop = 1 AND placed >= edge ORDER BY placed DESC LIMIT 25) SELECT o.order_no, o.note, t.total, t.article FROM page AS o LEFT JOIN (SELECT * FROM totals WHERE shop = 1 AND order_no IN (SELECT order_no FROM page)) AS t ON t.order_no = o.order_no ORDER BY o.placed DESC;
-- case: one buyer's totals
SELECT o.order_no, t.total, t.article FROM orders_now AS o LEFT JOIN totals AS t ON t.shop = o.shop AND t.order_no = o.order_no WHERE o.shop = 1 AND o.buyer = 7777 ORDER BY o.order_no;
-- case: one buyer's totals-rewritten
SELECT o.order_no, t.total, t.article FROM orders_now AS o LEFT JOIN (SELECT * FROM totals WHERE shop = 1 AND order_no IN (SELECT order_no FROM orders WHERE shop = 1 AND buyer = 7777)) AS t ON t.order_no = o.order_no WHERE o.shop = 1 AND o.buyer = 7777 ORDER BY o.order_no;
-- case: newest page over FINAL
SELECT order_no, placed, note FROM orders_now WHERE shop = 1 ORDER BY placed DESC LIMIT 20;
-- case: newest page over FINAL-rewritten
SELECT order_no, placed, note FROM orders_now WHERE shop = 1 AND placed >= (SELECT min(placed) FROM (SELECT placed FROM orders WHERE shop = 1 ORDER BY placed DESC LIMIT 200)) ORDER BY placed DESC LIMIT 20;
-- case: latest state by argMax
SELECT order_no, argMax(note, version) FROM orders WHERE shop = 1 GROUP BY placed, order_no HAVING argMax(buyer, version) = 7777 ORDER BY order_no;
-- case: latest state by argMax-rewritten
SELECT order_no, argMax(note, version) FROM orders WHERE shop = 1 AND (placed, order_no) IN (SELECT placed, order_no FROM orders WHERE shop = 1 AND buyer = 7777) GROUP BY placed, order_no HAVING argMax(buyer, version) = 7777 ORDER BY order_no;
-- case: latest state by max(version)
SELECT line, article FROM lines WHERE shop = 1 AND coupon = 7 AND (order_no, line, version) IN (SELECT order_no, line, max(version) FROM lines WHERE shop = 1 GROUP BY order_no, line) ORDER BY article;
-- case: latest state by max(version)-rewritten
SELECT line, article FROM lines WHERE shop = 1 AND coupon = 7 AND (order_no, line, version) IN (SELECT order_no, line, max(version) FROM lines WHERE shop = 1 AND (order_no, line) IN (SELECT order_no, line FROM lines WHERE shop = 1 AND coupon = 7) GROUP BY order_no, line) ORDER BY article;
-- case: sparse column under FINAL
SELECT order_no, cents, article FROM lines FINAL WHERE coupon IS NOT NULL ORDER BY order_no;
-- case: sparse column under FINAL-rewritten
SELECT order_no, cents, article FROM lines FINAL WHERE coupon IS NOT NULL AND (shop, order_no, line) IN (SELECT shop, order_no, line FROM lines WHERE coupon IS NOT NULL) ORDER BY order_no;
-- case: newest lines of a log
SELECT at, host, message FROM log WHERE message LIKE '%AB%' ORDER BY at DESC LIMIT 10;
-- case: newest lines of a log-rewritten
SELECT at, host, message FROM log WHERE message LIKE '%AB%' ORDER BY toStartOfHour(at) DESC, at DESC LIMIT 10;
-- case: conditional sums
SELECT sumIf(cents, shop = 1 AND order_no >= 3900000), sumIf(cents, shop = 2 AND order_no >= 3900000) FROM lines FINAL;
-- case: conditional sums-rewritten
SELECT sumIf(cents, shop = 1), sumIf(cents, shop = 2) FROM lines FINAL WHERE shop IN (1, 2) AND order_no >= 3900000;
