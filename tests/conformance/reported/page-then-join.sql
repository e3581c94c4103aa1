-- One page of a list, LEFT JOINed to totals that are computed for the whole account and then thrown away.
CREATE TABLE basket (shop UInt16, basket_no UInt32, buyer String) ENGINE = MergeTree ORDER BY (shop, basket_no) SETTINGS index_granularity = 128;
CREATE TABLE basket_line (shop UInt16, basket_no UInt32, line UInt8, cents UInt64, article String, rev UInt8) ENGINE = ReplacingMergeTree(rev) ORDER BY (shop, basket_no, line) SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO basket SELECT number % 2, number, concat('b', toString(number % 977)) FROM numbers(2000);
INSERT INTO basket_line SELECT intDiv(number, 8) % 2, intDiv(number, 8), number % 8, number % 991, hex(sipHash64(number % 5000)), 1 FROM numbers(2000);
INSERT INTO basket_line SELECT number % 2, number, 0, 7, 'swap', 2 FROM numbers(2000);

-- case: limit-outside
SELECT b.basket_no, b.buyer, t.total, t.articles FROM basket AS b LEFT JOIN (SELECT basket_no, sum(cents) AS total, uniqExact(article) AS articles FROM basket_line FINAL WHERE shop = 1 GROUP BY basket_no) AS t ON t.basket_no = b.basket_no WHERE b.shop = 1 ORDER BY b.basket_no DESC LIMIT 25;
-- case: limit-outside-rewritten
SELECT b.basket_no, b.buyer, t.total, t.articles FROM (SELECT * FROM basket WHERE shop = 1 ORDER BY basket_no DESC LIMIT 25) AS b LEFT JOIN (SELECT basket_no, sum(cents) AS total, uniqExact(article) AS articles FROM basket_line FINAL WHERE shop = 1 AND basket_no IN (SELECT basket_no FROM basket WHERE shop = 1 ORDER BY basket_no DESC LIMIT 25) GROUP BY basket_no) AS t ON t.basket_no = b.basket_no ORDER BY b.basket_no DESC LIMIT 25;
-- case: page-in-cte
WITH page AS (SELECT * FROM basket WHERE shop = 1 ORDER BY basket_no DESC LIMIT 25), totals AS (SELECT basket_no, sum(cents) AS total, uniqExact(article) AS articles FROM basket_line FINAL WHERE shop = 1 GROUP BY basket_no) SELECT page.basket_no, buyer, total, articles FROM page LEFT JOIN totals ON totals.basket_no = page.basket_no ORDER BY page.basket_no DESC;
-- case: page-in-cte-rewritten
WITH page AS (SELECT * FROM basket WHERE shop = 1 ORDER BY basket_no DESC LIMIT 25), totals AS (SELECT basket_no, sum(cents) AS total, uniqExact(article) AS articles FROM basket_line FINAL WHERE shop = 1 AND basket_no IN (SELECT basket_no FROM page) GROUP BY basket_no) SELECT page.basket_no, buyer, total, articles FROM page LEFT JOIN totals ON totals.basket_no = page.basket_no ORDER BY page.basket_no DESC;
-- case: one-buyer
SELECT b.basket_no, t.total, t.articles FROM basket AS b LEFT JOIN (SELECT basket_no, sum(cents) AS total, uniqExact(article) AS articles FROM basket_line FINAL WHERE shop = 1 GROUP BY basket_no) AS t ON t.basket_no = b.basket_no WHERE b.shop = 1 AND b.buyer = 'b77' ORDER BY b.basket_no;
-- case: one-buyer-rewritten
SELECT b.basket_no, t.total, t.articles FROM basket AS b LEFT JOIN (SELECT basket_no, sum(cents) AS total, uniqExact(article) AS articles FROM basket_line FINAL WHERE shop = 1 AND basket_no IN (SELECT basket_no FROM basket WHERE shop = 1 AND buyer = 'b77') GROUP BY basket_no) AS t ON t.basket_no = b.basket_no WHERE b.shop = 1 AND b.buyer = 'b77' ORDER BY b.basket_no;
