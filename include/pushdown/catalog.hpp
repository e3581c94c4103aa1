#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/parse/files.hpp"
#include "pushdown/plan/declaration.hpp"
#include "pushdown/plan/type_names.hpp"
#include "pushdown/runtime/query.hpp"
#include "pushdown/support/error.hpp"
#include "pushdown/version.hpp"

/// Schemas and queries that are read at run time. They give the same verdicts as those that the compiler reads.
namespace pushdown {

namespace detail {
class loaded_schema;
class source_file;
}  // namespace detail

struct column_info {
    std::string name;
    std::optional<std::string> type;  ///< Nothing where a view computes it by a function whose result is not known.
};

/// A table or view of a catalog, which it keeps alive.
class relation_info {
public:
    /// `database.name`.
    std::string name() const;

    /// table (the MergeTree family), view, materialized-view, distributed, merge or other.
    std::string_view kind() const;
    std::string engine() const;
    std::vector<column_info> columns() const;
    std::vector<std::string> primary_key() const;
    std::vector<std::string> sorting_key() const;
    std::vector<std::string> partition_key() const;
    std::vector<std::string> skip_indexes() const;

    /// Of the statement that creates it.
    location where() const;

    /// Why a view cannot be resolved, if it cannot.
    std::optional<error> problem() const;

    /// The SELECT of a view or a materialized view, as a query of its own.
    std::optional<query> definition() const;

    friend const detail::relation& relation_in(const relation_info& info) {
        if (const auto unresolved = info.problem()) throw error{*unresolved};
        return info.head();
    }

private:
    friend class catalog;
    relation_info(std::shared_ptr<const detail::loaded_schema> schema, int index)
        : schema_{std::move(schema)}, index_{index} {}

    const detail::relation& head() const;
    std::vector<std::string> spelled(detail::range_of<detail::expr_id> key) const;

    std::shared_ptr<const detail::loaded_schema> schema_;
    int index_;
};

/// The statement that creates a table or a view.
inline std::string to_ddl(const relation_info& loaded) { return ddl_of(relation_in(loaded)); }

/// The tables and views that some SQL leaves standing. It is cheap to copy, never changes, and may be shared by
/// threads.
class catalog {
public:
    /// Applies the sources in order, and throws `error` at the first fault. A view that cannot be resolved is no fault:
    /// it has a `problem()`, and fails the queries that use it. Names without a database belong to `database`, if
    /// given.
    explicit catalog(std::vector<source_text> sources, std::string database = {});

    static catalog from_text(std::string sql);

    /// Each place is a file or a directory of migrations.
    static catalog from_files(const std::vector<std::filesystem::path>& places, std::string database = {});

    /// Goes on after a statement that it cannot read or apply, which is then among the `faults()`. A table or view that
    /// it cannot resolve has any column for those that read it, and nothing is known of its indexes.
    static catalog lenient(std::vector<source_text> sources, std::string database = {});

    /// For a generated header's `schema_catalog()`.
    static catalog from_declarations(detail::range_of<detail::declaration> declared, std::string database);

    std::vector<error> faults() const;

    /// That of the names that have none. Empty if none was given.
    std::string database() const;

    /// The same tables, for queries that follow `USE database`.
    catalog use(std::string database) const;

    /// On the files that `from_files` passed over though they look like migrations.
    std::vector<error> notes() const { return notes_ ? *notes_ : std::vector<error>{}; }

    /// In the order of their creation.
    std::vector<relation_info> relations() const;

    /// Throws `error` if there is no such table or view.
    relation_info at(std::string_view name) const;

    /// Throws `error`. Of the profile, only the settings that change what names mean matter here.
    query parse(std::string_view sql, const profile& assumed = {}) const;

    /// The query that stands from `begin` to `end` of a file, so that messages name its place there. It copies the
    /// file.
    query parse(const source_text& file, std::size_t begin, std::size_t end, const profile& assumed = {}) const;

    /// The same, where the queries of a file share it.
    query parse(std::shared_ptr<const detail::source_file> file, std::size_t begin, std::size_t end,
                const profile& assumed = {}) const;

    /// Where a span of one of its tables or views was written.
    location locate(source_span span) const;

    /// Binds a query that was built, not parsed. Throws `error`.
    friend query assemble(const catalog& schema, std::shared_ptr<detail::query_state> written);

private:
    catalog(std::in_place_t, std::shared_ptr<const detail::loaded_schema> schema) : schema_{std::move(schema)} {}

    void bind(detail::query_state& written, bool prefers_columns, bool checks_calls) const;

    std::shared_ptr<const detail::loaded_schema> schema_;
    std::shared_ptr<const std::vector<error>> notes_;
    std::shared_ptr<const std::string> database_in_use_;
};

}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/catalog.ipp"
#endif
