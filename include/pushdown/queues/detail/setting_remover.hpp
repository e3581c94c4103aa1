#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/parse/statement_splitter.hpp"

namespace pushdown::queues::detail {

using pushdown::detail::lexed_statement;
using pushdown::detail::token;

struct assignment {
    token name;
    token value;          ///< Its first token.
    std::string written;  ///< All of `name = value`.
    bool nested = false;  ///< In a subquery.
};

/// Takes settings out of a statement's SET or SETTINGS clauses. Blanks replace them, so what is left stays in place
/// and the server's messages point where the user would look.
class setting_remover {
public:
    /// `sql` is the text of the statement alone.
    setting_remover(const lexed_statement& lexed, std::string& sql) : lexed_{lexed}, tokens_{lexed.tokens}, sql_{sql} {}

    std::vector<assignment> remove(std::initializer_list<std::string_view> names) {
        std::vector<assignment> removed;
        int depth = 0;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            depth += nesting(i);
            if (is(tokens_[i], "SETTINGS") || (i == 0 && is(tokens_[i], "SET"))) clause(i, names, depth > 0, removed);
        }
        return removed;
    }

private:
    void clause(std::size_t keyword, std::initializer_list<std::string_view> names, bool nested,
                std::vector<assignment>& removed) {
        bool kept_any = false;
        bool removed_any = false;
        for (std::size_t name = keyword + 1; name < tokens_.size() && is_name(tokens_[name]);) {
            const bool has_value = at(name + 1, "=") && name + 2 < tokens_.size();
            const std::size_t end = has_value ? end_of_value(name + 2) : name + 1;
            const bool unwanted = has_value && std::ranges::find(names, tokens_[name].value.view()) != names.end();
            if (unwanted) {
                const int start = tokens_[name].position;
                removed.push_back({tokens_[name], tokens_[name + 2],
                                   sql_.substr(start - lexed_.begin, tokens_[end - 1].end - start), nested});
                blank(name, end);
            }
            if (name > keyword + 1 && (unwanted || !kept_any)) blank(name - 1, name);  // the comma before it
            (unwanted ? removed_any : kept_any) = true;
            if (!at(end, ",")) break;
            name = end + 1;
        }
        if (removed_any && !kept_any) blank(keyword, keyword + 1);
    }

    /// A value is one token, a call, or a group in brackets, and may have a sign.
    std::size_t end_of_value(std::size_t i) const {
        if ((at(i, "-") || at(i, "+") || at(i + 1, "(")) && nesting(i) == 0 && i + 1 < tokens_.size()) ++i;
        int depth = nesting(i++);
        while (depth > 0 && i < tokens_.size()) depth += nesting(i++);
        return i;
    }

    int nesting(std::size_t i) const {
        if (at(i, "(") || at(i, "[") || at(i, "{")) return 1;
        return at(i, ")") || at(i, "]") || at(i, "}") ? -1 : 0;
    }

    bool at(std::size_t i, const pushdown::detail::text& symbol) const {
        return i < tokens_.size() && is(tokens_[i], symbol);
    }

    void blank(std::size_t first, std::size_t last) {
        for (; first < last; ++first) {
            const token& each = tokens_[first];
            std::fill_n(sql_.begin() + (each.position - lexed_.begin), each.end - each.position, ' ');
        }
    }

    const lexed_statement& lexed_;
    const std::vector<token>& tokens_;
    std::string& sql_;
};

}  // namespace pushdown::queues::detail
