#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pushdown/lint/dashboard.hpp"
#include "pushdown/lint/dbt.hpp"
#include "pushdown/lint/path_patterns.hpp"
#include "pushdown/lint/project.hpp"
#include "pushdown/parse/migration_files.hpp"

/// Lints files as they sit. This header needs nlohmann-json.
namespace pushdown {

struct repository {
    /// Findings of these codes are left out in those files.
    struct exemption {
        path_patterns files;
        std::vector<std::string> codes;
    };

    std::vector<std::filesystem::path> paths;  ///< Files and directories of any kind.
    std::vector<std::filesystem::path>
        schemas{};  ///< Files and directories of migrations. Else `paths` have the schema.
    std::vector<std::filesystem::path> dbt{};
    std::optional<source_text> live_schema{};  ///< What a server has. It comes before all others.
    std::vector<source_text> texts{};          ///< SQL that is in no file.
    std::string database{};
    path_patterns exclude{};
    std::vector<std::string> ignore{};  ///< Codes.
    std::vector<exemption> exemptions{};
};

namespace detail {

/// Sorts the files into schema, queries and the rest.
class repository_reader {
public:
    using path = std::filesystem::path;

    explicit repository_reader(const repository& given)
        : given_{given}, has_schema_{!given.schemas.empty() || given.live_schema} {}

    project run() && {
        found_.database = given_.database;
        if (given_.live_schema) found_.schema.push_back(*given_.live_schema);
        for (const path& place : given_.schemas)
            for (const path& file : migrations_in(place)) {
                in_schema_.insert(weakly_canonical(file));
                found_.schema.push_back(read_source(file));
            }
        for (const path& place : given_.dbt) note_dbt(place);
        for (const path& place : given_.paths) add_named(place);
        for (const source_text& source : given_.texts) add_script(source, false);
        for (const path& place : dbt_) dbt_reader{place, found_}.run();
        return std::move(found_);
    }

private:
    std::vector<path> migrations_in(const path& place) {
        migration_order order = find_migrations(place);
        for (const error& one : order.notes) note(one.where().file, one.cause());
        return std::move(order.files);
    }

    void note(const path& file, const std::string& cause) {
        if (!given_.exclude.match(file) && noted_.insert(weakly_canonical(file)).second)
            found_.notes.emplace_back(cause, location{file.string()});
    }

    void note_dbt(const path& place) {
        const path target = exists(place / "target" / "manifest.json") ? place / "target" : place;
        if (dbt_seen_.insert(weakly_canonical(target / "")).second) dbt_.push_back(place);
    }

    void add_named(const path& place) {
        std::error_code problem;
        if (is_directory(place, problem)) return add_directory(place, false);
        if (given_.exclude.match(place) || !seen_.insert(weakly_canonical(place, problem)).second) return;
        source_text source = read_source(place);
        if (lower_name(place).ends_with(".json")) return add_json(std::move(source), true);
        if (!is_sql(place) && is_code(place))
            return note(place, "SQL inside a file of this kind is not read, so it is passed over");
        add_script(std::move(source), in_schema_.contains(weakly_canonical(place, problem)));
    }

    void add_script(source_text source, bool is_in_schema) {
        const bool defines = effect_on_schema(source.text) != schema_effect::nothing;
        if (defines && !is_in_schema) found_.schema.push_back(source);
        found_.queries.push_back({std::move(source), !defines});
    }

    static bool is_migration(const path& file) {
        const std::string name = lower_name(file);
        return is_sql(file) && (is_numbered(file) || (name.starts_with('v') && name.find("__") != std::string::npos));
    }

    /// `is_ordered` below a directory of migrations, whose tool has said which of them count.
    void add_directory(const path& place, bool is_ordered) {
        if (!seen_.insert(weakly_canonical(place)).second) return;
        if (exists(place / "dbt_project.yml")) return add_dbt_project(place);
        const file_list entries = entries_of(place);
        const auto changes_schema = [&](const path& file) {
            return is_migration(file) && is_regular_file(file) && !given_.exclude.match(file) &&
                   effect_on_schema(read_source(file).text) != schema_effect::nothing;
        };
        if (!is_ordered && std::ranges::any_of(entries, changes_schema)) {
            is_ordered = true;
            for (const path& file : migrations_in(place)) add_file(file.lexically_normal(), true);
        }
        for (const path& entry : entries) add_entry(entry.lexically_normal(), entries, is_ordered);
    }

    void add_entry(const path& entry, const file_list& siblings, bool is_ordered) {
        std::error_code problem;
        if (given_.exclude.match(entry) || (is_ordered && noted_.contains(weakly_canonical(entry, problem)))) return;
        if (is_directory(entry, problem)) {
            if (entry.filename() == "node_modules" || exists(entry / "pyvenv.cfg", problem))
                return found_.other_files.push_back((entry / "").string());
            return add_directory(entry, is_ordered);
        }
        if (is_sql(entry) && (is_ordered || is_rollback(entry, siblings))) {
            if (!seen_.contains(weakly_canonical(entry, problem))) found_.other_files.push_back(entry.string());
            return;
        }
        add_file(entry, false);
    }

