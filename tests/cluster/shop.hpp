#pragma once

#include <string>

namespace on_cluster {

/// Three tenants' orders over 100 days. Each node has ids of its own, and a quarter of them have a second version.
inline const std::string shop = R"(
CREATE TABLE orders (id UInt64, day Date, tenant UInt8, phone String, note String, version UInt8,
    address String MATERIALIZED repeat('a', 50))
ENGINE = ReplacingMergeTree(version) PARTITION BY toYYYYMM(day) ORDER BY (day, id) SETTINGS index_granularity = 32;
SYSTEM STOP MERGES orders;
INSERT INTO orders SELECT number * 2 + toUInt8(getMacro('node')) AS id, toDate('2026-01-01') + intDiv(number, 60),
    number % 3, concat('p', toString(intDiv(number, 6))), repeat('x', 200), 1 FROM numbers(6000);
INSERT INTO orders SELECT id, day, (tenant + 1) % 3, phone, repeat('y', 200), 2 FROM orders WHERE id % 8 < 2;
CREATE TABLE all_orders AS orders ENGINE = Distributed(shards, default, orders);
CREATE VIEW dated AS SELECT id, day, tenant, phone, note FROM orders FINAL;
CREATE VIEW aged AS
    SELECT id, dateDiff('day', day, toDate('2026-04-11')) AS age, tenant, phone, note FROM orders FINAL;
CREATE VIEW all_aged AS
    SELECT id, dateDiff('day', day, toDate('2026-04-11')) AS age, tenant, phone, note FROM all_orders FINAL;
CREATE VIEW all_dated AS
    SELECT id, day, dateDiff('day', day, toDate('2026-04-11')) AS age, tenant, phone, note FROM all_orders FINAL;
CREATE VIEW stacked AS SELECT id, age, note FROM aged;
)";

/// Queries that `rewrite` improves: where the view shows the key, where it hides it, and by a key lookup.
inline const std::string by_shown_key = "SELECT * FROM dated WHERE dateDiff('day', day, toDate('2026-04-11')) < 3";
inline const std::string by_hidden_key = "SELECT * FROM aged WHERE age < 3";
inline const std::string by_lookup = "SELECT * FROM dated WHERE phone = 'p500'";
inline const std::string through_two_views = "SELECT * FROM stacked WHERE age < 3";
inline const std::string through_shards = "SELECT * FROM all_dated WHERE age < 3";

}  // namespace on_cluster
