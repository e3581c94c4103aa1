#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/codegen/declarations.hpp"
#include "pushdown/codegen/sources.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/embedded/twin_definition.hpp"
#include "pushdown/embedded/twin_guard.hpp"

/// A cluster's schema on the embedded engine, for tests.
namespace pushdown::embedded {

struct twin_note {
    std::string relation;  ///< `database.name`.
    std::string reason;

    bool operator==(const twin_note&) const = default;
};

/// What has no true twin.
struct twin_report {
    std::vector<twin_note> stand_ins;  ///< Plain tables or columns, which a test fills.
    std::vector<twin_note> left_out;
};

}  // namespace pushdown::embedded

namespace pushdown::detail {

class twin_maker {
public:
    /// It has a connection of its own, so the caller's database and settings stay as they are.
    explicit twin_maker(embedded::engine& db)
        : database_{db.query("SELECT currentDatabase()").rows().at(0).at(0)}, session_{db.connect()}, guard_{session_} {
        // The server that holds the schema has allowed it, perhaps before there was a setting.
        session_.query("SET " + switched_on("settings WHERE name LIKE 'allow_suspicious%' OR name LIKE '%bad_select'"));
        allowances_ = switched_on(
            "merge_tree_settings WHERE name IN ('allow_dimensions_outside_sorting_key', "
            "'allow_suspicious_indices', 'allow_floating_point_partition_key', "
            "'allow_summing_columns_in_partition_or_order_key')");
    }

    void leave_out(std::string name, std::string reason) {
        report_.left_out.push_back({std::move(name), std::move(reason)});
    }

    embedded::twin_report run(const std::vector<const relation*>& wanted) {
        for (const relation* one : with_their_sources(wanted)) {
            if (std::string reason = create(*one); !reason.empty()) {
                leave_out(name_of(one->id), std::move(reason));
                absent_.insert(one);
            }
        }
        return std::move(report_);
    }

private:
    /// `name = 1, ...` for those of the settings that this version has.
    std::string switched_on(const std::string& rows) {
        const std::string sql = "SELECT arrayStringConcat(groupArray(name || ' = 1'), ', ') FROM system." + rows;
        return session_.query(sql).rows().at(0).at(0);
    }

    text database_of(const qualified_name& id) const { return id.database.empty() ? text{database_} : id.database; }
    std::string name_of(const qualified_name& id) const { return string_of(database_of(id), '.', id.name); }

    /// Returns why it is left out, if it is.
    std::string create(const relation& subject) {
        const std::vector<const relation*> sources = sources_of(subject);
        for (const relation* source : sources)
            if (absent_.contains(source) && subject.kind != relation_kind::merge)
                return "it needs " + name_of(source->id) + ", which is left out";
        if (subject.is_stand_in || columns_of(subject).empty()) return "its columns are not known";
        if (subject.is_refreshed) return "it is refreshed by the clock";
        if (subject.kind == relation_kind::materialized_view && subject.root == no_node)
            return "its query cannot be resolved";
        if (subject.kind == relation_kind::distributed && subject.targets.count == 0) return "it names no local table";

        const list<text> plain = columns_to_fill(subject);
        const auto [sql, objection] = guard_.pass(twin_ddl(subject, text{database_}, allowances_, plain));
        if (!objection.empty()) return objection;
        try {
            if (subject.kind == relation_kind::distributed && sources.empty()) create_missing_local(subject, plain);
            send(subject.id, sql, is_at_home(sources) ? database_of(subject.id) : text{database_});
        } catch (const clickhouse_error& refusal) {
            constexpr int table_already_exists = 57;
            if (refusal.code() != table_already_exists) return refusal.what();
            throw clickhouse_error{"cannot create " + name_of(subject.id) + ": " + refusal.what(), refusal.code()};
        }
        if (needs_stand_in(subject))
            report_.stand_ins.push_back({name_of(subject.id), string_of("its engine is ", subject.engine)});
        for (const text& name : plain)
            report_.stand_ins.push_back({name_of(subject.id), string_of("its column `", name, "` is not computed")});
        return {};
    }

    /// Those whose expression the guard refuses, or has a subquery, which only older versions allow.
    list<text> columns_to_fill(const relation& subject) const {
        list<text> names;
        for (const named_column& column : subject.body.columns_in(subject.declared)) {
            if (column.value == no_expr || !column.result.is_known()) continue;
            const std::string value = string_of(shown{subject.body, column.value, limits::source_bytes});
            if (subject.body[column.value].uses(has::subquery) || !guard_.pass(value).objection.empty())
                names.push(column.name);
        }
        return names;
    }

    /// Whether the names without a database in a definition with these sources mean its own.
    static bool is_at_home(const std::vector<const relation*>& sources) {
        const auto in_default = [](const relation* one) { return one->id.database_or_default() == default_database; };
        return std::ranges::none_of(sources, in_default);
    }

    /// The shards may hold a table that the schema does not.
    void create_missing_local(const relation& distributed, range_of<text> plain_columns) {
        relation local = distributed;
        local.id = local_table_of(distributed, text{database_});
        local.kind = relation_kind::table;
        local.engine = "MergeTree";
        local.engine_arguments = no_expr;
        local.options = {};
        if (session_.query(string_of("EXISTS TABLE ", identifier{local.id.database}, '.', identifier{local.id.name}))
                .text() == "1\n")
            return;
        send(local.id, twin_ddl(local, text{database_}, allowances_, plain_columns), text{database_});
        report_.stand_ins.push_back({name_of(local.id), "only " + name_of(distributed.id) + " names it"});
    }

    void send(const qualified_name& id, const std::string& sql, const text& current) {
        if (databases_.emplace(database_of(id).view()).second)
            session_.query(string_of("CREATE DATABASE IF NOT EXISTS ", identifier{database_of(id)}));
        session_.query(string_of("USE ", identifier{current}));
        session_.query(sql);
    }

    std::string database_;  ///< That of the names without one.
    embedded::engine session_;
    twin_guard guard_;
    std::string allowances_;
    std::set<std::string> databases_;
    std::set<const relation*> absent_;
    embedded::twin_report report_;
};

}  // namespace pushdown::detail

namespace pushdown::embedded {

/// Creates these tables and views, all that they are built on, and their databases. A Replicated or Shared table
/// becomes a plain one, and a Distributed one reads and writes its local table. Nothing that could reach beyond the
/// process is created. What the engine refuses is left out too. Throws `clickhouse_error` if one exists already.
template <const auto&... Relations>
twin_report create_twins(engine& db, relation_set<Relations...> /*declared*/) {
    return pushdown::detail::twin_maker{db}.run({&pushdown::detail::relation_of<Relations>...});
}

inline twin_report create_twins(engine& db, const catalog& schema) {
    pushdown::detail::twin_maker maker{db};
    std::vector<const pushdown::detail::relation*> resolved;
    for (const relation_info& info : schema.relations()) {
        if (const auto problem = info.problem())
            maker.leave_out(info.name(), problem->cause());
        else
            resolved.push_back(&relation_in(info));
    }
    return maker.run(resolved);
}

}  // namespace pushdown::embedded
