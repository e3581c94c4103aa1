#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/runtime/query.hpp"

namespace pushdown {

/// One way to ask a query.
struct query_variant {
    std::string name;
    query form;
    profile assumed;  ///< With which `rewrite` makes this form.
};

namespace detail {

inline profile with_rules_by_measure(profile assumed) {
    for (const rule_entry& one : library_rules)
        if (one.by_default == rule_switch::by_measure) assumed = assumed.enable(one.name.view());
    return assumed;
}

}  // namespace detail

/// The query as written, then each other form that `rewrite` can give it: with the rules that gain only on some data,
/// with searches of other lengths, with the views kept, and without each rule that fired.
inline std::vector<query_variant> variants_of(const query& written, const profile& assumed = {}) {
    using namespace detail;
    constexpr std::size_t most = 12;
    profile no_rules = assumed;
    for (const rule_entry& one : library_rules) no_rules = no_rules.disable(one.name.view());
    std::vector<query_variant> all{{"as written", written, no_rules}};
    std::vector<std::string> texts{to_sql(written)};
    const auto offer = [&](std::string name, const profile& with) {
        if (all.size() == most) return;
        const query form = rewrite(written, with);
        if (std::ranges::find(texts, to_sql(form)) != texts.end()) return;
        texts.push_back(to_sql(form));
        all.push_back({std::move(name), form, with});
    };

    offer("rewritten", assumed);
    for (const rule_entry& one : library_rules)
        if (one.by_default == rule_switch::by_measure)
            offer("with " + std::string{one.name.view()}, assumed.enable(one.name.view()));
    offer("with all rules", with_rules_by_measure(assumed));
    if (!data_of(assumed).names_lookup_limit) {
        const std::vector<table_statistics> unknown_sizes;
        offer("without statistics", assumed.with_statistics(unknown_sizes));
        offer("with a longer search", assumed.lookup_limit(10 * data_of(assumed).lookup_limit));
    }
    offer("with the views kept", assumed.inline_views(false));
    const std::vector<rule_use> fired = trace(rewrite(written, assumed));
    for (const rule_entry& one : library_rules)
        if (std::ranges::find(fired, one.name.view(), &rule_use::rule) != fired.end())
            offer("without " + std::string{one.name.view()}, assumed.disable(one.name.view()));
    return all;
}

}  // namespace pushdown
