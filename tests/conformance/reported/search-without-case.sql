-- An n-gram index on lower(line) serves only tests that are written on lower(line).
CREATE TABLE journal (at UInt32, line String, INDEX grams lower(line) TYPE ngrambf_v1(4, 4096, 2, 0) GRANULARITY 1) ENGINE = MergeTree ORDER BY at SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO journal SELECT number, concat('worker ', toString(number % 50), multiIf(number = 700, ' hit Quota Overrun', number = 9000, ' hit QUOTA overrun', number = 20000, ' DISK full', number = 30000, concat(' DIS', char(0xE2, 0x84, 0xAA), ' full'), ' finished its batch'), ' and went back to the pool') FROM numbers(2000);

-- case: ilike
SELECT at FROM journal WHERE line ILIKE '%quota overrun%' ORDER BY at;
-- case: ilike-rewritten
SELECT at FROM journal WHERE line ILIKE '%quota overrun%' AND lower(line) LIKE '%quota overrun%' ORDER BY at;
-- case: position
SELECT at FROM journal WHERE positionCaseInsensitive(line, 'Quota Overrun') > 0 ORDER BY at;
-- case: position-rewritten
SELECT at FROM journal WHERE positionCaseInsensitive(line, 'Quota Overrun') > 0 AND lower(line) LIKE '%quota overrun%' ORDER BY at;
-- case: like
SELECT at FROM journal WHERE line LIKE '%Quota Overrun%' ORDER BY at;
-- case: like-rewritten
SELECT at FROM journal WHERE line LIKE '%Quota Overrun%' AND lower(line) LIKE '%quota overrun%' ORDER BY at;
-- case: equal
SELECT at FROM journal WHERE line = 'worker 0 hit Quota Overrun and went back to the pool' ORDER BY at;
-- case: token
SELECT at FROM journal WHERE hasToken(line, 'Overrun') ORDER BY at;
-- case: token-rewritten
SELECT at FROM journal WHERE hasToken(line, 'Overrun') AND lower(line) LIKE '%overrun%' ORDER BY at;
-- ILIKE can fold the Kelvin sign to k and the long s to s; lower() does not. No other ASCII letter has such a twin.
-- case: kelvin
SELECT at FROM journal WHERE line ILIKE '%d_sk_f_ll%' ORDER BY at;
-- case: kelvin-unsafe
SELECT at FROM journal WHERE lower(line) LIKE '%d_sk_f_ll%' ORDER BY at;
