-- Under FINAL only a conjunct on the key moves to PREWHERE, which shows whether a factor was pulled out of the OR.
CREATE TABLE t (id UInt8, w UInt8, v UInt8, s String, z String) ENGINE = ReplacingMergeTree ORDER BY id;
INSERT INTO t (id) VALUES (1), (9);

SELECT z FROM t FINAL WHERE (s = 'a' AND id = 5) OR id = 5 SETTINGS optimize_move_to_prewhere_if_final = 1;
SELECT z FROM t FINAL WHERE (s = 'a' AND (id = 5 AND w = 1)) OR id = 5 SETTINGS optimize_move_to_prewhere_if_final = 1;
SELECT z FROM t FINAL WHERE (id = 5 AND (s = 'a' AND w = 1)) OR id = 5 SETTINGS optimize_move_to_prewhere_if_final = 1;
SELECT z FROM t FINAL WHERE (s = 'a' AND (id, w) = (5, 1)) OR (id = 5 AND id != 255) SETTINGS optimize_move_to_prewhere_if_final = 1;
SELECT z FROM t FINAL WHERE (id, w) = (5, 1) OR id = 5 SETTINGS optimize_move_to_prewhere_if_final = 1;
SELECT z FROM t FINAL WHERE (s = 'a' AND id BETWEEN 5 AND 7) OR id >= 5 SETTINGS optimize_move_to_prewhere_if_final = 1;
SELECT z FROM t FINAL WHERE (s = 'a' AND id BETWEEN 5 AND 7) OR id BETWEEN 5 AND 7 SETTINGS optimize_move_to_prewhere_if_final = 1;
SELECT z FROM t FINAL WHERE (s = 'a' AND (id = 5 AND w = 1)) OR (id = 5 AND v = 1) SETTINGS optimize_move_to_prewhere_if_final = 1;

-- A factor that is true for every row is folded, whatever type the OR had.
CREATE TABLE optional (id UInt8, n Nullable(UInt8), z String) ENGINE = MergeTree ORDER BY id;
INSERT INTO optional (id) VALUES (1), (9);
SELECT z FROM optional WHERE (n = 0 AND id IS NOT NULL) OR id IS NOT NULL;
