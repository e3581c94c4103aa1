#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "pushdown/parse/numbers.hpp"
#include "pushdown/print/keywords.hpp"

/// Migration tools cut a file at comments of their own. They go by lines, before any SQL is read, and so does this.
namespace pushdown::detail {

/// A line that may be such a comment.
class tool_comment {
public:
    explicit tool_comment(std::string_view line) : rest_{line} {
        take("\xEF\xBB\xBF");
        if (!take("--")) rest_ = {};
    }

    /// Takes the text, in any letter case and after any spaces.
    bool take(std::string_view start) {
        const std::string_view trimmed = rest();
        if (!equal_ignoring_case(text{trimmed.substr(0, start.size())}, text{start})) return false;
        rest_ = trimmed.substr(start.size());
        return true;
    }

    std::string_view rest() const { return rest_.substr(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }
    text word() const { return text{rest().substr(0, rest().find_first_of(" \t"))}; }

private:
    std::string_view rest_;
};

class section_finder {
public:
    section_finder(std::string_view file, int first_position, failure& problem)
        : file_{file}, first_position_{first_position}, problem_{problem} {}

    /// The parts that the tool sends on its way up. No statement runs from one into the next.
    std::vector<std::string_view> run() && {
        for (std::size_t start = 0; start < file_.size();) {
            const auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
            const std::string_view line{file_.begin() + start,
                                        std::find_if(file_.begin() + start, file_.end(), is_line_end)};
            const std::size_t next = start + line.size() + (file_.substr(start + line.size(), 2) == "\r\n" ? 2 : 1);
            const bool was_sending = sending_;
            if (lines_to_ignore_-- > 0 || is_mark(line)) {
                if (was_sending) sections_.push_back(file_.substr(section_start_, start - section_start_));
                section_start_ = std::min(next, file_.size());
            }
            start = next;
        }
        if (sending_) sections_.push_back(file_.substr(section_start_));
        return std::move(sections_);
    }

private:
    bool is_mark(std::string_view line) {
        tool_comment comment{line};
        if (comment.rest().empty()) return false;
        if (comment.take("+goose ") || comment.take("+migrate ")) return annotation(comment);
        if (comment.take("migrate:")) return direction(comment.word());
        // Of tern and of MyBatis.
        if (comment.take("-- create above / drop below") || comment.take("//@UNDO")) return direction("down");
        if (comment.take("bun:") || comment.take("migration:")) return comment.rest() == "split";
        if (comment.take("liquibase formatted")) is_liquibase_ = true;
        if (is_liquibase_ && comment.take("ignoreLines:")) return ignore_lines(comment.word());
        // A changeset is `author:id`.
        return comment.take("changeset ") && (is_liquibase_ || comment.word().contains(':'));
    }

    bool direction(const text& word) {
        if (!equal_ignoring_case(word, "up") && !equal_ignoring_case(word, "down")) return false;
        sending_ = word.size == 2;
        return true;
    }

    /// Of goose and sql-migrate. A misspelt Down would have the rollback applied.
    bool annotation(const tool_comment& comment) {
        constexpr text known[] = {"Up", "Down", "StatementBegin", "StatementEnd", "NO", "ENVSUBST"};
        const text word = comment.word();
        if (!is_one_of(word, known)) {
            suggestion hint{word};
            for (const text& one : known) hint.offer(one);
            problem_.report(first_position_ + static_cast<int>(word.data - file_.data()), "no annotation `", word, '`',
                            hint);
        }
        return direction(word) || to_lower(word.empty() ? ' ' : word[0]) == 's';
    }

    bool ignore_lines(const text& word) {
        if (const auto count = integer_value(word))
            lines_to_ignore_ = *count;
        else
            sending_ = word != "start";
        return true;
    }

    std::string_view file_;
    int first_position_;
    failure& problem_;
    std::vector<std::string_view> sections_;
    std::size_t section_start_ = 0;
    wide_int lines_to_ignore_ = 0;
    bool sending_ = true;
    bool is_liquibase_ = false;
};

}  // namespace pushdown::detail
