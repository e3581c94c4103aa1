#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/functions/table.hpp"
#include "pushdown/parse/numbers.hpp"
#include "pushdown/parse/token_stream.hpp"
#include "pushdown/support/read_number.hpp"

namespace pushdown::detail {

inline bool takes_dictionary(const std::pair<token_kind, std::string>& callee) {
    const auto& [kind, name] = callee;
    return kind == token_kind::word &&
           (name.starts_with("dictGet") || name.starts_with("joinGet") || name == "dictHas" || name == "dictIsIn");
}

/// `'x'`, `'d.x'`, `x` or `d.x`.
inline std::string take_qualified_name(token_stream& tokens, std::string_view database) {
    std::string name{tokens.take().value.view()};
    if (tokens.accept(".")) name.append(".").append(tokens.take().value.view());
    return name.find('.') == std::string::npos ? fmt::format("{}.{}", database, name) : name;
}

/// The tokens of some SQL, without what the server respells or drops: `.50` is `0.5`, and a JSON type with its default
/// limits is `JSON`. A dictionary without a database is in `database`. Texts that mean the same to the server have the
/// same gist.
inline std::vector<std::pair<token_kind, std::string>> gist_of(std::string_view sql, std::string_view database) {
    text_store store;
    failure problem;
    token_stream tokens{sql, store, problem};
    const auto at_default = [&tokens](const text& limit, const text& value) {
        return tokens.at(limit, "=") && tokens.peek(2).value == value;
    };
    std::vector<std::pair<token_kind, std::string>> gist;
    while (!tokens.at_end()) {
        if (!gist.empty() && (at_default("max_dynamic_paths", "1024") || at_default("max_dynamic_types", "32") ||
                              at_default("max_types", "32"))) {
            for (int i = 0; i < 3; ++i) tokens.take();
            if (!tokens.accept(",") && (gist.back().second == "," || tokens.accept(")"))) gist.pop_back();
            continue;
        }
        if (gist.size() > 1 && gist.back().second == "(" && takes_dictionary(gist[gist.size() - 2])) {
            gist.emplace_back(token_kind::string, take_qualified_name(tokens, database));
            continue;
        }
        const token next = tokens.take();
        std::string& spelled = gist.emplace_back(next.kind, next.value.view()).second;
        if (next.kind == token_kind::word && tokens.at("(") && !find_function(next.value).name.empty())
            spelled = find_function(next.value).name.view();
        if (next.kind != token_kind::number || integer_value(next.value)) continue;
        if (double fraction = 0; read_number(next.value.view(), fraction)) spelled = fmt::format("{:a}", fraction);
    }
    if (problem.failed) return {{token_kind::end, std::string{sql}}};
    return gist;
}

}  // namespace pushdown::detail
