#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <variant>

#include "pushdown/queues/definition.hpp"
#include "pushdown/queues/detail/quoting.hpp"

namespace pushdown::queues {

struct create_queue {
    queues::definition definition;
    if_present conflict = if_present::fail;
};

struct alter_queue {
    std::string name;
    queues::changes changes;
    if_absent absence = if_absent::fail;
};

struct drop_queue {
    std::string name;
    if_absent absence = if_absent::fail;
};

struct show_create {
    std::optional<std::string> name;  ///< None is CURRENT.
};

struct show_queues {};

struct show_stat {
    bool all = false;  ///< Otherwise CURRENT.
};

struct queue_statement {
    std::variant<create_queue, alter_queue, drop_queue, show_create, show_queues, show_stat> action;
    std::string format{};  ///< Of a SHOW that ends in a FORMAT clause.
};

namespace detail {

inline std::string on_cluster(const std::string& cluster) {
    return cluster.empty() ? "" : " ON CLUSTER " + sql_name(cluster);
}

inline std::string to_clause(const roles& users) {
    const std::string names = comma_list(users.names, sql_name);
    if (users.all) return names.empty() ? " TO ALL" : " TO ALL EXCEPT " + names;
    return names.empty() ? "" : " TO " + names;
}

}  // namespace detail

/// The CREATE statement that parses back to the same definition.
inline std::string to_sql(const definition& queue) {
    return fmt::format("CREATE RESOURCE QUEUE {}{} SET MEMORY = {}, CONCURRENCY = {}, PRIORITY = {}, ISOLATE = {}{}",
                       detail::sql_name(queue.name), detail::on_cluster(queue.cluster), queue.options.memory,
                       queue.options.concurrency, detail::name_of(queue.options.priority), queue.options.isolate,
                       detail::to_clause(queue.to));
}

}  // namespace pushdown::queues
