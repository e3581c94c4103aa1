CREATE TABLE staff (mail String, age UInt8) ENGINE = MergeTree ORDER BY mail;
CREATE TABLE guests (raw Nullable(String), tags Map(String, Nullable(String))) ENGINE = MergeTree ORDER BY tuple();
CREATE VIEW people AS SELECT mail FROM staff UNION ALL SELECT raw AS mail FROM guests UNION ALL SELECT lower(tags['m']) AS mail FROM guests;
INSERT INTO staff VALUES ('a', 1);
INSERT INTO guests VALUES ('abc', {'m': 'x'});
-- case: union_cast
SELECT mail FROM people WHERE mail IS NOT NULL AND mail = 'a';
