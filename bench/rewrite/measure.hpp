#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/embedded/script.hpp"

namespace bench {

inline std::string read_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream{path}.rdbuf();
    return text.str();
}

/// A script of cases, with its tables filled.
struct workload {
    explicit workload(const std::filesystem::path& file) : schema{pushdown::catalog::from_files({file})} {
        for (const auto& statement : pushdown::embedded::statements(read_file(file))) {
            if (statement.case_name.empty())
                server.query(statement.sql);
            else
                cases.push_back(statement);
        }
    }

    std::string rewritten(const std::string& sql, const pushdown::profile& assumed = {}) const {
        return std::string{to_sql(rewrite(schema.parse(sql), assumed))};
    }

    pushdown::catalog schema;
    pushdown::embedded::engine server;
    std::vector<pushdown::embedded::script_statement> cases;
};

struct cost {
    double bytes = 0;
    double seconds = 0;
};

/// The median of each of several ways to ask one thing. They take turns, so that a busy moment hits them alike.
inline std::vector<cost> costs_of(pushdown::embedded::engine& server, const std::vector<std::string>& ways) {
    constexpr int rounds = 7;
    std::vector<std::vector<cost>> samples(ways.size());
    for (int round = 0; round < rounds; ++round)
        for (std::size_t i = 0; i < ways.size(); ++i) {
            const auto result = server.query(ways[i]);
            samples[i].push_back({static_cast<double>(result.bytes_read()), result.seconds()});
        }
    std::vector<cost> medians;
    for (auto& own : samples) {
        std::ranges::sort(own, {}, &cost::bytes);
        const double bytes = own[rounds / 2].bytes;
        std::ranges::sort(own, {}, &cost::seconds);
        medians.push_back({bytes, own[rounds / 2].seconds});
    }
    return medians;
}

class geometric_mean {
public:
    void add(double ratio) {
        logarithms_ += std::log(ratio);
        ++count_;
    }
    double value() const { return std::exp(logarithms_ / count_); }

private:
    double logarithms_ = 0;
    int count_ = 0;
};

}  // namespace bench
