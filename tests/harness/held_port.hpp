#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace harness {

/// A free loopback port. It stays bound, so that the system gives it to nobody else, yet a node may listen on it.
class held_port {
public:
    held_port() {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        auto* const generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        const int on = 1;
        if (::bind(socket_, generic, size) != 0 || ::getsockname(socket_, generic, &size) != 0 ||
            ::setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0) {
            const int cause = errno;
            ::close(socket_);
            throw std::system_error{cause, std::generic_category(), "cannot hold a loopback port"};
        }
        number_ = ntohs(address.sin_port);
    }
    held_port(const held_port&) = delete;
    held_port& operator=(const held_port&) = delete;
    ~held_port() { ::close(socket_); }

    int number() const { return number_; }

private:
    int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int number_ = 0;
};

}  // namespace harness
