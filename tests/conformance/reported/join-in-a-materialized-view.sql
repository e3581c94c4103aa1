-- A materialized view joins each inserted block to a large table, and reads all of it on every insert. The cases are the view's SELECT; `arrival` holds one block.
CREATE TABLE arrival (sku UInt32, pieces UInt16) ENGINE = MergeTree ORDER BY tuple();
CREATE TABLE product (sku UInt32, title String) ENGINE = MergeTree ORDER BY sku SETTINGS index_granularity = 128;
CREATE TABLE arrival_titled (sku UInt32, pieces UInt16, title String) ENGINE = MergeTree ORDER BY sku;
CREATE MATERIALIZED VIEW arrival_feed TO arrival_titled AS SELECT a.sku AS sku, pieces, title FROM arrival AS a LEFT JOIN product AS p ON p.sku = a.sku;
SYSTEM STOP MERGES;
INSERT INTO product SELECT number, repeat(hex(sipHash64(number)), 4) FROM numbers(2000);
INSERT INTO arrival SELECT number * 9001, number FROM numbers(10);

-- case: left-join
SELECT a.sku AS sku, pieces, title FROM arrival AS a LEFT JOIN product AS p ON p.sku = a.sku ORDER BY sku;
-- case: left-join-rewritten
SELECT a.sku AS sku, pieces, title FROM arrival AS a LEFT JOIN (SELECT * FROM product WHERE sku IN (SELECT sku FROM arrival)) AS p ON p.sku = a.sku ORDER BY sku;
-- case: inner-join
SELECT a.sku AS sku, pieces, title FROM arrival AS a INNER JOIN product AS p ON p.sku = a.sku ORDER BY sku;
-- case: inner-join-rewritten
SELECT a.sku AS sku, pieces, title FROM arrival AS a INNER JOIN (SELECT * FROM product WHERE sku IN (SELECT sku FROM arrival)) AS p ON p.sku = a.sku ORDER BY sku;
