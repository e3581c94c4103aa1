CREATE TABLE ods.events (EventDate Date, UserID UInt64, URL String COMMENT 'What??! "Quoted" \\ )" é ☃')
ENGINE = ReplacingMergeTree PARTITION BY EventDate ORDER BY (UserID, EventDate);

-- Names that C++ cannot take as they are.
CREATE TABLE `new`.`class` (`int` UInt8) ENGINE = MergeTree ORDER BY `int`;
CREATE TABLE `события` (`день` Date) ENGINE = MergeTree ORDER BY `день`;
CREATE VIEW `2 fast ☃` AS SELECT * FROM `события`;
CREATE VIEW `ods` AS SELECT * FROM `new`.`class`;
CREATE VIEW `errno` AS SELECT * FROM ods.events;
CREATE VIEW `EOF` AS SELECT * FROM ods.events;
CREATE VIEW `a-b` AS SELECT 1 AS changed;
CREATE VIEW a_b AS SELECT 1 AS kept;

CREATE TABLE guarded (tenant UInt32, id UInt64) ENGINE = MergeTree ORDER BY (tenant, id);
CREATE ROW POLICY own ON guarded USING tenant = 1 TO ALL;
