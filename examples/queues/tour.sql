-- pushdown run examples/queues/tour.sql
CREATE RESOURCE QUEUE interactive SET MEMORY = 268435456, CONCURRENCY = 8, PRIORITY = HIGH TO default;
CREATE RESOURCE QUEUE batch SET MEMORY = 536870912, CONCURRENCY = 1, PRIORITY = LOW;
SHOW RESOURCE QUEUES;

-- A query of `interactive` may use its own pool and borrow that of `batch`.
SELECT 'interactive' AS queue, -- this user's own
       formatReadableSize(getSetting('max_memory_usage')) AS cap;
SELECT 'batch' AS queue, formatReadableSize(getSetting('max_memory_usage')) AS cap
SETTINGS target_resource_queue = 'batch';

ALTER RESOURCE QUEUE batch SET ISOLATE = 1;
SHOW CREATE RESOURCE QUEUE batch;
SHOW RESOURCE QUEUE STAT ALL;
