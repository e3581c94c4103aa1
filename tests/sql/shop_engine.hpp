#pragma once

#include "pushdown/embedded/engine.hpp"
#include "pushdown/embedded/script.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {

/// The one engine of this program, with the tables of `shop()`.
inline pushdown::embedded::engine& shop_engine() {
    static auto loaded = [] {
        pushdown::embedded::engine fresh;
        fresh.query("SET max_threads = 1, print_pretty_type_names = 0");
        for (const auto& one : pushdown::embedded::statements(corpus("schema"))) fresh.query(one.sql);
        return fresh;
    }();
    return loaded;
}

}  // namespace sql_tests
