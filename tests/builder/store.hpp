#pragma once

#include <chrono>
#include <string>

#include "builder/schema.hpp"
#include "pushdown/embedded/fetch.hpp"

namespace shop {

inline constexpr std::chrono::sys_days june_1 = std::chrono::year{2026} / 6 / 1;

inline std::string definitions() {
    return to_ddl<orders>() + ";\n" + to_ddl<customers>() + ";\n" + to_ddl<current>() + ";\n" + to_ddl<daily>() +
           ";\n" + to_ddl<sample>();
}

/// One engine for all tests, which leave these tables as they are.
inline embedded::engine& db() {
    static embedded::engine started = [] {
        embedded::engine made;
        made.query("SET max_threads = 1");
        for (const auto& definition :
             {to_ddl<orders>(), to_ddl<customers>(), to_ddl<current>(), to_ddl<daily>(), to_ddl<sample>()})
            made.query(definition);
        made.query(
            "INSERT INTO orders VALUES ('2026-06-01', 1, 7, 'PT', 10, NULL, ['gift', 'rush']),"
            " ('2026-06-01', 2, 8, 'ES', 20, 'SUN', []), ('2026-06-02', 3, 7, 'PT', 30, NULL, ['gift']),"
            " ('2026-06-03', 4, 9, 'FR', 40, NULL, [])");
        made.query("INSERT INTO customers VALUES (7, 'Ana'), (8, 'Bea')");
        return made;
    }();
    return started;
}

}  // namespace shop
