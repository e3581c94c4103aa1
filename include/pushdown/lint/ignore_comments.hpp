#pragma once

#include <algorithm>
#include <climits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/lint.hpp"
#include "pushdown/lint/script.hpp"

/// `-- pushdown: ignore[code, code]` holds for its own line. On a line by itself it holds for the next one, or for the
/// whole statement that starts there. `ignore-file` holds for its file. Without codes, they hold for all.
namespace pushdown::detail {

class ignore_comments {
public:
    void read(const source_text& source) {
        if (source.text.find(mark) == std::string::npos) return;
        const source_file file{source};
        const std::string_view script = source.text;
        text_store store;
        for (std::size_t begin = 0, size = 0; begin < script.size(); begin += size) {
            size = size_of_statement(script.substr(begin));
            const int end = static_cast<int>(begin + size);
            failure problem;
            token_stream tokens{script.substr(begin, size), store, problem, dialect::clickhouse,
                                static_cast<int>(begin)};
            read_gap(file, {static_cast<int>(begin), tokens.position()}, end);
            while (!tokens.at_end()) {
                tokens.skip();
                read_gap(file, {tokens.taken_end(), tokens.position()}, none);
            }
        }
    }

    bool cover(const finding& one) const { return cover(one.code, one.where) || cover(one.code, one.via); }

    std::vector<error> notes;  ///< On comments that hold for nothing.

private:
    static constexpr std::string_view mark = "pushdown:";

    struct stretch {
        std::pair<int, int> first{0, 0};
        std::pair<int, int> last{INT_MAX, 0};
        std::vector<std::string> codes{};
    };

    bool cover(const std::string& code, const location& where) const {
        const auto [first, last] = by_file_.equal_range(where.file);
        return std::any_of(first, last, [&, place = std::pair{where.line, where.column}](const auto& entry) {
            const stretch& one = entry.second;
            return one.first <= place && place <= one.last &&
                   (one.codes.empty() || std::ranges::count(one.codes, code) > 0);
        });
    }

    /// `statement_end` is given if a statement starts after the gap.
    void read_gap(const source_file& file, source_span gap, int statement_end) {
        const std::string_view script = file.source.text;
        const std::string_view until_end = script.substr(0, gap.end);
        for (std::size_t at = gap.begin; (at = until_end.find(mark, at)) != std::string_view::npos; at += mark.size()) {
            const std::size_t line_start = script.find_last_of("\r\n", at) + 1;
            const auto line_end = [&](std::size_t from) {
                return static_cast<int>(std::min(script.find_first_of("\r\n", from), script.size()));
            };
            const std::size_t first_word = script.find_first_not_of(" \t", line_start);
            const bool stands_alone = std::cmp_greater_equal(first_word, gap.begin);
            const source_span covered =
                stands_alone ? source_span{gap.end, statement_end != none ? statement_end : line_end(gap.end)}
                             : source_span{static_cast<int>(first_word), line_end(at)};
            read_comment(file, {static_cast<int>(at + mark.size()), std::min(line_end(at), gap.end)}, covered);
        }
    }

    void read_comment(const source_file& file, source_span words, source_span covered) {
        std::string_view rest = std::string_view{file.source.text}.substr(words.begin, words.end - words.begin);
        const auto take = [&rest](std::string_view word) {
            rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
            return rest.starts_with(word) && (rest.remove_prefix(word.size()), true);
        };
        if (!take("ignore")) return;
        const location comment = file.locate(words);
        const location range = file.locate(covered);
        stretch added;
        if (!take("-file")) added = {{range.line, range.column}, {range.end_line, range.end_column}};
        if (take("[") || take("(") || take("=") || take(":")) {
            do {
                take({});
                const std::string_view code = rest.substr(0, rest.find_first_of(" \t,])"));
                rest.remove_prefix(code.size());
                added.codes.emplace_back(code);
                try {
                    finding_kind_of(code);
                } catch (const error& unknown) {
                    notes.emplace_back(unknown.cause(), comment);
                }
            } while (take(","));
        }
        by_file_.emplace(comment.file, std::move(added));
    }

    std::multimap<std::string, stretch> by_file_;
};

}  // namespace pushdown::detail
