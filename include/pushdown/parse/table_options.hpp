#pragma once

#include <utility>

#include "pushdown/parse/grammar/query.hpp"
#include "pushdown/parse/grammar/storage.hpp"

namespace pushdown::detail {

/// A table's SAMPLE BY, TTL, SETTINGS and COMMENT, which it keeps as one text, taken apart for an ALTER.
class table_options {
public:
    table_options(const text& written, text_store& store) : store_{store} {
        failure ignored;
        token_stream tokens{written.view(), store, ignored};
        owned_relation scratch;
        grammar::sql_parser parser{tokens, scratch.graph};
        for (token word = tokens.current(); !tokens.at_end(); word = tokens.current()) {
            if (tokens.accept("SETTINGS"))
                for_each_assignment(tokens,
                                    [&](const assignment& one) { set(one.name, tokens.source_since(one.position)); });
            else if (grammar::table_option(parser, scratch.head))
                clause(word) = tokens.source_since(word.position);
            else
                return;
        }
    }

    /// The whole of the clause that starts with this word.
    text& clause(const token& word) { return is(word, "SAMPLE") ? sample_ : is(word, "TTL") ? lifetime_ : comment_; }

    /// `whole` is `name = value`, or empty to take the setting out.
    void set(const text& name, const text& whole) {
        for (auto& [known, spelling] : settings_)
            if (known == name) return void(spelling = whole);
        settings_.push({name, whole});
    }

    text spelled() const {
        string_buffer settings;
        for (const auto& [name, whole] : settings_)
            if (!whole.empty()) settings << (settings.empty() ? text{"SETTINGS "} : text{", "}) << whole;
        string_buffer all;
        for (const text& part : {sample_, lifetime_, settings.str(), comment_})
            if (!part.empty()) all << (all.empty() ? text{} : text{"\n"}) << part;
        return store_.keep(all);
    }

private:
    text_store& store_;
    text sample_;
    text lifetime_;
    text comment_;
    list<std::pair<text, text>> settings_;
};

}  // namespace pushdown::detail
