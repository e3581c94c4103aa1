CREATE TABLE notes (tenant UInt32, id UInt64, body String) ENGINE = ReplacingMergeTree ORDER BY (tenant, id) SETTINGS index_granularity = 100;
CREATE VIEW my_notes AS SELECT id, body FROM notes FINAL WHERE tenant = {tenant:UInt32};
INSERT INTO notes SELECT intDiv(number, 100), number, 'x' FROM numbers(2000);
-- case: argument
SELECT * FROM my_notes(tenant = 7);
