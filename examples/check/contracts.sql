-- The dashboard of one counter.
-- expect: prunes_partitions, uses_key_prefix(2)
SELECT day, type, events FROM dm.daily WHERE counter = {counter:UInt32} AND day >= {since:Date};

-- The nightly export.
-- expect: prunes_partitions, final_once, no_wrong_rows
SELECT * FROM dds.events_v WHERE day = yesterday();
