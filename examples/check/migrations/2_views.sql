CREATE VIEW dds.events_v AS
SELECT CounterID AS counter, EventDate AS day, lower(EventType) AS type, URL AS url
FROM ods.events_v;

CREATE VIEW dm.daily AS
SELECT counter, day, type, count() AS events
FROM dds.events_v
GROUP BY counter, day, type;
