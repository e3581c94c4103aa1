#include "pushdown/scalars/addresses.hpp"  // NOLINT(misc-header-include-cycle)

#include <arpa/inet.h>

#include "pushdown/scalars/digits.hpp"
#include "pushdown/support/linkage.hpp"

namespace pushdown::detail {

inline bool read_address(int family, const std::string& written, void* bytes) {
    return written.find('\0') == std::string::npos && ::inet_pton(family, written.c_str(), bytes) == 1;
}

inline std::string address_text(int family, const void* bytes) {
    char spelled[INET6_ADDRSTRLEN];
    return ::inet_ntop(family, bytes, spelled, sizeof spelled);
}

}  // namespace pushdown::detail

namespace pushdown::scalars {

PUSHDOWN_INLINE ipv4::ipv4(std::string_view written) {
    if (!detail::read_address(AF_INET, std::string{written}, &number_)) detail::refuse_text(written, "IPv4 address");
    number_ = ntohl(number_);
}

PUSHDOWN_INLINE ipv6::ipv6(std::string_view written) {
    std::string whole = written.find(':') == std::string_view::npos ? "::ffff:" : "";
    const bool has_separator = written.find_first_of(":.") != std::string_view::npos;
    if (!has_separator || !detail::read_address(AF_INET6, whole.append(written), bytes_.data()))
        detail::refuse_text(written, "IPv6 address");
}

PUSHDOWN_INLINE std::string to_string(const ipv4& address) {
    const std::uint32_t bytes = htonl(address.number());
    return detail::address_text(AF_INET, &bytes);
}

PUSHDOWN_INLINE std::string to_string(const ipv6& address) {
    return detail::address_text(AF_INET6, address.bytes().data());
}

}  // namespace pushdown::scalars
