#pragma once

#include <algorithm>
#include <regex>
#include <string>
#include <utility>
#include <vector>

#include "generator/trial.hpp"

namespace generator {

/// A finding, and all that it takes to see it again.
struct exhibit {
    script statements;
    request asked;
    finding found;

    std::size_t size() const { return text_of(statements).size() + text_of(asked).size(); }
};

/// Makes an exhibit smaller for as long as it shows a finding of the same kind.
class reduction {
public:
    struct origin {
        const grammar& rules;
        memory facts;
        derivation schema_tree;
        derivation request_tree;
    };

    reduction(judge& server, const pushdown::profile& base, origin from, exhibit first)
        : server_{server}, base_{base}, from_{std::move(from)}, best_{std::move(first)} {}

    /// A step with the schema loads it again, which costs as much as ten with the query.
    enum class effort { none, query, query_and_schema };

    exhibit run(effort spent) {
        best_.statements = needed_for(best_.asked.sent.sql, best_.statements);
        if (spent != effort::none) simplify(from_.request_tree);
        if (spent == effort::query_and_schema) {
            simplify(from_.schema_tree);
            simplify(from_.request_tree);
            drop_statements();
        }
        return best_;
    }

private:
    /// Tries each choice's simplest alternative, and each part of its own kind in its place.
    void simplify(derivation& tree) {
        while (replace_by_simpler(tree)) {
        }
        for (derivation& part : tree.parts) simplify(part);
    }

    bool replace_by_simpler(derivation& tree) {
        if (tree.chosen == nullptr) return false;
        std::vector<derivation> candidates{{tree.rule}};
        collect_alike(tree, tree.rule, candidates);
        for (derivation& candidate : candidates) {
            std::swap(tree, candidate);
            if (accepts_trees()) return true;
            std::swap(tree, candidate);
        }
        return false;
    }

    static void collect_alike(const derivation& tree, const std::string& rule, std::vector<derivation>& into) {
        for (const derivation& part : tree.parts) {
            if (part.rule == rule)
                into.push_back(part);
            else
                collect_alike(part, rule, into);
        }
    }

    bool accepts_trees() {
        origin copy = from_;  // writing fills the trees in
        const schema tables = write_schema(copy.rules, copy.facts, copy.schema_tree);
        request asked = write_request(copy.rules, tables.facts, copy.request_tree);
        return accepts({needed_for(asked.sent.sql, tables.statements), asked, {}});
    }

    void drop_statements() {
        for (std::size_t i = best_.statements.size(); i-- > 0;) {
            exhibit shorter = best_;
            shorter.statements.erase(shorter.statements.begin() + static_cast<std::ptrdiff_t>(i));
            if (!subject_of(best_.statements[i]).empty()) accepts(std::move(shorter));
        }
    }

    bool accepts(exhibit candidate) {
        if (candidate.size() >= best_.size()) return false;
        try {
            const auto schema = pushdown::catalog::from_text(text_of(candidate.statements));
            server_.load(candidate.statements);
            const outcome again = trial{server_, candidate.asked, base_}.run(schema);
            if (!again.found || !again.found->is_like(best_.found)) return false;
            candidate.found = *again.found;
        } catch (const pushdown::error&) {
            return false;
        } catch (const pushdown::embedded::error&) {
            return false;
        }
        best_ = std::move(candidate);
        return true;
    }

    /// Without the statements about what neither the query nor another needed statement mentions.
    static script needed_for(std::string mentions, const script& statements) {
        std::vector<bool> is_needed(statements.size());
        for (std::size_t before = 0; std::exchange(before, mentions.size()) != mentions.size();) {
            for (std::size_t i = 0; i < statements.size(); ++i) {
                if (is_needed[i] || !has_word(mentions, subject_of(statements[i]))) continue;
                is_needed[i] = true;
                mentions += ' ' + statements[i];
            }
        }
        script needed;
        for (std::size_t i = 0; i < statements.size(); ++i)
            if (is_needed[i]) needed.push_back(statements[i]);
        return needed;
    }

    /// Empty for a statement about the session or the server, which is always kept.
    static std::string subject_of(const std::string& statement) {
        static const std::regex head{R"((?:[A-Z]+ )*(?:TABLE|VIEW|FUNCTION|DICTIONARY|INTO|MERGES) (?:\w+\.)?(\w+))"};
        std::smatch found;
        return std::regex_search(statement, found, head, std::regex_constants::match_continuous) ? found.str(1) : "";
    }

    static bool has_word(const std::string& text, const std::string& word) {
        const auto is_in_word = [&](std::size_t at) {
            return at < text.size() && (std::isalnum(text[at]) != 0 || text[at] == '_');
        };
        for (std::size_t at = 0; !word.empty() && (at = text.find(word, at)) != std::string::npos; ++at)
            if (!is_in_word(at - 1) && !is_in_word(at + word.size())) return true;
        return word.empty();
    }

    judge& server_;
    const pushdown::profile& base_;
    origin from_;
    exhibit best_;
};

}  // namespace generator
