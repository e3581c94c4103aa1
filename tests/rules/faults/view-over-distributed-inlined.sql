-- A view hides its Distributed table from the engine's check against two of them in one query.
CREATE TABLE t (id UInt64, d Date) ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY id;
INSERT INTO t VALUES (1, '2026-02-03');
CREATE TABLE dt AS t ENGINE = Distributed(pair, default, t);
CREATE VIEW dv AS SELECT * FROM dt;
-- case: join
SELECT count() FROM dt AS a JOIN dv ON a.id = dv.id WHERE dateDiff('day', dv.d, toDate('2026-02-04')) < 2;
-- case: in
SELECT count() FROM dt WHERE id IN (SELECT id FROM dv WHERE dateDiff('day', d, toDate('2026-02-04')) < 2);
-- case: push-down-only
SELECT count() FROM dv WHERE id IN (SELECT id FROM dt);
