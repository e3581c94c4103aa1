-- Conditions that stand only in -If aggregates reach no index.
CREATE TABLE takings (day Date, lane UInt8, cents UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, lane) SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO takings SELECT toDate('2026-01-01') + intDiv(number, 300), if(number < 50, 9, number % 4), number % 997 FROM numbers(2000);

-- case: two-weeks
SELECT sumIf(cents, day BETWEEN '2026-06-08' AND '2026-06-14') AS now, sumIf(cents, day BETWEEN '2026-06-01' AND '2026-06-07') AS before FROM takings;
-- case: two-weeks-rewritten
SELECT sumIf(cents, day BETWEEN '2026-06-08' AND '2026-06-14') AS now, sumIf(cents, day BETWEEN '2026-06-01' AND '2026-06-07') AS before FROM takings WHERE day BETWEEN '2026-06-08' AND '2026-06-14' OR day BETWEEN '2026-06-01' AND '2026-06-07';
-- case: by-lane
SELECT lane, sumIf(cents, day = '2026-06-08') FROM takings GROUP BY lane ORDER BY lane;
-- case: by-lane-unsafe
SELECT lane, sumIf(cents, day = '2026-06-08') FROM takings WHERE day = '2026-06-08' GROUP BY lane ORDER BY lane;
