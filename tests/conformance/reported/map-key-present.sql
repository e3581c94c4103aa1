-- An index on mapKeys serves equality on a subscript, but no other test of it, though each implies that the key is there.
CREATE TABLE probe_call (at UInt32, facts Map(LowCardinality(String), String), INDEX fact_names mapKeys(facts) TYPE bloom_filter(0.01) GRANULARITY 1, INDEX fact_values mapValues(facts) TYPE bloom_filter(0.01) GRANULARITY 1) ENGINE = MergeTree ORDER BY at SETTINGS index_granularity = 128;
SYSTEM STOP MERGES;
INSERT INTO probe_call SELECT number, if(number % 5000 < 3, map('host', hex(sipHash64(number)), 'model', concat('big-', toString(number)), 'tokens', toString(number)), map('host', hex(sipHash64(number)), 'route', '/a/b/c')) FROM numbers(2000);

-- case: not-empty
SELECT count(), sum(at) FROM probe_call WHERE facts['model'] != '';
-- case: not-empty-rewritten
SELECT count(), sum(at) FROM probe_call WHERE mapContains(facts, 'model') AND facts['model'] != '';
-- case: pattern
SELECT count(), sum(at) FROM probe_call WHERE facts['model'] ILIKE '%BIG%';
-- case: pattern-rewritten
SELECT count(), sum(at) FROM probe_call WHERE mapContains(facts, 'model') AND facts['model'] ILIKE '%BIG%';
-- case: number
SELECT count(), sum(at) FROM probe_call WHERE toUInt32OrZero(facts['tokens']) > 100;
-- case: number-rewritten
SELECT count(), sum(at) FROM probe_call WHERE mapContains(facts, 'tokens') AND toUInt32OrZero(facts['tokens']) > 100;
-- case: equal
SELECT count(), sum(at) FROM probe_call WHERE facts['model'] = 'big-5001';
-- case: default-passes
SELECT count(), sum(at) FROM probe_call WHERE facts['model'] != 'big-5001';
-- case: default-passes-unsafe
SELECT count(), sum(at) FROM probe_call WHERE mapContains(facts, 'model') AND facts['model'] != 'big-5001';
