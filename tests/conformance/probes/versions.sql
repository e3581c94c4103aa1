-- Shapes on which the versions differ.
CREATE TABLE named (s String, a Array(UInt32), z UInt32, INDEX by_a a TYPE bloom_filter) ENGINE = MergeTree ORDER BY s;
INSERT INTO named SELECT if(number = 0, '', toString(number)), [number], number FROM numbers(100);

SELECT z FROM named WHERE startsWithUTF8(s, '7');
SELECT z FROM named WHERE empty(s);
SELECT z FROM named WHERE s = '';
SELECT z FROM named WHERE arrayExists(x -> x = 5, a);