    void add_dbt_project(const path& place) {
        if (exists(place / "target" / "manifest.json"))
            note_dbt(place);
        else if (given_.dbt.empty())
            note(place, "this dbt project is passed over, as it has no target/manifest.json; run `dbt compile`");
        // Its models are templates, and its other folders are as any.
        const std::set<std::string> own{"models", "macros", "analyses",     "snapshots", "seeds",
                                        "tests",  "target", "dbt_packages", "logs"};
        const file_list entries = entries_of(place);
        for (const path& entry : entries)
            if (!own.contains(entry.filename().string())) add_entry(entry.lexically_normal(), entries, false);
    }

    void add_file(const path& file, bool is_ordered) {
        std::error_code problem;
        const path canonical = weakly_canonical(file, problem);
        if (given_.exclude.match(file) || !seen_.insert(canonical).second) return;
        try {
            if (is_sql(file) && (is_regular_file(file, problem) || !exists(file, problem)))
                add_sql(read_source(file), in_schema_.contains(canonical), is_ordered && is_migration(file));
            else
                add_other(file);
        } catch (const error& fault) {
            found_.faults.push_back(fault);
        }
    }

    void add_sql(source_text source, bool is_in_schema, bool is_step) {
        const schema_effect effect = effect_on_schema(source.text);
        if (effect == schema_effect::nothing) return found_.queries.push_back({std::move(source), !is_step});
        if (!is_in_schema && has_schema_ && (effect == schema_effect::other || given_.live_schema))
            return note(source.name, "it changes the schema, which is given elsewhere, so it is passed over");
        if (!is_in_schema) found_.schema.push_back(source);
        if (!is_step) found_.queries.push_back({std::move(source), false});
    }

    void add_json(source_text source, bool is_named) {
        const std::string name = source.name;
        std::vector<query_file> queries;
        if (is_named || dashboard_reader::may_be_dashboard(source.text))
            queries = dashboard_reader{std::move(source)}.queries();
        if (queries.empty() && is_named) note(name, "it is no dashboard with ClickHouse queries, so it is passed over");
        if (queries.empty() && !is_named) found_.other_files.push_back(name);
        std::ranges::move(queries, std::back_inserter(found_.queries));
    }

    static bool is_code(const path& file) {
        const std::set<std::string_view> extensions{
            ".go",    ".py",  ".rb", ".js",    ".jsx",  ".mjs", ".ts",         ".tsx", ".java", ".kt",
            ".scala", ".php", ".sh", ".cs",    ".ex",   ".exs", ".rs",         ".cpp", ".hpp",  ".yml",
            ".yaml",  ".xml", ".j2", ".jinja", ".tmpl", ".tpl", ".datasource", ".pipe"};
        return extensions.contains(lower_name(file.extension()));
    }

    static bool looks_like_sql(std::string_view content) {
        const auto has = [content](std::string_view word) { return content.find(word) != std::string_view::npos; };
        return (has("SELECT") && has("FROM")) || has("CREATE TABLE") || has("ALTER TABLE") || has("MergeTree");
    }

    void add_other(const path& file) {
        constexpr std::uintmax_t longest_searched = 16 << 20;
        const bool is_json = lower_name(file).ends_with(".json");
        std::error_code problem;
        if ((is_json || is_code(file)) && is_regular_file(file, problem) &&
            file_size(file, problem) <= longest_searched) {
            source_text source = read_source(file);
            if (is_json) return add_json(std::move(source), false);
            if (looks_like_sql(source.text))
                return note(file, "SQL inside a file of this kind is not read, so it is passed over");
        }
        if (!noted_.contains(weakly_canonical(file, problem))) found_.other_files.push_back(file.string());
    }

    const repository& given_;
    bool has_schema_;
    project found_;
    std::vector<path> dbt_;
    std::set<path> dbt_seen_;
    std::set<path> in_schema_;
    std::set<path> seen_;
    std::set<path> noted_;
};

}  // namespace detail

/// The statements that make a catalog, as one from a server has no files.
inline source_text definitions_of(const catalog& schema, std::string name) {
    source_text all{std::move(name), {}};
    for (const relation_info& one : schema.relations())
        if (!one.problem()) all.text += to_ddl(one) + ";\n";
    return all;
}

/// Throws `error` for a place that was named and cannot be read.
inline project read_project(const repository& files) { return detail::repository_reader{files}.run(); }

/// Takes out the findings that the repository's options leave out. Throws `error` for a code that there is not.
inline void leave_out_ignored(lint_report& report, const repository& files) {
    for (const std::string& code : files.ignore) finding_kind_of(code);
    for (const repository::exemption& one : files.exemptions)
        for (const std::string& code : one.codes) finding_kind_of(code);
    path_patterns of_others;
    of_others.add("dbt_packages");
    std::erase_if(report.notes, [&](const error& note) {
        return of_others.match(note.where().file) || files.exclude.match(note.where().file);
    });
    report.ignored += static_cast<int>(std::erase_if(report.findings, [&](const finding& one) {
        const std::string& file = one.via ? one.via.file : one.where.file;
        const auto exempts = [&](const repository::exemption& rule) {
            return std::ranges::count(rule.codes, one.code) > 0 &&
                   (rule.files.match(file) || rule.files.match(one.where.file));
        };
        return std::ranges::count(files.ignore, one.code) > 0 || files.exclude.match(file) || of_others.match(file) ||
               std::ranges::any_of(files.exemptions, exempts);
    }));
}

inline lint_report lint(const repository& files, const profile& assumed = {}) {
    lint_report report = lint(read_project(files), assumed);
    leave_out_ignored(report, files);
    return report;
}

}  // namespace pushdown
