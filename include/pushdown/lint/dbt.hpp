#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pushdown/lint/jinja_origin.hpp"
#include "pushdown/lint/json_file.hpp"
#include "pushdown/lint/project.hpp"

/// What `dbt compile` leaves, as the statements that dbt-clickhouse would send.
namespace pushdown::detail {

class dbt_reader {
public:
    using json = nlohmann::json;

    /// `place` is the project's directory, or its target directory. Throws `error`.
    dbt_reader(const std::filesystem::path& place, project& into)
        : target_{target_in(place)},
          root_{root_of(place, target_)},
          manifest_(read_json(target_ / "manifest.json")),
          catalog_(exists(target_ / "catalog.json") ? read_json(target_ / "catalog.json") : json{}),
          into_{into} {}

    void run() {
        const json& about = member_of(manifest_, "metadata");
        const location where{(target_ / "manifest.json").string()};
        if (!member_of(manifest_, "nodes").is_object()) throw error{"it is no manifest of dbt", where};
        if (const std::string adapter = string_in(about, "adapter_type"); !adapter.empty() && adapter != "clickhouse")
            throw error{"the project is for " + adapter + ", and not for ClickHouse", where};
        is_catalog_fresh_ =
            string_in(about, "invocation_id") == string_in(member_of(catalog_, "metadata"), "invocation_id");

        // The manifest has the say on its models, and any other schema on its sources.
        std::string drops;
        std::vector<std::pair<std::string, const json*>> models;
        for (const auto& [id, node] : manifest_["nodes"].items()) {
            const std::string kind = string_in(node, "resource_type");
            if (kind == "test" || kind == "operation" || materialization_of(node) == "ephemeral" ||
                string_in(node, "language") == "python")
                continue;
            if (kind != "analysis" && !into_.schema.empty()) drops += "DROP TABLE IF EXISTS " + name_of(node) + ";\n";
            models.emplace_back(id, &node);
        }
        into_.schema.push_back({where.file, drops + unindexed(itself, {})});
        for (const auto& [id, node] : models) add_node(id, *node);
        for (const auto& [id, source] : member_of(manifest_, "sources").items())
            into_.schema.push_back({where.file, unindexed(name_of(source), columns_of(id))});
        if (compiled_ == 0) throw error{"no model has compiled SQL; run `dbt compile`", where};
    }

private:
    /// Stands for `{{ this }}` while a model's columns are worked out from its own query.
    static constexpr const char* itself = "dbt_this";

    static std::filesystem::path target_in(const std::filesystem::path& place) {
        for (const std::filesystem::path& folder : {place / "target", place})
            if (std::error_code ignored; exists(folder / "manifest.json", ignored)) return folder;
        throw error{"it has no target/manifest.json; run `dbt compile`", {place.string()}};
    }

    static std::filesystem::path root_of(const std::filesystem::path& place, const std::filesystem::path& target) {
        return target != place || exists(place / "dbt_project.yml") ? place : (place / "..").lexically_normal();
    }

    static std::string materialization_of(const json& node) {
        return string_in(member_of(node, "config"), "materialized");
    }

    static std::string table_of(const json& node) {
        for (const char* const key : {"identifier", "alias"})
            if (std::string name = string_in(node, key); !name.empty()) return name;
        return string_in(node, "name");
    }

    static std::string name_of(const json& node) {
        return string_of(identifier{text{string_in(node, "schema")}}, '.', identifier{text{table_of(node)}});
    }

    /// dbt's catalog has no engines or keys. Nothing is known of a Distributed table's own table, so no finding is made
    /// up.
    static std::string unindexed(const std::string& name, const std::string& columns) {
        return "CREATE TABLE IF NOT EXISTS " + name + (columns.empty() ? "" : " (" + columns + ')') +
               " ENGINE = Distributed(dbt, dbt, not_in_the_manifest);\n";
    }

