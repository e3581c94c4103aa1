CREATE TABLE steps (tenant UInt32, job UInt64, started DateTime, cost Float64,
    PROJECTION by_time (SELECT tenant, job, started, cost ORDER BY tenant, started))
ENGINE = MergeTree ORDER BY (tenant, job, started) SETTINGS index_granularity = 1000;
INSERT INTO steps SELECT 1, cityHash64(number), toDateTime('2026-01-01 00:00:00') + number * 60, 1 FROM numbers(2000);
-- case: projection
SELECT sum(cost) FROM steps WHERE tenant = 1 AND started >= '2026-05-19 00:00:00';
