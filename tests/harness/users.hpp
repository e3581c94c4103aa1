#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/runtime/statement.hpp"

namespace harness {

/// Users and their policies are fixed when a node starts: it has nowhere to keep those made in SQL.
struct user {
    std::string name;
    pushdown::named_texts settings{};
    std::vector<std::string> grants{};  ///< Such as `SELECT ON default.v`. Without any, the user has every right.
    pushdown::named_texts policies{};   ///< A table or view of the database `default`, and the rows that it shows.
    std::string password{};
};

inline std::string xml_element(std::string_view name, std::string_view content) {
    return fmt::format("<{0}>{1}</{0}>", name, content);
}

inline std::string xml_text(std::string_view text) { return fmt::format("<![CDATA[{}]]>", text); }

inline std::string profile_xml(const user& subject) {
    std::map<std::string, std::string> values{subject.settings.begin(), subject.settings.end()};
    values.insert({{"log_queries", "1"}, {"use_query_condition_cache", "0"}});  // a cache would lower the figures
    std::string settings;
    for (const auto& [name, value] : values) settings += xml_element(name, xml_text(value));
    return xml_element(subject.name, settings);
}

inline std::string account_xml(const user& subject) {
    std::string grants;
    for (const std::string& grant : subject.grants) grants += xml_element("query", xml_text("GRANT " + grant));
    std::string policies;
    for (const auto& [relation, filter] : subject.policies)
        policies += xml_element(relation, xml_element("filter", xml_text(filter)));
    return xml_element(subject.name,
                       xml_element("password", xml_text(subject.password)) + xml_element("profile", subject.name) +
                           (grants.empty() ? xml_element("access_management", "1") : xml_element("grants", grants)) +
                           xml_element("databases", xml_element("default", policies)));
}

/// These users, and `default` if it is not among them.
inline std::string users_xml(std::vector<user> users) {
    if (std::ranges::count(users, "default", &user::name) == 0) users.push_back({"default"});
    std::string profiles;
    std::string accounts;
    for (const user& each : users) {
        profiles += profile_xml(each);
        accounts += account_xml(each);
    }
    return xml_element("clickhouse", xml_element("profiles", profiles) + xml_element("users", accounts));
}

}  // namespace harness
