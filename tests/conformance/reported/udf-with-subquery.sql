CREATE TABLE owners (login String, owner_id UInt64) ENGINE = MergeTree ORDER BY login;
CREATE TABLE commits (owner_id UInt64, at DateTime) ENGINE = MergeTree ORDER BY (owner_id, at);
CREATE FUNCTION ownerOf AS wanted -> (SELECT max(owner_id) FROM owners WHERE login = wanted);
INSERT INTO owners VALUES ('ann', 1);
INSERT INTO commits VALUES (1, '2026-06-01 00:00:00');
-- case: udf
SELECT count() FROM commits WHERE owner_id = ownerOf('ann');
