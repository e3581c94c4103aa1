#pragma once

#include <cstdint>
#include <string_view>

#include "pushdown/parse/token_stream.hpp"

namespace pushdown::http::detail {

enum class statement_kind : std::uint8_t {
    read,  ///< Known to change nothing.
    use,
    kill,
    other,
};

inline statement_kind kind_of(std::string_view sql) {
    using namespace pushdown::detail;
    text_store store;
    failure problem;
    token_stream tokens{sql, store, problem};
    if (tokens.at("USE")) return statement_kind::use;
    if (tokens.at("KILL")) return statement_kind::kill;
    while (tokens.accept("(")) {
    }
    for (const text& word :
         {text{"SELECT"}, text{"SHOW"}, text{"DESCRIBE"}, text{"DESC"}, text{"EXISTS"}, text{"EXPLAIN"}})
        if (tokens.at(word)) return statement_kind::read;
    if (!tokens.at("WITH") && !tokens.at("FROM")) return statement_kind::other;
    while (!tokens.at_end() && !tokens.at("INSERT")) tokens.skip();
    return tokens.at_end() && !problem.failed ? statement_kind::read : statement_kind::other;
}

}  // namespace pushdown::http::detail
