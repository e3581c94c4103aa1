-- A change that returns the same rows to the eye, and reads the whole table for them.
CREATE OR REPLACE VIEW dds.events_v AS
SELECT CounterID AS counter, toDate(formatDateTime(EventDate, '%F')) AS day, lower(EventType) AS type, URL AS url
FROM ods.events_v;
