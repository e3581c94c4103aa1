#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "harness/files.hpp"

/// Random schemas and queries. Their shapes are the rules in grammar/, which are read at run time:
///
///     name: first | 3* thrice as likely | ~      Alternatives, the simplest first. `~` is the empty one.
///       [fact] [!fact~part] more | and more      Only if `fact` is remembered; only if its text lacks `part`.
///           ...                                  A deeper line continues the one above.
///
/// In an alternative, `$name` is a fresh choice, `&name` remembers one and writes nothing, and `@name` writes the one
/// remembered, or else makes it. `$name(t)` chooses for the subject `t`, which is `@it` below and has a memory of its
/// own; `@name()` has no subject. A backslash takes the next character as it is.
namespace generator {

struct reference {
    char sigil = '$';
    std::string name;
    bool names_subject = false;
    std::string subject;
};

struct guard {
    bool is_negated = false;
    reference fact;
    std::string part;
};

struct alternative {
    int weight = 1;
    std::vector<guard> guards;
    std::vector<std::string> texts{1};  ///< Before, between and after the references.
    std::vector<reference> references;
};

class grammar {
public:
    explicit grammar(const std::filesystem::path& folder) {
        for (const auto& file : std::filesystem::directory_iterator{folder}) read(harness::read_file(file));
    }

    const std::vector<alternative>& rule(const std::string& name) const {
        const auto found = rules_.find(name);
        if (found == rules_.end()) throw std::invalid_argument{"the grammar has no rule `" + name + '`'};
        return found->second;
    }

private:
    void read(const std::string& text) {
        std::istringstream lines{std::regex_replace(text, std::regex{"\n {6}"}, " ")};
        std::vector<alternative>* open = nullptr;
        for (std::string whole; std::getline(lines, whole);) {
            std::string_view line = whole;
            if (const std::string name = take_word(line); !name.empty() && take(line, ":")) {
                if (rules_.contains(name)) throw std::invalid_argument{"the grammar has two rules `" + name + '`'};
                open = &rules_[name];
            }
            while (take(line, " ")) {
            }
            if (open != nullptr && !line.empty() && !line.starts_with('#')) read_alternatives(line, *open);
        }
    }

    static void read_alternatives(std::string_view line, std::vector<alternative>& into) {
        static const std::regex guard_form{R"(^\[(!?)(\w+)(\((\w*)\))?(?:~(\w+))?\] )"};
        std::vector<guard> guards;
        for (std::cmatch found; std::regex_search(line.begin(), line.end(), found, guard_form);) {
            guards.push_back({found.length(1) > 0, {'@', found[2], found[3].matched, found[4]}, found[5]});
            line.remove_prefix(found.length());
        }
        do {
            const std::string_view one = line.substr(0, line.find(" | "));
            into.push_back(read_alternative(one));
            into.back().guards = guards;
            line.remove_prefix(one.size());
        } while (take(line, " | "));
    }

    static alternative read_alternative(std::string_view text) {
        alternative made;
        if (const auto end = text.find_first_not_of("0123456789"); end > 0 && end < text.size() && text[end] == '*') {
            made.weight = std::stoi(take_word(text));
            take(text, "* ");
        }
        if (text == "~") return made;
        while (!text.empty()) {
            if (text[0] == '$' || text[0] == '@' || text[0] == '&') {
                made.references.push_back(take_reference(text));
                made.texts.emplace_back();
            } else {
                take(text, "\\");
                made.texts.back() += text.at(0);
                text.remove_prefix(1);
            }
        }
        return made;
    }

    static reference take_reference(std::string_view& text) {
        reference made;
        made.sigil = text[0];
        text.remove_prefix(1);
        made.name = take_word(text);
        made.names_subject = take(text, "(");
        if (made.names_subject) {
            made.subject = text.substr(0, text.find(')'));
            text.remove_prefix(made.subject.size() + 1);
        }
        return made;
    }

    static std::string take_word(std::string_view& text) {
        const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
        std::string word{text.begin(), std::ranges::find_if_not(text, is_in_word)};
        text.remove_prefix(word.size());
        return word;
    }

    static bool take(std::string_view& text, std::string_view start) {
        if (!text.starts_with(start)) return false;
        text.remove_prefix(start.size());
        return true;
    }

    std::map<std::string, std::vector<alternative>> rules_;
};

}  // namespace generator
