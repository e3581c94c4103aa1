#pragma once

#include <atomic>

namespace pushdown::queues::detail {

/// A mutex that costs one atomic instruction to take or leave while nobody else wants it, and sleeps otherwise.
/// The calls behind `std::mutex` are a third of the instructions of admitting a query.
class light_mutex {
public:
    void lock() {
        int expected = unlocked;
        if (state_.compare_exchange_strong(expected, locked)) return;
        // Whoever gets it this way cannot know whether others still sleep, and so leaves it marked as wanted.
        while (state_.exchange(wanted) != unlocked) state_.wait(wanted);
    }

    void unlock() {
        if (state_.exchange(unlocked) == wanted) state_.notify_one();
    }

private:
    static constexpr int unlocked = 0;
    static constexpr int locked = 1;
    static constexpr int wanted = 2;

    std::atomic<int> state_ = unlocked;
};

}  // namespace pushdown::queues::detail
