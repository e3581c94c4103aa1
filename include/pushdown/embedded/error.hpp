#pragma once

#include <stdexcept>
#include <string>

namespace pushdown::embedded {

/// The engine refused a statement, or could not be started.
class error : public std::runtime_error {
public:
    explicit error(const std::string& message, int code = 0) : std::runtime_error(message), code_(code) {}

    /// ClickHouse's error code, or 0 if the failure is not the server's.
    int code() const noexcept { return code_; }

private:
    int code_;
};

}  // namespace pushdown::embedded
