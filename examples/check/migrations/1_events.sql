CREATE TABLE ods.events
(
    CounterID UInt32,
    EventDate Date,
    WatchID   UInt64,
    EventType LowCardinality(String),
    URL       String,
    LoadedAt  DateTime
)
ENGINE = ReplacingMergeTree(LoadedAt)
PARTITION BY toYYYYMM(EventDate)
ORDER BY (CounterID, EventDate, WatchID);

CREATE VIEW ods.events_v AS SELECT * FROM ods.events FINAL;
