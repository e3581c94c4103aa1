#pragma once

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "pushdown/embedded/error.hpp"
#include "pushdown/embedded/library.hpp"

namespace pushdown::embedded::detail {

struct pinned {
    pinned() = default;
    pinned(const pinned&) = delete;
    pinned& operator=(const pinned&) = delete;
};

[[noreturn]] inline void fail_to(const std::string& action) {
    throw error("cannot " + action + ": " + std::generic_category().message(errno));
}

/// chDB serves one database at a time, and would refuse a second without saying why.
class sole_database : pinned {
public:
    sole_database() {
        if (taken.exchange(true)) {
            throw error("a process has one embedded database at a time: destroy the other engine, or connect() to it");
        }
    }
    ~sole_database() { taken = false; }

private:
    static inline std::atomic<bool> taken = false;
};

class temporary_folder : pinned {
public:
    temporary_folder() : path_(std::filesystem::temp_directory_path() / "pushdown-XXXXXX") {
        if (::mkdtemp(path_.data()) == nullptr) fail_to("create " + path_);
    }
    ~temporary_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

/// A loopback port on which nobody listens, held so that our clusters can never name somebody's server.
class reserved_port : pinned {
public:
    reserved_port() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        if (socket_ < 0) fail_to("open a socket");
        if (::bind(socket_, generic, size) != 0 || ::getsockname(socket_, generic, &size) != 0) {
            ::close(socket_);
            fail_to("reserve a loopback port");
        }
        number_ = ntohs(address.sin_port);
    }
    ~reserved_port() { ::close(socket_); }

    int number() const { return number_; }

private:
    int socket_;
    int number_ = 0;
};

/// What the connections to one throw-away database share.
class database {
public:
    explicit database(const std::filesystem::path& library_path) : api(library_path) {
        // A replica at the server's own port is the server itself, so Distributed tables open no connection.
        const auto shard =
            fmt::format("<shard><replica><host>127.0.0.1</host><port>{}</port></replica></shard>", port_.number());
        std::ofstream file(config_path());
        file << fmt::format(
            "<clickhouse><tcp_port>{0}</tcp_port>"
            "<remote_servers><local>{1}</local><pair>{1}{1}</pair></remote_servers></clickhouse>",
            port_.number(), shard);
        if (!file.flush()) fail_to("write " + config_path());
    }

    library::connection** connect() const {
        std::string program = "clickhouse";
        std::string path = "--path=" + folder_.path();
        std::string config = "--config-file=" + config_path();
        char* arguments[] = {program.data(), path.data(), config.data()};
        library::connection** connection = api.connect(std::size(arguments), arguments);
        if (connection == nullptr) throw error("the embedded ClickHouse did not start in " + folder_.path());
        return connection;
    }

    const library api;

private:
    std::string config_path() const { return folder_.path() + "/config.xml"; }

    sole_database claim_;
    temporary_folder folder_;
    reserved_port port_;
};

}  // namespace pushdown::embedded::detail
