#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <boost/hana/define_struct.hpp>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/codegen/declarations.hpp"
#include "pushdown/codegen/sources.hpp"
#include "pushdown/drift/aspects.hpp"
#include "pushdown/drift/spelling.hpp"
#include "pushdown/fetch.hpp"

/// Contracts hold for the declared schema. This finds where a live database has left it.
namespace pushdown {

/// A row of `live_tables_sql`.
struct live_table {
    BOOST_HANA_DEFINE_STRUCT(live_table, (std::string, database), (std::string, name),
                             (std::string, create_table_query));
};

inline constexpr std::string_view live_tables_sql =
    "SELECT database, name, create_table_query FROM system.tables"
    " WHERE lower(database) NOT IN ('system', 'information_schema') AND NOT is_temporary"
    " AND NOT startsWith(name, '.inner') ORDER BY database, name";

/// What a database holds now.
std::vector<live_table> live_tables(connection auto& db) {
    return fetch<live_table>(db, statement{std::string{live_tables_sql}}).to_vector();
}

struct difference {
    std::string relation;  ///< `database.name`.
    std::string aspect;    ///< Such as `definition`, `engine`, `sorting key`, `column total` or `query`.
    std::string declared;  ///< Empty where only the database has it.
    std::string live;      ///< Empty where the database lacks it.

    bool operator==(const difference&) const = default;
};

namespace detail {

class drift_finder {
public:
    drift_finder(const std::vector<const relation*>& declared, const std::vector<live_table>& live,
                 std::string_view database)
        : declared_{with_their_sources(declared)}, database_{database} {
        for (const live_table& one : live) live_[{one.database, one.name}] = one.create_table_query;
        for (const relation* one : declared_) {
            // The server writes every name with its database.
            relation& located = located_.emplace_back(*one);
            located.id.database = database_of(one->id);
            names_.add(located);
        }
    }

    std::vector<difference> run() {
        for (const relation& one : located_) compare(one);
        return found_;
    }

    /// Those of the declared databases that no declaration names.
    void add_undeclared(const std::set<std::string>& unresolved) {
        std::set<std::string_view> databases;
        for (const relation& one : located_) databases.insert(one.id.database.view());
        for (const auto& [id, definition] : live_) {
            const std::string name = string_of(id.first, '.', id.second);
            if (databases.contains(id.first) && names_.find({text{id.first}, text{id.second}}) == none &&
                !unresolved.contains(name))
                found_.push_back({name, "definition", {}, std::string{definition}});
        }
    }

private:
    text database_of(const qualified_name& id) const { return id.database.empty() ? text{database_} : id.database; }

    /// A definition does not keep the database that was current at its creation, which `currentDatabase()` and a
    /// dictionary's bare name stand for. That may be its own too.
    void compare(const relation& declared) {
        std::vector<difference> found = differences_in(declared, declared.id.database);
        if (!found.empty() && declared.id.database.view() != database_)
            if (auto other = differences_in(declared, text{database_}); other.size() < found.size())
                found = std::move(other);
        found_.insert(found_.end(), found.begin(), found.end());
    }

    std::vector<difference> differences_in(const relation& declared, const text& current) const {
        const std::string name = string_of(declared.id);
        const std::string definition = aspect_reader::definition_of(declared);
        const auto live = live_.find({declared.id.database.view(), declared.id.name.view()});
        if (live == live_.end()) return {{name, "definition", definition, {}}};
        const named_texts ours =
            aspect_reader{definition, names_, current, declared}.run(aspect_reader::side::declared);
        const named_texts theirs =
            aspect_reader{live->second, names_, current, declared}.run(aspect_reader::side::live);
        const auto value_in = [](const named_texts& all, const std::string& aspect) {
            const auto found = std::ranges::find(all, aspect, &named_texts::value_type::first);
            return found == all.end() ? std::string{} : found->second;
        };
        if (const std::string unread = value_in(theirs, "definition"); !unread.empty())
            return {{name, "definition", definition, unread}};
        std::vector<difference> found;
        for (const auto& [aspect, value] : ours)
            if (const std::string other = value_in(theirs, aspect);
                other.empty() || (value != "?" && gist_of(other, current.view()) != gist_of(value, current.view())))
                found.push_back({name, aspect, value, other});
        for (const auto& [aspect, value] : theirs)
            if (value_in(ours, aspect).empty()) found.push_back({name, aspect, {}, value});
        return found;
    }

    std::vector<const relation*> declared_;
    std::string_view database_;
    std::map<std::pair<std::string_view, std::string_view>, std::string_view> live_;
    std::deque<relation> located_;
    directory names_;
    std::vector<difference> found_;
};

}  // namespace detail

/// Compares these tables and views, and all that they are built on. `database` is that of the names without one.
template <const auto&... Relations>
std::vector<difference> drift(relation_set<Relations...> /*declared*/, const std::vector<live_table>& live,
                              std::string_view database = "default") {
    return detail::drift_finder{{&detail::relation_of<Relations>...}, live, database}.run();
}

/// A catalog is a whole schema, so this also lists what its databases hold beyond it.
inline std::vector<difference> drift(const catalog& declared, const std::vector<live_table>& live) {
    std::vector<const detail::relation*> resolved;
    std::set<std::string> unresolved;
    for (const relation_info& info : declared.relations()) {
        if (info.problem())
            unresolved.insert(info.name());
        else
            resolved.push_back(&relation_in(info));
    }
    detail::drift_finder finder{resolved, live, detail::default_database.view()};
    finder.add_undeclared(unresolved);
    return finder.run();
}

}  // namespace pushdown

template <>
struct fmt::formatter<pushdown::difference> : fmt::formatter<fmt::string_view> {
    auto format(const pushdown::difference& d, auto& context) const {
        const std::string sentence =
            d.live.empty()       ? "is not in the database"
            : d.declared.empty() ? "is in the database but not declared"
                                 : fmt::format("is declared as `{}`, and the database has `{}`", d.declared, d.live);
        return fmt::formatter<fmt::string_view>::format(fmt::format("{}: {} {}", d.relation, d.aspect, sentence),
                                                        context);
    }
};
