-- hasToken and its kin use a text index's tokenizer and preprocessor only where the index serves them.
CREATE TABLE logs (id UInt32, msg String, INDEX i msg TYPE text(tokenizer = splitByNonAlpha, preprocessor = lower(msg)) GRANULARITY 1) ENGINE = MergeTree ORDER BY id;
INSERT INTO logs VALUES (1, 'ERROR disk full'), (2, 'no error');
CREATE TABLE paths (id UInt32, msg String, INDEX i msg TYPE text(tokenizer = splitByString([' '])) GRANULARITY 1) ENGINE = MergeTree ORDER BY id;
INSERT INTO paths VALUES (1, 'GET /api/users'), (2, 'GET /home');
CREATE VIEW kinds AS SELECT id, if(hasAnyTokens(msg, 'api'), 'api', 'page') AS kind FROM paths;
-- case: lower
SELECT id FROM logs WHERE if(hasToken(msg, 'ERROR'), 'bad', 'ok') = 'bad';
-- case: tokenizer
SELECT id FROM kinds WHERE kind = 'api';
