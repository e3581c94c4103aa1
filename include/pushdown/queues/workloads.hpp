#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "pushdown/queues/controller.hpp"
#include "pushdown/queues/detail/bindings.hpp"
#include "pushdown/queues/statement.hpp"

namespace pushdown::queues {

struct workload_options {
    std::string root = "all";  ///< The workload above the queues'. A server has only one root.
    std::string cluster;       ///< For ON CLUSTER.
};

/// The nearest that open-source ClickHouse comes to a set of queues.
struct workloads {
    std::vector<std::string> statements;          ///< Resources and workloads, in the order of running them.
    std::vector<std::string> profiles;            ///< Settings profiles that bind the users.
    std::map<std::string, std::string> settings;  ///< By queue: what stands for `target_resource_queue` in SETTINGS.
    std::vector<std::string> gaps;                ///< What has no equivalent, a sentence each.

    /// All of it as a script, with the gaps as comments.
    std::string script() const {
        std::string text;
        for (const std::string& gap : gaps) text += "-- " + gap + '\n';
        for (const std::string& each : statements) text += each + ";\n";
        for (const std::string& each : profiles) text += each + ";\n";
        return text;
    }
};

namespace detail {

class workload_writer {
public:
    workload_writer(const controller& source, const workload_options& chosen)
        : listed_{source.all()},
          node_memory_{source.node_memory()},
          chosen_{chosen},
          cluster_{on_cluster(chosen.cluster)} {
        for (const status& each : listed_) queues_.push_back(&each.definition);
    }

    workloads write() {
        out_.gaps = {
            "A wait for a slot has no time limit: resource_queue_max_wait_ms and error 13005 have no equivalent.",
            "A query that names an unknown workload runs unrestricted, where a queue gives error 13006, unless the "
            "server sets throw_on_unknown_workload.",
            "Queries that together outgrow a pool fail with error 777, not 241.",
            "SHOW RESOURCE QUEUE STAT has no equivalent: see system.scheduler."};
        resource("query_slots", "QUERY");
        resource("query_memory", "MEMORY RESERVATION");
        resource("query_threads", "MASTER THREAD, WORKER THREAD");
        const std::string root = unused_name(chosen_.root);
        out_.statements.push_back(
            fmt::format("CREATE OR REPLACE WORKLOAD {}{} SETTINGS max_memory = {}", root, cluster_, node_memory_));
        for (const definition* queue : queues_) workload(*queue, root);
        bind_users();
        return out_;
    }

private:
    /// Resources and workloads share one namespace, in which the queues keep their names.
    std::string unused_name(std::string name) const {
        while (std::ranges::find(queues_, name, &definition::name) != queues_.end()) name += '_';
        return sql_name(name);
    }

    void resource(const std::string& name, std::string_view kind) {
        out_.statements.push_back(
            fmt::format("CREATE RESOURCE IF NOT EXISTS {}{} ({})", unused_name(name), cluster_, kind));
    }

    void workload(const definition& queue, const std::string& root) {
        const std::string name = sql_name(queue.name);
        const options& own = queue.options;
        out_.statements.push_back(
            fmt::format("CREATE OR REPLACE WORKLOAD {}{} IN {} SETTINGS max_concurrent_queries = {}, priority = {}, "
                        "max_memory = {}",
                        name, cluster_, root, own.concurrency, server_priority(own.priority), own.memory));
        out_.settings[queue.name] =
            fmt::format("workload = {}, max_memory_usage = {}", sql_string(queue.name), own.memory);

        if (std::ranges::any_of(queues_,
                                [&own](const definition* other) { return own.may_borrow_from(other->options); }))
            out_.gaps.push_back(
                fmt::format("Workloads do not lend: {} is held to its own pool, as with ISOLATE = 2.", name));
        if (!queue.cluster.empty() && queue.cluster != chosen_.cluster)
            out_.gaps.push_back(
                fmt::format("Queue {} was defined{}, and this export is not.", name, on_cluster(queue.cluster)));
    }

    /// A user has one workload, so each goes into one profile: that of the queue that would get their queries.
    void bind_users() {
        const bindings<const definition> bound{queues_};
        const definition* of_others = first_of(bound.others(), "Every user not named");
        std::map<std::string, roles> users_of;
        if (of_others != nullptr) users_of[of_others->name].all = true;

        for (const auto& [user, candidates] : std::map(bound.named().begin(), bound.named().end())) {
            const definition* queue = first_of(candidates, "User " + sql_name(user));
            if (queue == of_others) continue;
            if (queue != nullptr) users_of[queue->name].names.emplace_back(user);
            if (of_others != nullptr) users_of[of_others->name].names.emplace_back(user);
        }
        for (const auto& [queue, users] : users_of)
            out_.profiles.push_back(fmt::format("CREATE SETTINGS PROFILE OR REPLACE {}{} SETTINGS {}{}",
                                                sql_name("queue_" + queue), cluster_, out_.settings[queue],
                                                to_clause(users)));
    }

    const definition* first_of(const std::vector<const definition*>& candidates, const std::string& who) {
        if (candidates.size() > 1)
            out_.gaps.push_back(fmt::format("{} is spread over {} queues at random, and will always get {}.", who,
                                            candidates.size(), sql_name(candidates.front()->name)));
        return candidates.empty() ? nullptr : candidates.front();
    }

    std::vector<status> listed_;
    std::vector<const definition*> queues_;
    std::uint64_t node_memory_;
    workload_options chosen_;
    std::string cluster_;
    workloads out_;
};

}  // namespace detail

/// Writes the queues as `CREATE RESOURCE` and `CREATE WORKLOAD`, which a server enforces for all its clients.
inline workloads to_workloads(const controller& source, const workload_options& chosen = {}) {
    return detail::workload_writer{source, chosen}.write();
}

}  // namespace pushdown::queues
