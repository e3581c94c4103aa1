CREATE TABLE pings (at DateTime64(3, 'UTC'), n UInt8) ENGINE = MergeTree ORDER BY at;
INSERT INTO pings VALUES ('2026-06-02 00:00:00', 1);
SET param_since = '2026-06-01 00:00:00';
-- case: zone
SELECT n FROM pings WHERE at >= {since: DateTime(3, "UTC")};
