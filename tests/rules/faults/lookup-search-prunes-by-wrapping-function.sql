-- The engine prunes by toStartOfDay although it wraps around before 1970, so a search must hide it.
CREATE TABLE t (t64 DateTime64(3,'Asia/Kolkata'), ns Nullable(String), nd Nullable(Date), v UInt32, pay String, INDEX i0 nd TYPE set(10) GRANULARITY 1) ENGINE=ReplacingMergeTree(v)  ORDER BY (ns,t64) SETTINGS index_granularity=2, allow_nullable_key=1;
SYSTEM STOP MERGES t;
INSERT INTO t SELECT ['1969-12-31 23:59:59.500','2026-01-31 23:59:59.999','2026-02-01 00:00:00.000','2026-02-01 00:00:00.001','2026-03-29 02:30:00','2025-12-31 23:00:00'][1+cityHash64(number,0,525)%6], [NULL,'','a','ab','b'][1+cityHash64(number,1,525)%5], [NULL,'2026-01-31','2026-02-01','2026-03-29','2025-12-31'][1+cityHash64(number,2,525)%5], number*2+0, toString(number) FROM numbers(30);
INSERT INTO t SELECT ['1969-12-31 23:59:59.500','2026-01-31 23:59:59.999','2026-02-01 00:00:00.000','2026-02-01 00:00:00.001','2026-03-29 02:30:00','2025-12-31 23:00:00'][1+cityHash64(number,0,390)%6], [NULL,'','a','ab','b'][1+cityHash64(number,1,390)%5], [NULL,'2026-01-31','2026-02-01','2026-03-29','2025-12-31'][1+cityHash64(number,2,390)%5], number*2+1, toString(number) FROM numbers(30);
-- case: before-1970
SELECT * FROM (SELECT * FROM t FINAL) WHERE toStartOfDay(t64) > toDateTime('2026-01-31 12:00:00','Asia/Tokyo');
