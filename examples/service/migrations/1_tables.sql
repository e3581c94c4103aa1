-- A request is written when it starts and again when it ends.
CREATE TABLE requests (
    tenant UInt32,
    at DateTime64(3, 'UTC'),
    id UInt64,
    route LowCardinality(String),
    user Nullable(String),
    status UInt16,
    version UInt8,
    received DateTime DEFAULT now()
) ENGINE = ReplacingMergeTree(version)
PARTITION BY toYYYYMM(at)
ORDER BY (tenant, at, id)
SETTINGS index_granularity = 1024;

CREATE TABLE spans (
    tenant UInt32,
    request UInt64,
    step UInt8,
    name LowCardinality(String),
    ms UInt32
) ENGINE = MergeTree
ORDER BY (tenant, request, step)
SETTINGS index_granularity = 1024;
