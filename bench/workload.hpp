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

/// With these the engine does by itself some of what the rules do.
inline const std::string best_settings =
    " SETTINGS query_plan_optimize_lazy_final = 1, optimize_move_to_prewhere_if_final = 1";

/// A schema, the statements that fill it, and cases. The case `X-rewritten` is the twin of `X`: its fix by hand.
struct script {
    explicit script(const std::filesystem::path& file) : schema{pushdown::catalog::from_files({file})} {
        for (const auto& statement : pushdown::embedded::statements(read_file(file))) {
            if (statement.case_name.empty())
                setup.push_back(statement.sql);
            else
                cases.push_back(statement);
        }
    }

    std::string rewritten(const std::string& sql, const pushdown::profile& assumed = {}) const {
        return std::string{to_sql(rewrite(schema.parse(sql), assumed))};
    }

    const std::string* twin_of(const std::string& name) const {
        const auto twin =
            std::ranges::find(cases, name + "-rewritten", &pushdown::embedded::script_statement::case_name);
        return twin == cases.end() ? nullptr : &twin->sql;
    }

    pushdown::catalog schema;
    std::vector<std::string> setup;
    std::vector<pushdown::embedded::script_statement> cases;
};

/// The same on the embedded engine.
struct workload : script {
    explicit workload(const std::filesystem::path& file) : script{file} {
        for (const std::string& statement : setup) server.query(statement);
    }

    pushdown::embedded::engine server;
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
