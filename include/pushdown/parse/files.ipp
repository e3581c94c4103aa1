#include "pushdown/parse/files.hpp"  // NOLINT(misc-header-include-cycle)

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/parse/flyway.hpp"
#include "pushdown/support/linkage.hpp"

namespace pushdown {

namespace detail {

/// Tells the tool of each directory by its files, and takes those that the tool would run.
class migration_finder {
public:
    migration_order found;

    void add_directory(const std::filesystem::path& place) {
        // Links are followed, and one that leads back is not.
        if (!visited_.insert(std::filesystem::weakly_canonical(place)).second) return;
        const file_list entries = contents_of(place);
        if (add_flyway(entries) || add_flat(entries)) return;
        const bool has_way_up = std::ranges::any_of(entries, is_way_up);
        for (const std::filesystem::path& entry : entries) {
            if (has_way_up && is_numbered(entry) && is_sql(entry) && !is_way_up(entry))
                note(entry, "it is applied, though golang-migrate would run only the `*.up.*` files beside it");
            if (is_folder(entry) && is_archive(entry) && !numbered_among(entries).empty())
                note(entry, "by its name it holds retired migrations, so it is passed over");
            else if (is_folder(entry))
                add_directory(entry);
            else if (is_sql(entry) && is_dump_of_dbmate(entry))
                note(entry, "it is dbmate's dump of the migrations beside it, and is passed over");
            else if (is_sql(entry))
                add_file(entry);
            else
                note_program(entry);
        }
    }

private:
    static bool is_folder(const std::filesystem::path& entry) {
        std::error_code ignored;
        return std::filesystem::is_directory(entry, ignored);
    }

    static bool is_archive(const std::filesystem::path& folder) {
        const std::set<std::string_view> names{"orig", "archive", "archived", "backup", "deprecated", "obsolete"};
        return names.contains(lower_name(folder));
    }

    /// Without rollbacks.
    static file_list contents_of(const std::filesystem::path& place) {
        const file_list all = entries_of(place);
        file_list kept;
        for (const std::filesystem::path& entry : all) {
            if (std::error_code ignored; !std::filesystem::exists(entry, ignored))
                throw error{"this link leads nowhere", {entry.string()}};
            const std::string name = lower_name(entry);
            if (is_folder(entry) ? name != "down" && name != "rollback" && name != "rollbacks"
                                 : !is_rollback(entry, all))
                kept.push_back(entry);
        }
        return kept;
    }

    static void gather(const file_list& entries, file_list& files, std::set<std::filesystem::path>& seen) {
        for (const std::filesystem::path& entry : entries) {
            if (!is_folder(entry))
                files.push_back(entry);
            else if (seen.insert(std::filesystem::weakly_canonical(entry)).second)
                gather(contents_of(entry), files, seen);
        }
    }

    file_list files_below(const file_list& entries) const {
        file_list files;
        std::set<std::filesystem::path> seen = visited_;
        gather(entries, files, seen);
        return files;
    }

    static bool is_flyway_migration(const std::filesystem::path& file) {
        const auto named = is_sql(file) ? flyway_file::from(file) : std::nullopt;
        return named && named->kind != flyway_file::role::callback;
    }

    /// Flyway has one order for all folders below its own. Those that repeat versions are each a Flyway's own.
    bool add_flyway(const file_list& entries) {
        const file_list files = files_below(entries);
        const bool has_own = std::ranges::any_of(entries, is_flyway_migration);
        const bool has_other =
            std::ranges::any_of(entries, [](const auto& one) { return is_sql(one) && !flyway_file::from(one); });
        if (!has_own && (has_other ||
                         2 * std::ranges::count_if(files, is_flyway_migration) <= std::ranges::count_if(files, is_sql)))
            return false;
        std::vector<flyway_file> named;
        for (const std::filesystem::path& file : files)
            if (auto one = is_sql(file) ? flyway_file::from(file) : std::nullopt) named.push_back(std::move(*one));
        flyway_run run{std::move(named)};
        if (const flyway_file* const twin = run.duplicate()) {
            if (has_own) throw error{"another migration has the version " + twin->version, {twin->path.string()}};
            return false;
        }
        for (const std::filesystem::path& file : files) {
            if (!is_sql(file))
                note_program(file);
            else if (!flyway_file::from(file))
                note(file, "Flyway runs no file of such a name, so it is passed over");
        }
        for (std::filesystem::path& file : std::move(run).in_order()) found.files.push_back(std::move(file));
        return true;
    }

