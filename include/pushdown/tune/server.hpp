#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/print/quoting.hpp"
#include "pushdown/support/string_of.hpp"
#include "pushdown/tune/statistics.hpp"

namespace pushdown {

/// What a server shows its user at one moment: version, settings, tables, views, functions and policies.
/// It is read by SELECTs from system tables, which need no grant but that for policies.
class server_snapshot {
public:
    explicit server_snapshot(const any_connection& db) : settings_{db} {
        const auto identity = detail::rows_of(db, "SELECT version(), currentDatabase()");
        if (identity.size() != 1 || identity[0].size() != 2)
            throw clickhouse_error{"the answer to `SELECT version()` is not that of a ClickHouse server"};
        full_version_ = identity[0][0];
        database_ = identity[0][1];
        read_definitions(db);
        shows_policies_ = read_policies(db, "row_policies") && read_policies(db, "masking_policies");
        leave_out_unreadable();
    }

    server_version version() const { return detail::version_from(detail::text{full_version_}); }
    const std::string& full_version() const { return full_version_; }
    const std::string& database() const { return database_; }

    /// Those that differ from the defaults and may bear on a verdict or a rewrite.
    named_texts settings() const { return settings_.changed(); }

    /// Without the right to see policies, nothing says that a view has none.
    bool shows_policies() const { return shows_policies_; }

    /// Whether any view has a policy or a definer.
    bool has_guarded_views() const {
        return std::ranges::any_of(schema_.relations(), [](const relation_info& info) {
            return info.kind() == "view" &&
                   (info.problem() || relation_in(info).has_row_policy || relation_in(info).runs_as_definer);
        });
    }

    /// `base` with these settings, and with the server's version unless it names one. With `schema()`, which has the
    /// policies and the definers, `rewrite` inlines the views that the server shows to have neither.
    profile assumed(profile base, const named_texts& settings) const {
        if (!data_of(base).names_version) base = base.version(version().year, version().month);
        for (const auto& [name, value] : settings_.that_matter(settings)) base = base.set(name, value);
        return shows_policies_ ? base.inline_views() : base;
    }
    profile assumed(const profile& base = {}) const { return assumed(base, settings()); }

    /// Names without a database belong to the connection's.
    const catalog& schema() const { return schema_; }
    catalog schema(const std::string& database) const {
        return database == database_ ? schema_ : catalog{sources(), database};
    }

    /// Only these tables and views, as `database.name`, after some more statements.
    catalog schema_after(const std::string& change, const std::set<std::string>& names,
                         const std::string& database) const {
        std::vector<source_text> changed = sources(names);
        changed.push_back({"<change>", change});
        return catalog{std::move(changed), database};
    }

    /// The CREATE FUNCTION statements.
    const std::vector<source_text>& functions() const { return functions_; }

    /// On the definitions that could not be read, and so are not in the schema.
    const std::vector<error>& notes() const { return notes_; }

    friend const detail::server_settings& settings_in(const server_snapshot& server) { return server.settings_; }

private:
    void read_definitions(const any_connection& db) {
        for (const text_row& row : detail::rows_of(
                 db, "SELECT name, create_query FROM system.functions WHERE origin = 'SQLUserDefined' ORDER BY name"))
            functions_.push_back({"function " + row.at(0), row.at(1)});
        for (const text_row& row :
             detail::rows_of(db, fmt::format("SELECT database, name, create_table_query FROM system.tables WHERE {}"
                                             " AND NOT startsWith(name, '.inner') AND create_table_query != ''"
                                             " ORDER BY engine LIKE '%View', database, name",
                                             detail::in_own_databases)))
            relations_.push_back({row.at(0) + '.' + row.at(1), row.at(2)});
    }

    /// False if they are hidden. A policy counts whoever it is for, and only where it stands matters.
    bool read_policies(const any_connection& db, std::string_view kind) {
        using detail::identifier, detail::text;
        try {
            for (const text_row& row :
                 detail::rows_of(db, fmt::format("SELECT DISTINCT database, table FROM system.{}", kind)))
                policies_.text += detail::string_of("CREATE ROW POLICY p ON ", identifier{text{row.at(0)}}, '.') +
                                  (row.at(1).empty() ? "*" : detail::string_of(identifier{text{row.at(1)}})) +
                                  " USING 1 TO ALL;\n";
            return true;
        } catch (const clickhouse_error& refused) {
            if (refused.code() == 0) throw;
            return refused.code() == error_codes::unknown_table && kind == "masking_policies";  // as before 25.12
        }
    }

    /// One definition that is beyond the parser must not cost the user all the others.
    void leave_out_unreadable() {
        for (;;) {
            try {
                schema_ = catalog{sources(), database_};
                return;
            } catch (const error& refused) {
                const auto is_at_fault = [&](const source_text& one) { return one.name == refused.where().file; };
                if (std::erase_if(relations_, is_at_fault) + std::erase_if(functions_, is_at_fault) == 0) throw;
                notes_.push_back(refused);
            }
        }
    }

    std::vector<source_text> sources(const std::optional<std::set<std::string>>& only = {}) const {
        std::vector<source_text> all = functions_;
        for (const source_text& one : relations_)
            if (!only || only->contains(one.name)) all.push_back(one);
        all.push_back(policies_);
        return all;
    }

    detail::server_settings settings_;
    std::string full_version_;
    std::string database_;
    std::vector<source_text> functions_;
    std::vector<source_text> relations_;
    source_text policies_{"<row policies>", {}};
    bool shows_policies_ = false;
    catalog schema_ = catalog::from_text({});
    std::vector<error> notes_;
};

namespace detail {

/// A name that a server's schema lacks may well be on the server.
inline error with_hint_on_rights(const error& refused) {
    if (!refused.cause().starts_with("no table or view")) return refused;
    return error{refused.cause() + " (a server hides those on which the user has no right)", refused.where()};
}

}  // namespace detail
}  // namespace pushdown
