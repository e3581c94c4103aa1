-- A projection sorted by the filtered column, with an ORDER BY on the table's own key, and under FINAL.
CREATE TABLE login (at DateTime('UTC'), account UInt32, agent String, PROJECTION by_account (SELECT * ORDER BY account, at)) ENGINE = MergeTree ORDER BY at SETTINGS index_granularity = 128;
CREATE TABLE transfer (at DateTime('UTC'), account UInt32, cents UInt32, rev UInt8, PROJECTION by_account (SELECT * ORDER BY account, at)) ENGINE = ReplacingMergeTree(rev) ORDER BY (at, account) SETTINGS index_granularity = 128, deduplicate_merge_projection_mode = 'rebuild';
SYSTEM STOP MERGES;
INSERT INTO login SELECT toDateTime('2026-03-01', 'UTC') + number, number % 10000, hex(sipHash64(number)) FROM numbers(2000);
INSERT INTO transfer SELECT at, account, account % 77, 1 FROM login;
INSERT INTO transfer SELECT at, account, 5, 2 FROM login WHERE toUInt32(at) % 3 = 0;

-- case: unordered
SELECT at, agent FROM login WHERE account = 700;
-- case: ordered
SELECT at, agent FROM login WHERE account = 700 ORDER BY at;
-- case: ordered-rewritten
SELECT at, agent FROM login WHERE account = 700 ORDER BY at SETTINGS optimize_read_in_order = 0;
-- case: final
SELECT at, cents FROM transfer FINAL WHERE account = 700 ORDER BY at;
-- case: final-rewritten
SELECT at, cents FROM transfer FINAL WHERE account = 700 AND (at, account) IN (SELECT at, account FROM transfer WHERE account = 700) ORDER BY at;
