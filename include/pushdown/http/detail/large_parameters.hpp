#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/parse/token_stream.hpp"
#include "pushdown/print/quoting.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/support/string_of.hpp"

/// A server takes 1,000 arguments of 128 KiB each, in a URL or in a form, and no request can raise that. Parameters
/// beyond it are SET in a session beforehand.
namespace pushdown::http::detail {

inline bool fits_in_url(const statement& sent) {
    constexpr std::size_t most_arguments = 900;
    constexpr std::size_t most_bytes = 100'000;
    std::size_t bytes = 0;
    for (const auto& [name, value] : sent.parameters) bytes += name.size() + value.size();
    return bytes <= most_bytes && sent.parameters.size() + sent.settings.size() <= most_arguments;
}

/// Below the default `max_query_size`, which a user under `readonly = 1` cannot raise.
inline constexpr std::size_t longest_statement = 250'000;

/// `[1,2,3]` as `[1,2]` and `[3]`, each of about `size` bytes.
inline std::vector<std::string> split_array(std::string_view array, std::size_t size) {
    std::vector<std::string> pieces;
    std::size_t start = 1;
    int depth = 0;
    bool is_quoted = false;
    for (std::size_t i = start; i < array.size(); ++i) {
        const char c = array[i];
        if (c == '\\') ++i;
        if (c == '\'') is_quoted = !is_quoted;
        if (is_quoted) continue;
        if (c == '[' || c == '(' || c == '{') ++depth;
        if (c == ']' || c == ')' || c == '}') --depth;
        if (c != ',' || depth != 0 || i - start < size) continue;
        pieces.push_back(fmt::format("[{}]", array.substr(start, i - start)));
        start = i + 1;
    }
    pieces.push_back(fmt::format("[{}", array.substr(start)));
    return pieces;
}

/// Puts `arrayConcat` of several parameters in the place of an array that no one SET could hold. The server folds it.
inline statement with_split_arrays(statement sent) {
    using namespace pushdown::detail;
    constexpr std::size_t piece_size = longest_statement / 3;  // quoting may double it
    std::map<std::string_view, std::vector<std::string>> pieces;
    for (const auto& [name, value] : sent.parameters)
        if (value.size() > piece_size && value.starts_with('[')) pieces[name] = split_array(value, piece_size);

    text_store store;
    failure problem;
    std::string sql;
    std::size_t copied = 0;
    std::map<std::string, std::string> added;
    for (token_stream tokens{sent.sql, store, problem}; !tokens.at_end();) {
        const token open = tokens.take();
        const auto found = pieces.find(tokens.current().value.view());
        if (!is(open, "{") || found == pieces.end() || !is(tokens.peek(), ":")) continue;
        const int colon = tokens.peek().position;
        if (!is(tokens.peek(2), "Array")) return sent;
        while (!tokens.at_end() && !tokens.accept("}")) tokens.skip();
        sql.append(sent.sql, copied, open.position - copied).append("arrayConcat");
        copied = tokens.taken_end();
        for (std::size_t i = 0; i < found->second.size(); ++i) {
            const std::string name = fmt::format("_piece_{}_of_{}", i, found->first);
            sql.append(i == 0 ? "({" : ", {").append(name).append(sent.sql, colon, copied - colon);
            added.try_emplace(name, found->second[i]);
        }
        sql += ')';
    }
    if (problem.failed) return sent;
    named_texts parameters{added.begin(), added.end()};
    for (const auto& given : sent.parameters)
        if (!pieces.contains(given.first)) parameters.push_back(given);
    sent.sql = sql.append(sent.sql, copied);
    sent.parameters = std::move(parameters);
    return sent;
}

/// The statements that give a session these parameters.
inline std::vector<statement> assignments_of(const named_texts& parameters) {
    using namespace pushdown::detail;
    std::vector<statement> all;
    for (const auto& [name, value] : parameters) {
        const std::string one = string_of(field_name{text{"param_" + name}}, " = ", string_literal{text{value}});
        if (all.empty() || all.back().sql.size() + one.size() > longest_statement)
            all.push_back({"SET " + one});
        else
            all.back().sql.append(", ").append(one);
        if (one.size() > longest_statement) all.back().settings = {{"max_query_size", std::to_string(2 * one.size())}};
    }
    return all;
}

}  // namespace pushdown::http::detail
