#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pushdown/lint/derived_text.hpp"
#include "pushdown/lint/grafana_macros.hpp"
#include "pushdown/parse/token_stream.hpp"
#include "pushdown/print/quoting.hpp"
#include "pushdown/support/string_of.hpp"

/// What clients and Grafana fill in before the server sees a query, as the server's own `{name:Type}`.
namespace pushdown::detail {

/// The values that a dashboard's variables were saved with.
using variable_values = std::map<std::string, std::string, std::less<>>;

struct placeholder {
    std::string name;
    int tokens = 1;
    bool is_text = false;  ///< It may stand for any SQL, and not only for a value.
};

/// A statement that may have placeholders.
class sql_template {
public:
    /// `variables` are given for the query of a dashboard, in whose strings `$name` is a variable too.
    sql_template(shared_source file, source_span whole, const variable_values* variables = nullptr)
        : file_{std::move(file)}, variables_{variables} {
        const std::string_view sql = std::string_view{file_->source.text}.substr(whole.begin, whole.end - whole.begin);
        if (sql.find_first_of("?%$:@{") == std::string_view::npos) return;
        is_grafana_ = variables != nullptr || sql.find("$__") != std::string_view::npos ||
                      sql.find("${") != std::string_view::npos;
        failure problem;
        for (token_stream ahead{sql, store_, problem, dialect::clickhouse, whole.begin}; !ahead.at_end();)
            tokens_.push_back(ahead.take());
        if (problem.failed) tokens_.clear();
    }

    /// Nothing if it has none. Without `types`, the placeholders are called `p0`, `p1` and so on, and have no type.
    std::optional<source_text> expand(std::span<const std::string> types = {}) {
        return run([&] {
            types_ = types;
            placeholders.clear();
            if (!tokens_.empty()) emit(0, count());
        });
    }

    /// For a migration: `${NAME}` is a name, and is left out where it names a database.
    std::optional<source_text> expand_names() {
        return run([&] {
            int copied = 0;
            for (int i = 0; i < count(); ++i) {
                const placeholder found = braced_variable(i);
                if (found.name.empty()) continue;
                const bool is_database = is(at(i + found.tokens), ".");
                const source_span part = span_of(i, found.tokens + static_cast<int>(is_database));
                out_->copy({copied, part.begin});
                replace(part, is_database ? std::string{} : string_of(identifier{text{found.name}}));
                copied = part.end;
                i += found.tokens - 1;
            }
            out_->copy({copied, static_cast<int>(file_->source.text.size())});
        });
    }

    std::vector<placeholder> placeholders;  ///< Those that need a type, in the order of the last expansion.

private:
    std::optional<source_text> run(const auto& write) {
        out_.emplace(file_);
        has_changed_ = false;
        write();
        return has_changed_ ? std::optional{std::move(*out_).finish()} : std::nullopt;
    }

    int count() const { return static_cast<int>(tokens_.size()); }
    token at(int i) const { return i >= 0 && i < count() ? tokens_[i] : token{}; }
    source_span span_of(int first, int tokens) const {
        return {tokens_[first].position, tokens_[first + tokens - 1].end};
    }
    bool touches_next(int i) const { return i + 1 < count() && tokens_[i].end == tokens_[i + 1].position; }
    bool is_word(int i) const { return at(i).kind == token_kind::word; }

    void replace(source_span part, std::string_view words) {
        out_->replace(part, words);
        has_changed_ = true;
    }

    /// Whether an operand may follow. After another operand, `?`, `:` and `%` are operators.
    static bool precedes_operand(const token& last) {
        constexpr text keywords[] = {
            "SELECT",  "DISTINCT", "WITH",   "FROM", "JOIN",     "ON",     "PREWHERE", "WHERE", "BY",    "HAVING",
            "QUALIFY", "LIMIT",    "OFFSET", "AND",  "OR",       "NOT",    "IN",       "LIKE",  "ILIKE", "BETWEEN",
            "CASE",    "WHEN",     "THEN",   "ELSE", "INTERVAL", "REGEXP", "TOP",      "TO",    "STEP"};
        if (last.kind == token_kind::symbol) return !is(last, ")") && !is(last, "]") && !is(last, "}");
        return last.kind == token_kind::end || (last.kind == token_kind::word && is_one_of(last.value, keywords));
    }

    /// The place after the bracket that closes the one at `open`.
    int after_brackets(int open) const {
        int depth = 0;
        do {
            const token& next = tokens_[open];
            depth += static_cast<int>(is(next, "(") || is(next, "[") || is(next, "{")) -
                     static_cast<int>(is(next, ")") || is(next, "]") || is(next, "}"));
        } while (++open < count() && depth > 0);
        return open;
    }

    /// `${name}` and `${name:format}`.
    placeholder braced_variable(int i) const {
        if (!is(at(i), "$") || !touches_next(i) || !is(at(i + 1), "{") || !is_word(i + 2)) return {};
        return {string_of(at(i + 2).value), after_brackets(i + 1) - i,
                !is(at(i + 3), ":") || is(at(i + 4), "raw") || is(at(i + 4), "csv")};
    }

    /// A string or a quoted name that is one variable and nothing else.
    placeholder quoted_variable(const token& quoted) const {
        std::string_view name = quoted.value.view();
        if (!is_grafana_ || !name.starts_with('$')) return {};
        name.remove_prefix(1);
        if (name.starts_with('{') && name.find('}') == name.size() - 1)
            name = name.substr(1, name.find_first_of(":}") - 1);
        return is_plain_word(text{name}) ? placeholder{std::string{name}, 1, quoted.kind == token_kind::quoted_name}
                                         : placeholder{};
    }

