#pragma once

#include "pushdown/catalog.hpp"

namespace conformance {

/// The schema of the tests of verdicts and warnings.
inline constexpr const char* shop_script = R"(
CREATE TABLE sales (shop UInt32, day Date, id UInt64, buyer UInt32, note String, cents UInt32,
    INDEX by_buyer buyer TYPE bloom_filter, INDEX by_note note TYPE tokenbf_v1(256, 2, 0))
ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY (shop, day, id);
CREATE TABLE orders (id UInt64, day Date, state String, version UInt32, INDEX by_state state TYPE set(10))
ENGINE = ReplacingMergeTree(version) PARTITION BY toYYYYMM(day) ORDER BY id;
CREATE TABLE stock (item UInt32, day Date, units UInt32)
ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(day) ORDER BY (item, day);
CREATE TABLE stock_all AS stock ENGINE = Distributed(local, default, stock);
CREATE TABLE scans (id UInt64, at DateTime, place String)
ENGINE = ReplacingMergeTree PARTITION BY toDate(at) ORDER BY (id, toDate(at));
CREATE TABLE gauges (drift Float64, label String) ENGINE = ReplacingMergeTree PARTITION BY toString(drift) ORDER BY drift;
CREATE TABLE shifts (at DateTime('Asia/Tokyo'), clerk String) ENGINE = MergeTree ORDER BY at;
CREATE TABLE brands (name String, owner UInt32) ENGINE = MergeTree ORDER BY name;
CREATE TABLE notes (line String) ENGINE = Memory;

CREATE VIEW sales_v AS SELECT shop AS store, day AS sold_on, addDays(day, 30) AS due_on, toStartOfWeek(day) AS week,
    shop % 10 AS till, cents FROM sales;
CREATE VIEW best_sales AS SELECT shop, day, cents FROM sales ORDER BY cents DESC LIMIT 10;
CREATE VIEW march_sales AS SELECT shop, cents FROM sales WHERE toYYYYMM(day) = 202603;
CREATE VIEW takings AS SELECT shop, sum(cents) AS cents_in FROM sales GROUP BY shop WITH TOTALS;
CREATE VIEW numbered AS SELECT shop, rowNumberInAllBlocks() AS line FROM sales;
CREATE VIEW orders_now AS SELECT * FROM orders FINAL;
CREATE VIEW orders_raw AS SELECT * FROM orders;
CREATE VIEW stock_now AS SELECT * FROM stock_all FINAL;
CREATE VIEW brands_v AS SELECT * FROM brands;
)";

inline const pushdown::catalog& shop() {
    static const auto schema = pushdown::catalog::from_text(shop_script);
    return schema;
}

}  // namespace conformance
