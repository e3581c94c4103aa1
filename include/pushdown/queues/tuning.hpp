#pragma once

#include <cstddef>
#include <functional>
#include <random>

namespace pushdown::queues {

struct tuning {
    /// A queue lends only while its own queries hold less than this share of its pool.
    double low_watermark = 0.5;

    /// Chooses one of `count` queues of equal priority that a user is bound to, counted in the order of their names.
    std::function<std::size_t(std::size_t count)> pick =
        [random = std::minstd_rand{std::random_device{}()}](std::size_t count) mutable { return random() % count; };
};

}  // namespace pushdown::queues