    static bool holds(const std::filesystem::path& file, std::string_view lower_text) {
        const source_text source = read_source(file);
        return !std::ranges::search(source.text, lower_text, {}, to_lower).empty();
    }

    static file_list numbered_among(const file_list& entries) {
        file_list numbered;
        for (const std::filesystem::path& entry : entries)
            if (is_numbered(entry) && is_sql(entry) && !is_folder(entry)) numbered.push_back(entry);
        return numbered;
    }

    /// The tool that runs these and nothing else of their directory, if they all bear its mark. bun names its files as
    /// golang-migrate does, and looks into folders too.
    static std::string_view flat_tool_of(const file_list& numbered) {
        const auto all_hold = [&numbered](std::string_view mark) {
            return std::ranges::all_of(numbered, [mark](const auto& file) { return holds(file, mark); });
        };
        if (numbered.empty()) return {};
        if (all_hold("+goose up")) return "goose";
        if (all_hold("migrate:up")) return "dbmate";
        const auto is_of_bun = [](const auto& file) {
            return lower_name(file).ends_with(".tx.up.sql") || holds(file, "--bun:split");
        };
        return std::ranges::all_of(numbered, is_way_up) && std::ranges::none_of(numbered, is_of_bun) ? "golang-migrate"
                                                                                                     : "";
    }

    bool add_flat(const file_list& entries) {
        file_list numbered = numbered_among(entries);
        const std::string tool{flat_tool_of(numbered)};
        if (tool.empty()) return false;
        if (tool == "dbmate") std::ranges::sort(numbered);  // as text, so `10_a` comes before `2_b`
        for (const std::filesystem::path& file : numbered) add_file(file);
        for (const std::filesystem::path& entry : entries) {
            if (is_folder(entry) && std::ranges::any_of(files_below({entry}), is_sql))
                note(entry, tool + " does not look into folders, so it is passed over");
            else if (is_sql(entry) && !is_numbered(entry))
                note(entry, tool + " runs no file without a number, so it is passed over");
            else
                note_program(entry);
        }
        return true;
    }

    static bool is_dump_of_dbmate(const std::filesystem::path& file) {
        const std::filesystem::path migrations = file.parent_path() / "migrations";
        return lower_name(file) == "schema.sql" && is_folder(migrations) &&
               flat_tool_of(numbered_among(entries_of(migrations))) == "dbmate";
    }

    void add_file(const std::filesystem::path& file) {
        if (!name_before_rollback_word(file).empty())
            note(file, "it is applied, as no migration beside it has its name or number; call a rollback `*.down.sql`");
        found.files.push_back(file);
    }

    void note_program(const std::filesystem::path& file) {
        if (is_program(file)) note(file, "this migration is a program, so what it does to the schema is not known");
    }

    void note(const std::filesystem::path& file, std::string cause) {
        found.notes.emplace_back(std::move(cause), location{file.string()});
    }

    std::set<std::filesystem::path> visited_;
};

}  // namespace detail

PUSHDOWN_INLINE migration_order find_migrations(const std::filesystem::path& place) {
    if (std::error_code ignored; !std::filesystem::is_directory(place, ignored)) {
        const bool needs_siblings = !detail::name_before_rollback_word(place).empty();
        const auto siblings = needs_siblings ? detail::entries_of(absolute(place).parent_path()) : detail::file_list{};
        return {detail::is_rollback(place, siblings) ? detail::file_list{} : detail::file_list{place}, {}};
    }
    detail::migration_finder finder;
    finder.add_directory(place);
    if (finder.found.files.empty()) throw error{"the directory has no .sql file", {place.string()}};
    return std::move(finder.found);
}

}  // namespace pushdown
