#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace pushdown::detail {

/// `work(i)` for each index below `count`, on all cores.
auto map_in_parallel(std::size_t count, const auto& work) {
    constexpr std::size_t worth_a_thread = 32;
    std::vector<decltype(work(count))> results(count);
    std::atomic<std::size_t> next = 0;
    const auto take_turns = [&] {
        for (std::size_t i = 0; (i = next++) < count;) results[i] = work(i);
    };
    std::vector<std::future<void>> others;
    while (others.size() + 1 < std::min<std::size_t>(std::thread::hardware_concurrency(), count / worth_a_thread))
        others.push_back(std::async(std::launch::async, take_turns));
    take_turns();
    for (std::future<void>& other : others) other.get();
    return results;
}

}  // namespace pushdown::detail
