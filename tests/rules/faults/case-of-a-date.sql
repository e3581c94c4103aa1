-- CASE does not convert its values to the subject's type, as `=` does.
CREATE TABLE t (d Date, p String) ENGINE = MergeTree ORDER BY d;
INSERT INTO t VALUES ('2026-02-01', 'p'), ('2026-03-01', 'p');
CREATE TABLE f (code FixedString(3), p String) ENGINE = MergeTree ORDER BY code;
INSERT INTO f VALUES ('a', 'p'), ('abc', 'p');
-- case: date
SELECT * FROM t WHERE CASE d WHEN '2026-02-01' THEN 'holiday' ELSE 'work' END = 'work';
-- case: fixed-string
SELECT * FROM f WHERE CASE code WHEN 'a' THEN 'x' ELSE 'y' END = 'y';
-- case: number
SELECT * FROM t WHERE CASE d WHEN 20485 THEN 'x' ELSE 'y' END = 'x';
