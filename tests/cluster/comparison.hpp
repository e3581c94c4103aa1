#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/catch.hpp"
#include "harness/cluster.hpp"
#include "pushdown/catalog.hpp"

namespace on_cluster {

/// A result, without the order of its rows, and what it cost.
struct outcome {
    std::vector<pushdown::embedded::row> lines;  ///< Names, types, then rows.
    std::uint64_t bytes_read = 0;

    std::size_t row_count() const { return lines.size() - 2; }
};

inline outcome outcome_of(harness::session& client, const pushdown::statement& sent) {
    const pushdown::embedded::result result = client.query(sent, "TSVWithNamesAndTypes");
    outcome made{.lines = {}, .bytes_read = result.bytes_read()};
    for (auto line : result.rows()) made.lines.push_back(std::move(line));
    std::sort(made.lines.begin() + 2, made.lines.end());
    return made;
}

struct comparison {
    outcome written;
    outcome rewritten;

    bool reads_less() const { return rewritten.bytes_read * 2 < written.bytes_read; }
};

/// Checks that a query has rows, and the same ones when it is rewritten.
inline comparison check_same_rows(harness::session client, const pushdown::query& written,
                                  const pushdown::profile& assumed = {}) {
    const pushdown::statement better = to_statement(rewrite(written, assumed));
    INFO(better.sql);
    comparison both{outcome_of(client, to_statement(written)), outcome_of(client, better)};
    CHECK(both.written.row_count() > 0);
    CHECK(both.rewritten.lines == both.written.lines);
    return both;
}

/// A session in which `assignments` hold.
inline harness::session with_settings(harness::session client, const std::string& assignments) {
    client.query("SET " + assignments);
    return client;
}

}  // namespace on_cluster
