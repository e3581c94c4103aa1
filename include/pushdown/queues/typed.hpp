#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "pushdown/queues/definition.hpp"

namespace pushdown::queues {

inline namespace literals {

consteval std::uint64_t operator""_MiB(unsigned long long count) {
    detail::require(count <= UINT64_MAX >> 20, "That many bytes do not fit in 64 bits");
    return count << 20;
}
consteval std::uint64_t operator""_GiB(unsigned long long count) { return operator""_MiB(operator""_MiB(count) >> 10); }

}  // namespace literals

/// `roles` that can be a constant.
template <std::size_t N>
struct role_list {
    std::array<std::string_view, N> names{};
    bool all = false;

    operator roles() const { return {std::vector<std::string>(names.begin(), names.end()), all}; }
};

constexpr auto to(const auto&... users) { return role_list<sizeof...(users)>{{std::string_view{users}...}}; }
constexpr auto to_all_except(const auto&... users) { return role_list<sizeof...(users)>{to(users...).names, true}; }
inline constexpr auto to_all = to_all_except();

/// A definition that the compiler has checked.
template <std::size_t Roles = 0>
class queue {
public:
    consteval queue(std::string_view name, options chosen, role_list<Roles> users = {})
        : name_{name}, options_{chosen}, users_{users} {
        detail::check(name, chosen, users.names);
    }

    constexpr std::string_view name() const { return name_; }
    constexpr const queues::options& options() const { return options_; }
    operator definition() const { return {std::string{name_}, options_, users_}; }

private:
    std::string_view name_;
    queues::options options_;
    role_list<Roles> users_;
};

/// A node's memory and queues, which the compiler has found to fit in it.
template <std::size_t... Roles>
class node {
public:
    consteval explicit node(std::uint64_t memory, const queue<Roles>&... all) : memory_{memory}, queues_{all...} {
        const std::initializer_list<std::string_view> names{all.name()...};
        for (const std::string_view name : names)
            detail::require(std::ranges::count(names, name) == 1, "Two queues have the same name");
        for (const std::uint64_t pool : std::initializer_list<std::uint64_t>{all.options().memory...}) {
            detail::require(pool <= memory, "The pools exceed the memory of the node");
            memory -= pool;
        }
    }

    constexpr std::uint64_t memory() const { return memory_; }
    std::vector<definition> definitions() const {
        return std::apply([](const auto&... each) { return std::vector<definition>{each...}; }, queues_);
    }

private:
    std::uint64_t memory_;
    std::tuple<queue<Roles>...> queues_;
};

}  // namespace pushdown::queues