    static void append(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

    std::string columns_of(const std::string& id) const {
        std::multimap<int, std::string> in_order;
        for (const json& column :
             member_of(member_of(member_of(catalog_, id.starts_with("source.") ? "sources" : "nodes"), id), "columns"))
            in_order.emplace(member_of(column, "index").is_number() ? column["index"].get<int>() : 0,
                             string_of(identifier{text{string_in(column, "name")}}, ' ', string_in(column, "type")));
        std::string all;
        for (const auto& [index, column] : in_order) append(all, column);
        return all;
    }

    /// A config that is a string or a list of them.
    static std::string clause(const std::string& keywords, const json& given) {
        std::string all;
        for (const json& item : given)
            if (item.is_string()) append(all, item.get<std::string>());
        return all.empty() ? all : ' ' + keywords + " (" + all + ')';
    }

    static std::string storage_of(const json& config) {
        const std::string engine = string_in(config, "engine");
        const std::string order = clause("ORDER BY", member_of(config, "order_by"));
        if (!engine.empty() && engine.find("MergeTree") == std::string::npos) return " ENGINE = " + engine;
        return " ENGINE = " + (engine.empty() ? "MergeTree" : engine) + (order.empty() ? " ORDER BY tuple()" : order) +
               clause("PRIMARY KEY", member_of(config, "primary_key")) +
               clause("PARTITION BY", member_of(config, "partition_by"));
    }

    static std::string elements_of(const json& config, std::string all) {
        for (const json& index : member_of(config, "indexes"))
            append(all, "INDEX " + string_in(index, "name") + ' ' + string_in(index, "definition"));
        for (const json& one : member_of(config, "projections"))
            if (one.contains("query"))
                append(all, "PROJECTION " + string_in(one, "name") + " (" + string_in(one, "query") + ')');
        return all.empty() ? all : " (" + all + ')';
    }

    /// Those of `query_settings`, and of the SET statements among the hooks that run first.
    static named_texts settings_of(const json& config, bool with_hooks) {
        named_texts all;
        for (const json& hook : member_of(config, "pre-hook")) {
            const std::string sql = with_hooks ? string_in(hook, "sql") : "";
            for_each_statement(sql, [&](token_stream& tokens, source_span /*whole*/) {
                if (tokens.at("SET"))
                    read_set_statement(
                        tokens, [&](const assignment& one) { all.emplace_back(one.name.view(), one.value.view()); });
                return true;
            });
        }
        for (const auto& [name, value] : member_of(config, "query_settings").items())
            all.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
        return all;
    }

    /// Whether a run can add a second row of a key.
    static bool appends(const json& node) {
        const json& config = member_of(node, "config");
        const std::string strategy = string_in(config, "incremental_strategy");
        if (materialization_of(node).ends_with("table")) return false;
        return member_of(config, "inserts_only") == true || strategy == "append" ||
               (member_of(config, "unique_key").empty() && strategy != "insert_overwrite");
    }

    /// Jinja writes every line break as `\n`.
    static std::string with_plain_breaks(std::string source) {
        for (std::size_t at = 0; (at = source.find('\r', at)) != std::string::npos; ++at)
            if (source[at + 1] != '\n') source[at] = '\n';
        std::erase(source, '\r');
        return source;
    }

    std::filesystem::path file_of(const json& node) const {
        const std::string package = string_in(node, "package_name");
        const std::string own = string_in(member_of(manifest_, "metadata"), "project_name");
        std::string path = string_in(node, "original_file_path");
        std::ranges::replace(path, '\\', '/');
        return ((own.empty() || package == own ? root_ : root_ / "dbt_packages" / package) / path).lexically_normal();
    }

    shared_source template_of(const json& node) {
        const std::filesystem::path file = file_of(node);
        const std::string raw = with_plain_breaks(string_in(node, "raw_code"));
        std::error_code ignored;
        if (!is_regular_file(file, ignored)) return share({file.string(), raw});
        std::string now = with_plain_breaks(read_source(file).text);
        if (now.find(raw) == std::string::npos)
            into_.notes.emplace_back("it has changed since `dbt compile`, and is linted as it was then",
                                     location{file.string()});
        return share({file.string(), std::move(now)});
    }

    shared_source compiled_sql_of(const json& node) {
        std::string sql = string_in(node, "compiled_code");
        const std::filesystem::path file =
            target_ / "compiled" / string_in(node, "package_name") / string_in(node, "original_file_path");
        if (std::error_code ignored; sql.empty() && is_regular_file(file, ignored)) sql = read_source(file).text;
        if (sql.empty()) return nullptr;
        sql = with_plain_breaks(std::move(sql));
        std::vector<shared_source> templates{template_of(node)};
        for (const json& cte : member_of(node, "extra_ctes"))
            templates.push_back(template_of(member_of(manifest_["nodes"], string_in(cte, "id"))));
        const auto origin = std::make_shared<const jinja_origin>(sql, templates);
        return share(
            {templates[0]->source.name, std::move(sql), [origin](source_span span) { return origin->locate(span); }});
    }

    /// `head`, then the model's query, then `tail`. The model's own name in that query becomes `itself`.
    void define(const std::string& head, const shared_source& sql, const std::string& own_name,
                const std::string& tail = {}) {
        const std::string_view query = sql->source.text;
        const int end = static_cast<int>(query.size());
        derived_text statement{sql};
        statement.replace({0, 0}, head + " AS\n");
        int copied = 0;
        for (std::size_t at = 0; !own_name.empty() && (at = query.find(own_name, copied)) != std::string_view::npos;) {
            statement.copy({copied, static_cast<int>(at)});
            copied = static_cast<int>(at + own_name.size());
            statement.replace({static_cast<int>(at), copied}, itself);
        }
        statement.copy({copied, end});
        statement.replace({end, end}, '\n' + tail);
        into_.schema.push_back(std::move(statement).finish());
    }

    void add_node(const std::string& id, const json& node) {
        const std::string kind = string_in(node, "resource_type");
        const shared_source sql = kind == "seed" ? nullptr : compiled_sql_of(node);
        const json& config = member_of(node, "config");
        const std::string how = materialization_of(node);
        const std::string own_name = string_in(node, "relation_name");
        if (!sql && kind != "seed")
            into_.notes.emplace_back("dbt has not compiled it, so it is passed over", location{file_of(node).string()});
        compiled_ += static_cast<int>(sql != nullptr);
        if (sql && kind == "model" && (how == "view" || how == "materialized_view")) {
            std::string settings;
            for (const auto& [name, value] : settings_of(config, false))
                append(settings, string_of(name, " = ", string_literal{text{value}}));
            const std::string refresh = member_of(config, "refreshable").empty() ? "" : " REFRESH EVERY 1 HOUR";
            return define(how == "view" ? "CREATE VIEW " + name_of(node)
                                        : "CREATE MATERIALIZED VIEW " + name_of(node) + refresh + storage_of(config),
                          sql, own_name, settings.empty() ? settings : "SETTINGS " + settings);
        }
        if (sql)
            into_.queries.push_back(
                {.source = sql->source, .settings = settings_of(config, true), .database = string_in(node, "schema")});
        if (kind != "analysis")
            add_table(id, node,
                      kind == "model" && (how.ends_with("table") || how.ends_with("incremental")) ? sql : nullptr);
    }

    /// A catalog of an earlier run may lack a column that the model now has, so the model's query has the say then.
    void add_table(const std::string& id, const json& node, const shared_source& sql) {
        const json& config = member_of(node, "config");
        const std::string columns = is_catalog_fresh_ || !sql ? columns_of(id) : "";
        const std::string file = file_of(node).string();
        if (!sql) return into_.schema.push_back({file, unindexed(name_of(node), columns)});
        const std::string name = string_in(node, "schema") + '.' + table_of(node);
        into_.built_by_queries.insert(name);
        if (!appends(node)) into_.without_versions.insert(name);
        const std::string head = "CREATE TABLE " + name_of(node) + elements_of(config, columns) + storage_of(config);
        if (columns.empty()) return define(head, sql, string_in(node, "relation_name"));
        into_.schema.push_back({file, head, [file](source_span /*anywhere*/) { return location{file, 1, 1}; }});
    }

    std::filesystem::path target_;
    std::filesystem::path root_;
    json manifest_;
    json catalog_;
    project& into_;
    bool is_catalog_fresh_ = false;
    int compiled_ = 0;
};

}  // namespace pushdown::detail
