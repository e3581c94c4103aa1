#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/parse/statement_splitter.hpp"
#include "pushdown/queues/detail/setting_remover.hpp"
#include "pushdown/queues/detail/statement_parser.hpp"
#include "pushdown/queues/request.hpp"
#include "pushdown/queues/statement.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown::queues {

/// Any statement, split into what is for the queues and what is for the server.
struct command {
    std::optional<queue_statement> statement;  ///< If it is about resource queues.
    std::string sql{};  ///< Otherwise, its text without the two queue settings. Empty if a SET named nothing else.

    std::optional<std::string> target{};                  ///< Its `target_resource_queue`.
    std::optional<std::chrono::milliseconds> max_wait{};  ///< Its `resource_queue_max_wait_ms`.
    int position = 0;                                     ///< The offset of its first word in the text.

    /// A user's profile with this statement's settings on top.
    request applied_to(const request& profile) const {
        return {profile.user, target.value_or(profile.target), max_wait.value_or(profile.max_wait)};
    }
};

namespace detail {

inline constexpr std::string_view target_setting = "target_resource_queue";
inline constexpr std::string_view max_wait_setting = "resource_queue_max_wait_ms";

inline void note_setting(const assignment& setting, command& into, pushdown::detail::failure& problem) {
    const token& value = setting.value;
    const bool is_string = value.kind == token_kind::string;
    const bool is_default = is(value, "DEFAULT");
    if (setting.nested) {
        problem.report(setting.name.position, "a subquery runs in the queue of its query: move ", setting.name.value,
                       " to the outermost SETTINGS");
    } else if (setting.name.value.view() == target_setting) {
        if (!is_string && !is_default) problem.report(value.position, "expected a queue's name in single quotes");
        into.target = is_default ? "" : value.value.view();
    } else if (is_default) {
        into.max_wait = request{}.max_wait;
    } else {
        const auto count = pushdown::detail::integer_value(value.value);
        if (!count || value.value.empty()) problem.report(value.position, "expected a whole number of milliseconds");
        into.max_wait.emplace(
            static_cast<std::int64_t>(std::min<pushdown::detail::wide_int>(count.value_or(0), INT64_MAX)));
    }
}

/// The statement as written, except that a lone CR between tokens becomes LF: it ends a comment here, but would not
/// for the server, which would then skip the rest of the statement.
inline std::string text_for_server(std::string_view own_text, const lexed_statement& lexed) {
    std::string sql{own_text};
    for (std::size_t i = 1; i < lexed.tokens.size(); ++i)
        for (int at = lexed.tokens[i - 1].end - lexed.begin; at < lexed.tokens[i].position - lexed.begin; ++at)
            if (sql[at] == '\r' && sql[at + 1] != '\n') sql[at] = '\n';
    return sql;
}

inline command to_command(std::string_view source, const lexed_statement& lexed, pushdown::detail::failure& problem) {
    const std::string_view own_text = source.substr(lexed.begin, lexed.end - lexed.begin);
    pushdown::detail::text_store store;
    token_stream tokens{own_text, store, problem, pushdown::detail::dialect::clickhouse, lexed.begin};
    command parsed{.statement = statement_parser{tokens}.parse(), .position = lexed.begin};
    if (parsed.statement) return parsed;

    parsed.sql = text_for_server(own_text, lexed);
    const auto settings = setting_remover{lexed, parsed.sql}.remove({target_setting, max_wait_setting});
    for (const assignment& setting : settings) note_setting(setting, parsed, problem);
    const bool only_ours =
        is(lexed.tokens[0], "SET") && lexed.tokens.size() == 4 * settings.size();  // `, name = value`
    if (only_ours) parsed.sql.clear();
    return parsed;
}

}  // namespace detail

/// Reads statements separated by semicolons. Throws `pushdown::error`, with its place, at the first mistake in a
/// queue statement or a queue setting. The rest of SQL is the server's to judge.
inline std::vector<command> parse_script(std::string_view source, std::string_view file = "script") {
    pushdown::detail::statement_splitter splitter{source};
    std::vector<command> commands;
    for (auto lexed = splitter.next(); !lexed.tokens.empty(); lexed = splitter.next())
        commands.push_back(detail::to_command(source, lexed, splitter.problem));
    throw_if_failed(splitter.problem, file, source);
    return commands;
}

/// The same for exactly one statement.
inline command parse(std::string_view sql) {
    std::vector<command> commands = parse_script(sql, "query");
    if (commands.empty()) throw pushdown::error{"the query is empty"};
    if (commands.size() > 1)
        throw pushdown::error{"expected one statement, and this is a second",
                              pushdown::detail::locate("query", sql, commands[1].position)};
    return std::move(commands.front());
}

}  // namespace pushdown::queues
