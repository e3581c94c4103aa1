#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <string>

namespace bench {

/// Holds a benchmark's figures against their targets. Each check gives the words to print after its figure.
class targets {
public:
    std::string at_most(double figure, double limit) { return record(figure <= limit, "at most", limit); }
    std::string at_least(double figure, double limit) { return record(figure >= limit, "at least", limit); }

    int exit_status() const { return all_met_ ? EXIT_SUCCESS : EXIT_FAILURE; }

private:
    std::string record(bool met, const char* bound, double limit) {
        all_met_ = all_met_ && met;
        return fmt::format("(target: {} {}{})", bound, limit, met ? "" : ", MISSED");
    }

    bool all_met_ = true;
};

}  // namespace bench
