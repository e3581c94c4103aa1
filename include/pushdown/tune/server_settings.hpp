#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "pushdown/connection.hpp"
#include "pushdown/support/read_number.hpp"

namespace pushdown {

/// What one query that is run for its figures may cost.
struct run_limits {
    std::chrono::milliseconds time = std::chrono::seconds{30};
    std::uint64_t bytes_read = std::uint64_t{10} << 30U;
    std::size_t result_bytes = std::size_t{64} << 20U;
};

namespace detail {

/// Opens the library's own queries, and is their `log_comment`, so that an audit leaves them out.
inline constexpr std::string_view own_mark = "/* pushdown */";

inline std::string marked(std::string_view sql) { return fmt::format("{} {}", own_mark, sql); }

inline auto rows_of(const any_connection& db, std::string_view sql) { return db.query(marked(sql)).rows(); }

/// 0 for NULL.
template <class Number = std::uint64_t>
Number number_in(std::string_view field) {
    Number value = 0;
    return read_number(field, value) ? value : 0;
}

/// Settings that servers often change, and that bear on no plan and no row of a SELECT from MergeTree tables.
inline bool is_beside_the_point(std::string_view name) {
    constexpr std::string_view families[] = {"allow_suspicious_",
                                             "async_insert",
                                             "azure_",
                                             "backup_",
                                             "database_",
                                             "default_table_",
                                             "distributed_ddl_",
                                             "filesystem_",
                                             "hdfs_",
                                             "http_",
                                             "insert_",
                                             "log_",
                                             "memory_profiler_",
                                             "min_insert_",
                                             "opentelemetry_",
                                             "output_format_",
                                             "query_profiler_",
                                             "remote_fs_",
                                             "s3_",
                                             "storage_file_"};
    constexpr std::string_view names[] = {"add_http_cors_header",
                                          "allow_introspection_functions",
                                          "allow_nondeterministic_mutations",
                                          "calculate_text_stack_trace",
                                          "implicit_select",
                                          "lightweight_deletes_sync",
                                          "local_filesystem_read_method",
                                          "max_concurrent_queries_for_all_users",
                                          "max_partitions_per_insert_block",
                                          "queue_max_wait_ms",
                                          "remote_filesystem_read_method",
                                          "timeout_before_checking_execution_speed"};
    if (name == "output_format_decimal_trailing_zeros") return false;  // `toString` follows it
    return std::ranges::any_of(families, [&](std::string_view start) { return name.starts_with(start); }) ||
           std::ranges::find(names, name) != std::end(names);
}

/// The settings of the connection's user.
class server_settings {
public:
    explicit server_settings(const any_connection& db) {
        for (const text_row& row :
             rows_of(db, "SELECT name, value, `default`, changed, readonly, max FROM system.settings"))
            all_[row.at(0)] = {row.at(1), row.at(2), row.at(3) == "1", row.at(4) == "0", number_in<double>(row.at(5))};
    }

    /// Those of them that a profile needs.
    named_texts that_matter(named_texts given) const {
        std::erase_if(given, [this](const auto& one) {
            return is_beside_the_point(one.first) || (all_.contains(one.first) && usual(one.first) == one.second);
        });
        return given;
    }

    named_texts changed() const {
        named_texts found;
        for (const auto& [name, one] : all_)
            if (one.is_changed) found.emplace_back(name, one.value);
        return that_matter(std::move(found));
    }

    const std::string& usual(const std::string& name) const { return all_.at(name).usual; }
    double number(const std::string& name) const {
        return all_.contains(name) ? number_in<double>(all_.at(name).value) : 0;
    }
    bool may_change(const std::string& name) const { return all_.contains(name) && all_.at(name).may_change; }

    /// The settings of a run, as far as the user may change them. No limit of the user's own is raised, and none
    /// cuts a result short. Caches, which would lower the figures, are off.
    named_texts for_measuring(const run_limits& most) const {
        named_texts chosen;
        const auto limit = [&](const std::string& name, double wanted, int decimals) {
            if (!may_change(name)) return;
            for (const double own : {number(name), all_.at(name).most})
                if (own > 0) wanted = std::min(wanted, own);
            chosen.emplace_back(name, fmt::format("{:.{}f}", wanted, decimals));
        };
        limit("max_execution_time", std::chrono::duration<double>{most.time}.count(), 3);
        limit("max_bytes_to_read", static_cast<double>(most.bytes_read), 0);
        for (const char* mode : {"read_overflow_mode", "timeout_overflow_mode"})
            if (may_change(mode)) chosen.emplace_back(mode, "throw");
        for (const char* cache : {"use_query_condition_cache", "use_query_cache"})
            if (may_change(cache) && number(cache) != 0) chosen.emplace_back(cache, "0");
        if (may_change("log_comment")) chosen.emplace_back("log_comment", own_mark);
        return chosen;
    }

private:
    struct setting {
        std::string value;
        std::string usual;
        bool is_changed = false;
        bool may_change = false;
        double most = 0;
    };

    std::map<std::string, setting> all_;
};

}  // namespace detail
}  // namespace pushdown
