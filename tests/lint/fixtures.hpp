#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "harness/catch.hpp"
#include "pushdown/lint/project.hpp"

namespace linting {

inline std::string codes_of(const std::vector<pushdown::finding>& findings) {
    std::vector<std::string> codes;
    codes.reserve(findings.size());
    for (const pushdown::finding& one : findings) codes.push_back(one.code);
    return fmt::format("{}", fmt::join(codes, " "));
}

inline bool has(const std::vector<pushdown::finding>& findings, std::string_view code) {
    return std::ranges::count(findings, code, &pushdown::finding::code) > 0;
}

inline std::string place_of(const pushdown::location& where) {
    return fmt::format("{}:{}:{}", where.file, where.line, where.column);
}

/// `sql` may hold queries, or make more views.
inline pushdown::lint_report lint_text(std::string_view schema, std::string_view sql) {
    pushdown::project whole{{{"schema.sql", std::string{schema}}}, {{{"q.sql", std::string{sql}}}}};
    if (sql.starts_with("CREATE")) whole.schema.push_back(whole.queries[0].source);
    return lint(whole);
}

inline constexpr std::string_view shop = R"(
CREATE TABLE sales (day Date, shop UInt32, at DateTime, name String, note Nullable(String), cents UInt32)
ENGINE = MergeTree ORDER BY (day, shop);
CREATE TABLE orders (team UInt8, id UInt64, state String, owner Nullable(String), made DateTime, version UInt32)
ENGINE = ReplacingMergeTree(version) ORDER BY (team, id);
CREATE TABLE shops (shop UInt32, town String, floors UInt8, phone Nullable(String)) ENGINE = MergeTree ORDER BY shop;
)";

}  // namespace linting
