-- Shapes on which the versions differ.
CREATE TABLE named (s String, a Array(UInt32), z UInt32, INDEX by_a a TYPE bloom_filter) ENGINE = MergeTree ORDER BY s;
INSERT INTO named SELECT if(number = 0, '', toString(number)), [number], number FROM numbers(100);

SELECT z FROM named WHERE startsWithUTF8(s, '7');
SELECT z FROM named WHERE empty(s);
SELECT z FROM named WHERE s = '';
SELECT z FROM named WHERE arrayExists(x -> x = 5, a);

CREATE TABLE dated (ts DateTime('UTC'), id UInt32, s String, z UInt32, INDEX by_s s TYPE tokenbf_v1(256, 2, 0)) ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY intDiv(id, 4);
INSERT INTO dated SELECT 1780000000 + number * 1000000, number, toString(number), number FROM numbers(9);
CREATE VIEW named_view AS SELECT * FROM named;
CREATE VIEW dated_view AS SELECT * FROM dated;
SELECT z FROM named_view WHERE has(a, 5);
SELECT z FROM dated_view WHERE hasToken(s, '5');
SELECT z FROM dated_view WHERE intDiv(id, 4) = 1;
SELECT z FROM dated_view WHERE toYYYYMM(ts) - 202600 > 7;
SELECT * FROM dated LEFT JOIN (SELECT * FROM named) AS other ON dated.z = other.z AND other.s = '7';
