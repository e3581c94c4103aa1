#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "generator/grammar.hpp"

namespace generator {

/// The choices that made a text. Where one is missing or does not fit, the text is still valid, and simpler.
struct derivation {
    std::string rule;
    const alternative* chosen = nullptr;
    std::vector<derivation> parts{};
};

/// What was chosen, by subject and name.
using memory = std::map<std::pair<std::string, std::string>, std::string>;

class writer {
public:
    /// Without dice, an open choice falls on the first alternative.
    writer(const grammar& rules, memory known, std::mt19937_64* dice = nullptr)
        : remembered{std::move(known)}, rules_{rules}, dice_{dice} {}

    /// Follows `tree`, and fills in what it leaves open.
    std::string write(derivation& tree, const std::string& subject = {}, int depth = 0) {
        if (tree.chosen == nullptr || !allows(*tree.chosen, subject)) tree.chosen = &choose(tree.rule, subject, depth);
        const alternative& form = *tree.chosen;
        tree.parts.resize(form.references.size());
        std::string text = form.texts[0];
        for (std::size_t i = 0; i < form.references.size(); ++i) {
            text += follow(form.references[i], tree.parts[i], subject, depth + 1);
            text += form.texts[i + 1];
        }
        return text;
    }

    memory remembered;

private:
    static constexpr int deepest_roll = 14;

    std::string follow(const reference& to, derivation& part, const std::string& inherited, int depth) {
        const std::string& subject = to.names_subject ? to.subject : inherited;
        if (to.name == "it") return subject;
        if (to.sigil == '@' && remembered.contains({subject, to.name})) return remembered[{subject, to.name}];
        if (part.rule != to.name) part = {to.name};
        const std::string text = write(part, subject, depth);
        if (to.sigil != '$') remembered[{subject, to.name}] = text;
        return to.sigil == '&' ? std::string{} : text;
    }

    const alternative& choose(const std::string& rule, const std::string& subject, int depth) {
        std::vector<const alternative*> lots;
        for (const alternative& each : rules_.rule(rule))
            if (allows(each, subject)) lots.insert(lots.end(), each.weight, &each);
        if (lots.empty()) throw std::invalid_argument{"no alternative of `" + rule + "` is allowed here"};
        return *lots[dice_ == nullptr || depth > deepest_roll ? 0 : (*dice_)() % lots.size()];
    }

    bool allows(const alternative& form, const std::string& subject) const {
        return std::ranges::all_of(form.guards, [&](const guard& test) {
            auto fact = remembered.find({test.fact.names_subject ? test.fact.subject : subject, test.fact.name});
            if (fact == remembered.end()) fact = remembered.find({"", test.fact.name});
            return (fact != remembered.end() && fact->second.find(test.part) != std::string::npos) != test.is_negated;
        });
    }

    const grammar& rules_;
    std::mt19937_64* dice_;
};

}  // namespace generator
