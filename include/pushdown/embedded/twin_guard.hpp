#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>

#include "pushdown/embedded/engine.hpp"
#include "pushdown/functions/table.hpp"
#include "pushdown/parse/token_stream.hpp"

namespace pushdown::detail {

/// Keeps the statements of twins within the process. It goes by tokens, so that it sees raw SQL and text that is kept
/// as written. Of the engine's functions and table functions, it passes only those that are known to be safe.
class twin_guard {
public:
    explicit twin_guard(embedded::engine& db) {
        for (const auto& row : db.query("SELECT name FROM system.functions").rows()) functions_.insert(row.at(0));
        for (const auto& row : db.query("SELECT lower(name) FROM system.table_functions").rows())
            table_functions_.insert(row.at(0));
    }

    struct outcome {
        std::string sql;        ///< With the cluster `local` in each `cluster(...)`.
        std::string objection;  ///< Why it must not be sent, if so.
    };

    outcome pass(std::string_view sql) const {
        text_store store;
        failure problem;
        outcome made;
        std::size_t copied = 0;
        token before;
        bool in_query = false;
        bool is_applied = false;
        for (token_stream tokens{sql, store, problem}; !tokens.at_end();) {
            const token word = tokens.take();
            // `* APPLY f` and `* APPLY (f)` call a function without its brackets.
            const bool is_call =
                is_name(word) && (is_applied || (tokens.at("(") && (in_query || !precedes_a_name(before))));
            is_applied = is(word, "APPLY") || (is_applied && is(word, "("));
            in_query = in_query || is(word, "AS") || is(word, "SELECT");
            before = word;
            if (is_name(word) && is_one_of(word.value, settings_with_sql))
                return {{}, string_of("it sets `", word.value, "`, whose SQL is not looked into")};
            if (!is_call) continue;
            if (is_one_of(word.value, cluster_functions) && is(tokens.peek(2), ",")) {
                tokens.skip();
                made.sql.append(sql.substr(copied, tokens.position() - copied)).append("'local'");
                copied = tokens.take().end;
            } else if (word.value.starts_with("dict") && functions_.contains(word.value.view())) {
                return {{}, string_of("it calls `", word.value, "`, and a dictionary has no twin")};
            } else if (!is_safe(word.value)) {
                return {{}, string_of("it calls `", word.value, "`, which is not known to stay within the process")};
            }
        }
        if (problem.failed) return {{}, string_of(problem.message)};
        made.sql.append(sql.substr(copied));
        return made;
    }

private:
    static constexpr text settings_with_sql[] = {"additional_table_filters", "additional_result_filter",
                                                 "parallel_replicas_custom_key"};
    static constexpr text cluster_functions[] = {"cluster", "clusterAllReplicas"};
    static constexpr text safe_table_functions[] = {
        "numbers", "numbers_mt", "zeros",          "zeros_mt",        "values",         "view",
        "merge",   "null",       "generateRandom", "generate_series", "generateSeries", "format"};
    /// Beside the deterministic ones, and those that the function table describes.
    static constexpr text safe_functions[] = {"arrayJoin",    "joinGet",        "joinGetOrNull", "nowInBlock64",
                                              "randConstant", "UTCTimestamp",   "generateULID",  "arrayShuffle",
                                              "version",      "serverTimezone", "timezoneOf",    "isNullable"};

    /// Of a table or an index, which a bracket may follow.
    static bool precedes_a_name(const token& word) {
        constexpr text words[] = {"TABLE", "VIEW", "TO", "INDEX", "PROJECTION", "."};
        return std::ranges::any_of(words, [&](const text& one) { return is(word, one); });
    }

    /// A word that is no function is a keyword, a type, an engine or a view.
    bool is_safe(const text& name) const {
        std::string lowered{name.view()};
        std::ranges::transform(lowered, lowered.begin(), to_lower);
        if (table_functions_.contains(lowered)) return is_one_of(name, safe_table_functions);
        const function& callee = find_function(name);
        if (callee.kind == function_kind::unknown) return !functions_.contains(name.view());
        return callee.kind != function_kind::scalar || callee.is_described || callee.determinism == determinism::pure ||
               is_one_of(name, safe_functions);
    }

    std::set<std::string, std::less<>> functions_;
    std::set<std::string> table_functions_;
};

}  // namespace pushdown::detail
