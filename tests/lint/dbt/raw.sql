CREATE DATABASE raw;
CREATE TABLE raw.sales (day Date, till UInt32, buyer UInt64, cents UInt32) ENGINE = MergeTree ORDER BY (day, till);
CREATE TABLE raw.buyers (buyer UInt64, town String) ENGINE = MergeTree ORDER BY buyer;
