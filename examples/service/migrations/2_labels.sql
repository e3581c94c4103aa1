ALTER TABLE requests ADD COLUMN labels Map(LowCardinality(String), String) AFTER user;
ALTER TABLE requests ADD INDEX by_label mapValues(labels) TYPE bloom_filter GRANULARITY 1;
