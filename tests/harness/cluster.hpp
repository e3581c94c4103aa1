#pragma once

#include <fmt/core.h>

#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "harness/child_process.hpp"
#include "harness/held_port.hpp"
#include "harness/scratch_folder.hpp"
#include "harness/users.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/http/client.hpp"

namespace harness {

/// One user's HTTP session with one node, in which SET and USE last.
using session = pushdown::http::client;

enum class query_log : bool { off, on };

/// Real ClickHouse servers on loopback, a process each. They are the shards of the cluster `shards` and the replicas of
/// `replicas`, and `getMacro('node')` counts them from 0. There is no Keeper, so replicas hold what each is given.
class cluster {
public:
    explicit cluster(int size, const std::vector<user>& users = {}, query_log log = query_log::off) : nodes_(size) {
        for (int i = 0; i < size; ++i) {
            node& each = nodes_[i];
            each.folder.write("users.xml", users_xml(users));
            each.folder.write("config.xml", config_xml(i, log));
            each.process.emplace(std::vector<std::string>{PUSHDOWN_NODE, each.folder.path()}, each.log());
        }
        for (const node& each : nodes_) wait_for(each);
    }

    int size() const { return static_cast<int>(nodes_.size()); }
    std::string url(int index = 0) const { return nodes_.at(index).url(); }
    int tcp_port(int index = 0) const { return nodes_.at(index).tcp.number(); }

    session connect(std::string_view user = "default", int index = 0) const {
        return session{{.url = url(index), .user = std::string{user}}}.connect();
    }

    /// A statement ends with `;` at the end of a line.
    void run_everywhere(std::string_view script) const {
        for (int i = 0; i < size(); ++i) {
            session admin = connect("default", i);
            for (const auto& statement : pushdown::embedded::statements(script)) admin.query(statement.sql);
        }
    }

private:
    struct node {
        held_port http;
        held_port tcp;
        scratch_folder folder;
        std::optional<child_process> process;

        std::string url() const { return fmt::format("http://127.0.0.1:{}", http.number()); }
        std::filesystem::path log() const { return folder.path() / "log"; }
    };

    std::string config_xml(int index, query_log log) const {
        std::string shards;
        std::string replicas;
        for (const node& each : nodes_) {
            const auto replica =
                fmt::format("<replica><host>127.0.0.1</host><port>{}</port></replica>", each.tcp.number());
            shards += xml_element("shard", replica);
            replicas += replica;
        }
        // With a secret, a query keeps its user, and so its policies, on the other nodes.
        const node& own = nodes_[index];
        return fmt::format(
            R"(<clickhouse>
            <listen_host>127.0.0.1</listen_host><http_port>{}</http_port><tcp_port>{}</tcp_port>
            <users_config>{}/users.xml</users_config><macros><node>{}</node></macros>
            <remote_servers>
                <shards><secret>loopback</secret>{}</shards>
                <replicas><secret>loopback</secret><shard>{}</shard></replicas>
            </remote_servers>{}</clickhouse>)",
            own.http.number(), own.tcp.number(), own.folder.path().string(), index, shards, replicas,
            log == query_log::on ? "<query_log><database>system</database><table>query_log</table></query_log>" : "");
    }

    static void wait_for(const node& starting) {
        using namespace std::chrono_literals;
        const auto deadline = std::chrono::steady_clock::now() + 2min;
        while (!starting.process->has_ended() && std::chrono::steady_clock::now() < deadline) {
            try {
                session{{.url = starting.url(), .retries = 0}}.query("SELECT 1");
                return;
            } catch (const pushdown::clickhouse_error& refused) {
                if (refused.code() != 0) throw;
                std::this_thread::sleep_for(20ms);
            }
        }
        throw std::runtime_error{"a node did not start: " + read_file(starting.log())};
    }

    std::deque<node> nodes_;
};

}  // namespace harness
