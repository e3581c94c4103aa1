-- Statements that change a schema. After the last, the catalog must show what the engine's system tables do.
CREATE DATABASE m;
USE m;
CREATE TABLE types
(
    a INT UNSIGNED, b BIGINT NOT NULL, c VARCHAR(20) NULL, d DOUBLE PRECISION, e Decimal32(2), f NUMERIC(20, 4), g Boolean,
    h DateTime64, i DateTime(3, 'UTC'), j Enum('b' = 2, 'a' = -1, 'it''s' = 300), k Array(Nullable(INT)), l Map(LowCardinality(String), Array(TEXT)),
    n Tuple(x INT, `y z` Tuple(String, Date)), o AggregateFunction(quantiles(0.5, 0.9), UInt32), p SimpleAggregateFunction(max, DateTime),
    q JSON(max_dynamic_paths = 8, a.b UInt8, SKIP c), r Variant(String, UInt8), s Dynamic(max_types = 4), t Point, u FixedString(16),
    v LowCardinality(Nullable(String)), w DEFAULT a + 1, x MATERIALIZED toDate(h), y String EPHEMERAL, z ALIAS lower(c),
    aa Nested(k String, inner Nested(v UInt8)), ab Time64(3), ac BFloat16, ad QBit(Float32, 8), ae IPv6, af BINARY(4), ag TIMESTAMP
) ENGINE = MergeTree ORDER BY tuple();
CREATE TABLE words (`index` UInt8, `table` String, engine String, key UInt8, comment String COMMENT 'c', `projection` Date, ttl DateTime, settings Map(String, String), values Array(UInt8), first UInt8, default UInt8, alias String, codec String, `constraint` Decimal(9, 2), primary UInt8, INDEX i index TYPE minmax) ENGINE = MergeTree() ORDER BY (key, index) PARTITION BY projection TTL ttl + INTERVAL 1 DAY DELETE WHERE key = 1, ttl + INTERVAL 2 DAY RECOMPRESS CODEC(ZSTD) COMMENT 'as it says';
CREATE TABLE respelled (q AggregateFunction(quantiles(.5, 0.90, 1.0), Float64), v Variant(UInt8, String, Array(UInt8)), plain JSON(max_dynamic_paths = 1024), j JSON(z UInt8, SKIP REGEXP 'x', a.b String, SKIP y, a_ Date, max_dynamic_paths = 3, max_dynamic_types = 2), t Tuple(UInt8), ts DateTime) ENGINE = MergeTree ORDER BY (t.1, -toUnixTimestamp(ts));
CREATE TABLE inline_key (a UInt8 PRIMARY KEY, b UInt8 PRIMARY KEY, c String) ENGINE = MergeTree;
CREATE TABLE listed_key (a UInt8, b Date, PRIMARY KEY (a)) ENGINE = SummingMergeTree ORDER BY (a, toStartOfMonth(b));
CREATE TABLE no_engine (a UInt8, b UInt8) ORDER BY (a + b) * 2;
CREATE TABLE rolled (a UInt8, d DateTime, v UInt64) ENGINE = MergeTree ORDER BY (a, d) TTL d + INTERVAL 1 MONTH GROUP BY a SET v = sum(v), d = min(d) SETTINGS index_granularity = 1024, min_bytes_for_wide_part = 0;
CREATE TABLE reversed (a UInt8, b DateTime) ENGINE = MergeTree ORDER BY (a, b DESC) SETTINGS allow_experimental_reverse_key = 1;
CREATE TABLE events (id UInt64, day Date, kind String, old UInt8, n Nested(a UInt8, b String), INDEX by_kind kind TYPE set(10) GRANULARITY 2, PROJECTION p (SELECT day, count() GROUP BY day)) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id;
CREATE VIEW before_changes AS SELECT * EXCEPT (old, `n.a`, `n.b`, kind) FROM events;
CREATE TABLE copied AS events;
CREATE TABLE copied_engine AS events ENGINE = ReplacingMergeTree ORDER BY (day, id) SETTINGS deduplicate_merge_projection_mode = 'drop';
CREATE TABLE copied_log AS listed_key ENGINE = Log;
CREATE TABLE selected ENGINE = MergeTree ORDER BY id AS SELECT id, toStartOfMonth(day) AS month, count() FROM events GROUP BY ALL;
CREATE TABLE emptied ENGINE = MergeTree ORDER BY id EMPTY AS SELECT id, kind FROM events;
CREATE TABLE from_function ENGINE = MergeTree ORDER BY number AS SELECT number, number * 2 AS twice FROM numbers(3);
CREATE TABLE star_function ENGINE = MergeTree ORDER BY number AS SELECT * FROM numbers(3);
ALTER TABLE events ADD COLUMN user String DEFAULT '' CODEC(ZSTD(1)) AFTER id, ADD COLUMN IF NOT EXISTS day UInt8, ADD COLUMN tenant UInt16 FIRST;
ALTER TABLE events DROP COLUMN old, DROP COLUMN IF EXISTS never, DROP COLUMN n.b;
ALTER TABLE events ADD COLUMN n.c Array(Date) AFTER n.a;
ALTER TABLE events ADD COLUMN last UInt8 AFTER n;
ALTER TABLE events RENAME COLUMN kind TO type;
ALTER TABLE events MODIFY COLUMN user LowCardinality(String), COMMENT COLUMN id 'a, b';
ALTER TABLE events MODIFY COLUMN user REMOVE DEFAULT;
ALTER TABLE events MODIFY COLUMN tenant CODEC(T64, LZ4);
ALTER TABLE events MODIFY COLUMN last Nullable(UInt8) AFTER tenant;
ALTER TABLE events ALTER COLUMN tenant TYPE UInt32;
ALTER TABLE events ADD COLUMN place UInt8, MODIFY ORDER BY (id, place);
ALTER TABLE events ADD INDEX by_user lower(user) TYPE tokenbf_v1(512, 2, 0) GRANULARITY 1 FIRST, MATERIALIZE INDEX by_kind;
ALTER TABLE events (DROP PROJECTION p), (MODIFY TTL day + INTERVAL 1 YEAR);
ALTER TABLE events MODIFY SETTING ttl_only_drop_parts = 1, merge_with_ttl_timeout = 3600;
ALTER TABLE events UPDATE type = 'x', last = 1 WHERE id = 1 SETTINGS mutations_sync = 2;
ALTER TABLE events DROP PARTITION 202601;
ALTER TABLE events ADD CONSTRAINT small CHECK id < 10, MODIFY COMMENT 'events';
CREATE INDEX by_place ON events (place) TYPE minmax GRANULARITY 1;
DROP INDEX by_kind ON events;
CREATE TABLE one (a UInt8) ENGINE = MergeTree ORDER BY a;
CREATE TABLE two (b String) ENGINE = MergeTree ORDER BY b;
CREATE TABLE IF NOT EXISTS one (z UInt8) ENGINE = Memory;
EXCHANGE TABLES one AND two;
RENAME TABLE one TO three, two TO one;
CREATE OR REPLACE TABLE two (c Date) ENGINE = MergeTree ORDER BY c;
CREATE OR REPLACE TABLE two AS three;
REPLACE TABLE three (d Date) ENGINE = Null;
CREATE TABLE rebuilt (a UInt8, b String) ENGINE = MergeTree ORDER BY a;
CREATE OR REPLACE TABLE rebuilt ENGINE = MergeTree ORDER BY b AS SELECT * FROM rebuilt;
CREATE OR REPLACE TABLE rebuilt AS rebuilt ENGINE = ReplacingMergeTree ORDER BY (b, a);
CREATE TABLE gone (a UInt8) ENGINE = Memory;
CREATE VIEW gone_too AS SELECT 1;
DROP TABLE IF EXISTS gone, never SYNC;
DROP VIEW gone_too;
CREATE VIEW replaced AS SELECT a FROM one;
CREATE OR REPLACE VIEW replaced DEFINER = CURRENT_USER SQL SECURITY INVOKER AS (SELECT a, a + 1 AS b FROM one) COMMENT 'twice';
CREATE VIEW padded AS SELECT one.a, k.b, k.c FROM one LEFT JOIN inline_key AS k ON one.a = k.a SETTINGS join_use_nulls = 1;
CREATE VIEW rollup_nulls AS SELECT a, count() AS n FROM one GROUP BY ROLLUP (a) SETTINGS group_by_use_nulls = 1;
CREATE MATERIALIZED VIEW own_storage ENGINE = AggregatingMergeTree PARTITION BY toYYYYMM(day) ORDER BY day POPULATE AS SELECT day, uniqState(id) AS ids, sumSimpleState(id) AS total FROM events GROUP BY day;
CREATE MATERIALIZED VIEW feeder TO inline_key AS SELECT a FROM one;
ALTER TABLE feeder MODIFY QUERY SELECT a, toUInt8(a + 1) AS b FROM one;
CREATE MATERIALIZED VIEW refreshed REFRESH EVERY 1 YEAR OFFSET 1 MONTH RANDOMIZE FOR 1 HOUR APPEND TO inline_key EMPTY AS SELECT a FROM one;
CREATE TABLE buffered AS one ENGINE = Buffer(m, one, 1, 10, 100, 10000, 1000000, 10000000, 100000000);
CREATE TABLE lookup (a UInt8, s String) ENGINE = Join(ANY, LEFT, a);
CREATE TABLE spread AS events ENGINE = Distributed(local, currentDatabase(), events, cityHash64(id) % 2);
CREATE TABLE merged AS one ENGINE = Merge(currentDatabase(), '^one$');
CREATE DICTIONARY names (a UInt64, c String DEFAULT 'none' INJECTIVE) PRIMARY KEY a SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0);
CREATE DATABASE early;
CREATE TABLE early.t (a UInt8) ENGINE = MergeTree ORDER BY a;
RENAME DATABASE early TO late;
CREATE DATABASE doomed;
CREATE TABLE doomed.t (a UInt8) ENGINE = Memory;
DROP DATABASE doomed;
INSERT INTO one VALUES (1), (2);
OPTIMIZE TABLE one FINAL;
TRUNCATE TABLE one;
