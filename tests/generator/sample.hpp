#pragma once

#include <fmt/format.h>

#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "generator/derivation.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/runtime/statement.hpp"

namespace generator {

using script = std::vector<std::string>;

struct schema {
    script statements;
    memory facts;
};

struct request {
    pushdown::statement sent;
    std::string user = "default";
    int lookup_limit = 0;
    bool is_ordered = false;
    bool is_pushed_down = false;
};

inline std::string text_of(const script& statements) {
    std::string text;
    for (const std::string& statement : statements) text += statement + ";\n";
    return text;
}

inline schema write_schema(const grammar& rules, const memory& facts, derivation& tree,
                           std::mt19937_64* dice = nullptr) {
    writer pen{rules, facts, dice};
    std::istringstream text{pen.write(tree)};
    schema made{{}, std::move(pen.remembered)};
    for (std::string statement; std::getline(text >> std::ws, statement, ';');) made.statements.push_back(statement);
    return made;
}

inline request write_request(const grammar& rules, memory facts, derivation& tree, std::mt19937_64* dice = nullptr) {
    constexpr std::string_view parameter = "param_";
    constexpr std::string_view setting = "set_";
    facts[{"", "query"}];
    writer pen{rules, std::move(facts), dice};
    request made{.sent = {std::string{pushdown::embedded::detail::trimmed(pen.write(tree))}}};
    for (const auto& [key, text] : pen.remembered) {
        const std::string& name = key.second;
        const std::string value = text.starts_with('\'') ? text.substr(1, text.size() - 2) : text;
        if (name.starts_with(parameter)) made.sent.parameters.emplace_back(name.substr(parameter.size()), value);
        if (name.starts_with(setting)) made.sent.settings.emplace_back(name.substr(setting.size()), value);
        if (name == "user") made.user = value;
        if (name == "lookup_limit") made.lookup_limit = std::stoi(value);
        if (name == "pushed_down") made.is_pushed_down = true;
        if (name == "ordered") made.is_ordered = true;
    }
    return made;
}

/// The request as the end of a script.
inline std::string text_of(const request& asked) {
    std::string text;
    for (const auto& [name, value] : asked.sent.parameters) text += fmt::format("SET param_{} = '{}';\n", name, value);
    for (const auto& [name, value] : asked.sent.settings) text += fmt::format("SET {} = '{}';\n", name, value);
    return text + "-- case: written\n" + asked.sent.sql + ";\n";
}

}  // namespace generator
