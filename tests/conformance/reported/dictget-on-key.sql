CREATE TABLE shop_rows (shop UInt64, region String) ENGINE = MergeTree ORDER BY shop;
INSERT INTO shop_rows SELECT number, if(number IN (7, 8), 'north', 'south') FROM numbers(100);
CREATE DICTIONARY shops (shop UInt64, region String) PRIMARY KEY shop SOURCE(CLICKHOUSE(TABLE 'shop_rows')) LAYOUT(HASHED()) LIFETIME(0);
CREATE TABLE sales (shop UInt64, amount UInt32) ENGINE = MergeTree ORDER BY shop SETTINGS index_granularity = 100;
INSERT INTO sales SELECT intDiv(number, 100), number FROM numbers(2000);
-- case: dictget
SELECT sum(amount) FROM sales WHERE dictGet('shops', 'region', shop) = 'north';
