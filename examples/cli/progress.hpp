#pragma once

#include <unistd.h>

#include <chrono>
#include <iostream>
#include <string_view>

namespace pushdown::cli {

/// Says what a command is at: on a terminal in one line that is cleared at the end, and elsewhere once a second.
class progress_line {
public:
    progress_line() = default;
    progress_line(const progress_line&) = delete;
    progress_line& operator=(const progress_line&) = delete;
    ~progress_line() {
        if (on_terminal_) std::cerr << clear;
    }

    void operator()(std::string_view step) {
        const auto now = std::chrono::steady_clock::now();
        if (on_terminal_) {
            std::cerr << clear << step << "...";
        } else if (now >= next_) {
            std::cerr << step << "...\n";
            next_ = now + std::chrono::seconds{1};
        }
    }

private:
    static constexpr std::string_view clear = "\r\x1B[K";

    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    std::chrono::steady_clock::time_point next_;
};

}  // namespace pushdown::cli
