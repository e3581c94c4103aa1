CREATE TABLE h (k UInt32, s String, v UInt32) ENGINE = MergeTree PARTITION BY k % 4 ORDER BY lower(s);
CREATE TABLE z (x UInt32, y UInt32, v UInt32) ENGINE = MergeTree ORDER BY mortonEncode(x, y);
INSERT INTO h SELECT number, toString(number), number FROM numbers(100);
INSERT INTO z SELECT number % 10, intDiv(number, 10), number FROM numbers(100);
-- case: alias-mod
SELECT * FROM h WHERE mod(k, 4) = 1;
-- case: alias-lcase
SELECT * FROM h WHERE lcase(s) = '1';
-- case: space-filling-curve
SELECT v FROM z WHERE x BETWEEN 2 AND 3 AND y BETWEEN 2 AND 3;
