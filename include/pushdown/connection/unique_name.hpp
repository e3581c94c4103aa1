#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

namespace pushdown::detail {

/// A name that no other client of a server has: for a query, a session or a database.
inline std::string unique_name() {
    thread_local std::random_device random;
    return fmt::format("pushdown_{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace pushdown::detail