    placeholder placeholder_at(int i) const {
        const token& first = tokens_[i];
        const auto name_at = [this](int place) { return string_of(at(place).value); };
        if (first.kind == token_kind::string || first.kind == token_kind::quoted_name) return quoted_variable(first);
        if (is(first, "?")) return {string_of('p', placeholders.size() + 1)};
        if (is(first, "$")) return braced_variable(i);
        if (is_word(i) && first.value[0] == '$')
            return is_digit(first.value[1]) ? placeholder{string_of('p', first.value.from(1))}
                                            : placeholder{string_of(first.value.from(1)), 1, true};
        if (!touches_next(i)) return {};
        if ((is(first, ":") || is(first, "@")) && is_word(i + 1)) return {name_at(i + 1), 2};
        if (is(first, "{") && is_word(i + 1) && is(at(i + 2), "}")) return {name_at(i + 1), 3, true};
        if (!is(first, "%")) return {};
        if (is_word(i + 1) && at(i + 1).value.size == 1) return {string_of('p', placeholders.size() + 1), 2};
        return is(at(i + 1), "(") && is(at(i + 3), ")") && is_word(i + 4) ? placeholder{name_at(i + 2), 5}
                                                                          : placeholder{};
    }

    void emit(int first, int end) {
        int copied = tokens_[first].position;
        bool wants_operand = true;
        for (int i = first; i < end;) {
            const bool is_doubled = !wants_operand && is(at(i), "%") && touches_next(i) && is(at(i + 1), "%");
            const bool is_parameter = is(at(i), "{") && is_name(at(i + 1)) && is(at(i + 2), ":");
            const placeholder found =
                wants_operand || (is_word(i) && at(i).value.starts_with("$__")) ? placeholder_at(i) : placeholder{};
            if (!is_doubled && found.name.empty()) {
                i = is_parameter ? after_brackets(i) : i + 1;
                wants_operand = precedes_operand(at(i - 1));
                continue;
            }
            out_->copy({copied, tokens_[i].position});
            if (is_doubled) replace(span_of(i, 2), "%");
            i = is_doubled ? i + 2 : emit_placeholder(i, found);
            wants_operand = is_doubled || is(at(i - 1), ".");
            copied = tokens_[i - 1].end;
        }
        out_->copy({copied, tokens_[end - 1].end});
    }

    /// Each of these gives the place of the next token.
    int emit_placeholder(int i, const placeholder& found) {
        const int next = i + found.tokens;
        const source_span part = span_of(i, found.tokens);
        const auto* const macro = std::ranges::find(grafana_macros, found.name, &grafana_macro::name);
        if (macro != std::end(grafana_macros) && is_word(i) && found.is_text)
            return emit_macro(i, next, macro->expansion);
        if (found.is_text && is(at(next), "(")) return replace(part, found.name), next;
        if (found.is_text && is(at(next), ".")) return replace(span_of(i, found.tokens + 1), {}), next + 1;
        if (found.is_text && (is(at(i - 1), "FROM") || is(at(i - 1), "JOIN") || is(at(i - 1), ".")))
            replace(part, table_called(found.name));
        else if (is(at(i - 1), "INTERVAL") && !is_unit(at(next)))
            replace(part, "1 minute");
        else
            replace(part, parameter_for(found));
        return next;
    }

    int emit_macro(int i, int next, std::string_view expansion) {
        std::vector<std::pair<int, int>> arguments;
        if (is(at(next), "(") && depth_ < deepest_macro) {
            const int close = after_brackets(next) - 1;
            for (int begin = next + 1, end = begin; end <= close;) {
                const bool ends = end == close || is(at(end), ",");
                if (ends && end > begin) arguments.emplace_back(begin, end);
                end = ends ? begin = end + 1 : after_brackets(end);
            }
            next = close + 1;
        }
        const source_span whole = span_of(i, next - i);
        for (std::size_t mark = 0; (mark = expansion.find('@')) != std::string_view::npos;
             expansion.remove_prefix(mark + 2)) {
            replace(whole, expansion.substr(0, mark));
            const std::size_t index = expansion[mark + 1] - '0';
            ++depth_;
            if (index < arguments.size()) emit(arguments[index].first, arguments[index].second);
            --depth_;
        }
        replace(whole, expansion);
        return next;
    }

    static bool is_unit(const token& word) {
        constexpr text units[] = {"nanosecond", "microsecond", "millisecond", "second",  "minute", "hour",
                                  "day",        "week",        "month",       "quarter", "year"};
        return word.kind == token_kind::word &&
               (is_one_of(word.value, units) || is_one_of(word.value.first(word.value.size - 1), units));
    }

    std::string table_called(const std::string& variable) const {
        if (variables_ != nullptr)
            if (const auto saved = variables_->find(variable);
                saved != variables_->end() && is_plain_word(text{saved->second}))
                return saved->second;
        return string_of('{', field_name{text{variable}}, ":Identifier}");
    }

    std::string parameter_for(const placeholder& found) {
        const std::size_t index = placeholders.size();
        placeholders.push_back(found);
        return types_.empty() ? string_of("{p", index, ":Nullable(Nothing)}")
                              : string_of('{', field_name{text{found.name}}, ':', types_[index], '}');
    }

    /// A macro may repeat its argument, so each level can double the text.
    static constexpr int deepest_macro = 4;

    shared_source file_;
    const variable_values* variables_;
    bool is_grafana_ = false;
    text_store store_;
    std::vector<token> tokens_;
    std::span<const std::string> types_;
    std::optional<derived_text> out_;
    bool has_changed_ = false;
    int depth_ = 0;
};

}  // namespace pushdown::detail
