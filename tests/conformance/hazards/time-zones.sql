-- A moment that is given another zone without a conversion. The engine then computes toDate and its kin in either.
CREATE TABLE berlin (id UInt32, ts DateTime('Europe/Berlin'), fine DateTime64(3, 'Europe/Berlin'))
ENGINE = MergeTree PARTITION BY toDate(ts) ORDER BY ts SETTINGS index_granularity = 4;
CREATE TABLE lima (id UInt32, ts DateTime('America/Lima'), fine DateTime64(3, 'America/Lima'),
                   local DateTime('Europe/Berlin') ALIAS ts, INDEX by_fine fine TYPE minmax GRANULARITY 1)
ENGINE = MergeTree PARTITION BY toDate(ts) ORDER BY ts SETTINGS index_granularity = 4;
INSERT INTO berlin SELECT number, toDateTime('2026-03-01', 'UTC') + number * 3600 AS moment, moment FROM numbers(96);
INSERT INTO lima SELECT number, toDateTime('2026-03-01', 'UTC') + number * 3600 AS moment, moment FROM numbers(96);
CREATE VIEW both_cities AS SELECT id, ts, fine FROM berlin UNION ALL SELECT id, ts, fine FROM lima;
CREATE VIEW declared (id UInt32, ts DateTime('Europe/Berlin')) AS SELECT id, ts FROM lima;
CREATE VIEW converted AS SELECT id, CAST(lima.ts, 'DateTime(\'Europe/Berlin\')') AS ts FROM lima;
CREATE TABLE merged (id UInt32, ts DateTime('Europe/Berlin')) ENGINE = Merge(currentDatabase(), '^lima$');
CREATE TABLE spread (id UInt32, ts DateTime('Europe/Berlin')) ENGINE = Distributed('pair', currentDatabase(), lima);

-- case: union
SELECT id FROM both_cities WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;

-- case: union-of-datetime64
SELECT id FROM both_cities WHERE dateDiff('day', fine, toDate('2026-03-04')) = 2;

-- case: union-below-a-projection
SELECT id FROM (SELECT id, toDate(ts) AS day FROM both_cities) WHERE dateDiff('day', day, toDate('2026-03-04')) = 2;

-- case: declared-by-a-view
SELECT id FROM declared WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;

-- case: converted-by-a-cast
SELECT id FROM converted WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;

-- case: merge-table
SELECT id FROM merged WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;

-- case: distributed-table
SELECT id FROM spread WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;

-- case: alias-column
SELECT id FROM lima WHERE dateDiff('day', local, toDate('2026-03-04')) = 2;

-- case: using
SELECT id FROM berlin RIGHT JOIN lima USING (id, ts) WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;

-- case: using-inner
SELECT id FROM berlin JOIN lima USING (id, ts) WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;

-- case: using-full
SELECT id FROM berlin FULL JOIN lima USING (id, ts) WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;

-- case: join-key
SELECT berlin.id FROM berlin JOIN lima ON berlin.ts = lima.ts WHERE dateDiff('day', lima.ts, toDate('2026-03-04')) = 2;

-- case: join-key-of-a-view
SELECT berlin.id FROM declared JOIN berlin ON berlin.ts = declared.ts WHERE dateDiff('day', declared.ts, toDate('2026-03-04')) = 2;

-- case: constant-branch
SELECT id FROM berlin JOIN lima USING (id) WHERE dateDiff('day', if(0, berlin.ts, lima.ts), toDate('2026-03-04')) = 2;

-- case: branch
SELECT id FROM lima WHERE dateDiff('day', if(id = 0, toDateTime(0, 'Europe/Berlin'), ts), toDate('2026-03-04')) = 2;

-- case: never-taken-branch
SELECT id FROM lima WHERE dateDiff('day', if(0, toDateTime(0, 'Europe/Berlin'), ts), toDate('2026-03-04')) = 2;

-- case: greatest
SELECT id FROM lima WHERE dateDiff('day', greatest(toDateTime(0, 'Europe/Berlin'), ts), toDate('2026-03-04')) = 2;

-- case: join-key-of-a-merge-table
SELECT merged.id FROM merged JOIN berlin ON berlin.ts = merged.ts WHERE dateDiff('day', merged.ts, toDate('2026-03-04')) = 2;

-- case: in-a-subquery
SELECT id FROM berlin WHERE id IN (SELECT id FROM both_cities WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2);

-- case: settled-by-a-conversion
SELECT id FROM (SELECT id, ts FROM berlin UNION ALL SELECT id, toTimeZone(ts, 'Europe/Berlin') FROM lima)
WHERE dateDiff('day', ts, toDate('2026-03-04')) = 2;
