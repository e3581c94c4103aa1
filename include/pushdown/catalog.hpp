#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/pushdown.hpp"

#include "pushdown/parse/loaded_schema.hpp"

/// Schemas and queries that are read at run time. They give the same verdicts as those that the compiler reads.
namespace pushdown {

namespace detail {

/// A query's plan, and whatever that points into.
struct query_state {
    std::shared_ptr<const void> basis;
    std::string text;
    workspace work;
    const relation* plan = nullptr;
    std::vector<std::pair<std::string, std::string>> parameters;
};

}  // namespace detail

class query;

/// The query with its views inlined and each condition as low as it may go.
inline query push_down(const query& written, const profile& assumed = {});
/// The query to send: pushed down if the engine then prunes more, and else as it was written.
inline query rewrite(const query& written, const profile& assumed = {});

/// A parsed and bound query. It is cheap to copy, never changes, and keeps its catalog alive.
class query {
public:
    friend const detail::workspace& workspace_of(const query& q) { return q.state_->work; }
    friend const detail::relation& plan_of(const query& q) { return *q.state_->plan; }
    friend const auto& parameters_of(const query& q) { return q.state_->parameters; }

    friend query push_down(const query& written, const profile& assumed);
    friend query rewrite(const query& written, const profile& assumed);

private:
    friend class catalog;
    explicit query(std::shared_ptr<const detail::query_state> state) : state_{std::move(state)} {}

    query after_rules(detail::rewrite_goal goal, const profile& assumed) const {
        auto next = std::make_shared<detail::query_state>();
        next->basis = state_;
        next->parameters = state_->parameters;
        next->work.format = state_->work.format;
        next->work.apply_rules_to(*state_->plan, goal, data_of(assumed));
        throw_if_failed(next->work.problem);
        next->plan = next->work.changed() ? &next->work.result() : state_->plan;
        if (!next->work.changed()) next->work.source = state_->work.source;
        return query{std::move(next)};
    }

    std::shared_ptr<const detail::query_state> state_;
};

inline query push_down(const query& written, const profile& assumed) {
    return written.after_rules(detail::rewrite_goal::lowest, assumed);
}
inline query rewrite(const query& written, const profile& assumed) {
    return written.after_rules(detail::rewrite_goal::gain, assumed);
}

struct column_info {
    std::string name;
    std::optional<std::string> type;  ///< Nothing where a view computes it by a function whose result is not known.
};

/// A table or view of a catalog, which it keeps alive.
class relation_info {
public:
    /// `database.name`.
    std::string name() const { return detail::string_of(head().id.database_or_default(), '.', head().id.name); }

    /// table (the MergeTree family), view, materialized-view, distributed, merge or other.
    std::string_view kind() const {
        constexpr std::string_view names[] = {"table", "view", "materialized-view", "distributed", "merge", "other"};
        return names[static_cast<int>(head().kind)];
    }
    std::string engine() const { return std::string{head().engine.view()}; }

    std::vector<column_info> columns() const {
        std::vector<column_info> all;
        if (item().problem.failed && head().declared.count == 0) return all;
        for (const detail::named_column& column : columns_of(head()))
            all.push_back({std::string{column.name.view()},
                           column.result.is_known() ? std::optional{detail::string_of(column.result)} : std::nullopt});
        return all;
    }

    std::vector<std::string> primary_key() const { return spelled(primary_key_of(head())); }
    std::vector<std::string> sorting_key() const { return spelled(sorting_key_of(head())); }
    std::vector<std::string> partition_key() const { return spelled(head().body.operands(head().partition_by)); }

    std::vector<std::string> skip_indexes() const {
        std::vector<std::string> names;
        for (const detail::expr_id index : head().body.operands(head().indexes))
            names.emplace_back(head().body[index].name.view());
        return names;
    }

    /// Why a view cannot be resolved, if it cannot.
    std::optional<error> problem() const {
        return item().problem.failed ? std::optional{schema_->error_for(item())} : std::nullopt;
    }

    friend const detail::relation& relation_in(const relation_info& info) {
        if (const auto unresolved = info.problem()) throw error{*unresolved};
        return info.head();
    }

private:
    friend class catalog;
    relation_info(std::shared_ptr<const detail::loaded_schema> schema, int index)
        : schema_{std::move(schema)}, index_{index} {}

    const detail::schema_binder::item& item() const { return schema_->bound.items[index_]; }
    const detail::relation& head() const { return *schema_->bound.names.entries[index_].found; }

    std::vector<std::string> spelled(detail::range_of<detail::expr_id> key) const {
        std::vector<std::string> parts;
        for (const detail::expr_id id : key) {
            detail::string_buffer out;
            detail::ddl_printer{out, head()}.print_part(without_modifiers(head().body, id));
            parts.emplace_back(out.view());
        }
        return parts;
    }

    std::shared_ptr<const detail::loaded_schema> schema_;
    int index_;
};

/// The tables and views that some SQL leaves standing. It is cheap to copy, never changes, and may be shared by
/// threads.
class catalog {
public:
    /// Applies the sources in order, and throws `error` at the first fault. A view that cannot be resolved is no fault:
    /// it has a `problem()`, and fails the queries that use it. Names without a database belong to `database`, if
    /// given.
    explicit catalog(std::vector<source_text> sources, std::string database = {})
        : schema_{std::make_shared<const detail::loaded_schema>(std::move(sources), std::move(database))} {}

    static catalog from_text(std::string sql) {
        return catalog{std::vector<source_text>{{"<schema>", std::move(sql)}}};
    }

    /// Each place is a file or a directory of migrations.
    static catalog from_files(const std::vector<std::filesystem::path>& places, std::string database = {}) {
        std::vector<source_text> sources;
        for (const auto& place : places)
            for (const auto& file : schema_files(place)) sources.push_back(read_source(file));
        return catalog{std::move(sources), std::move(database)};
    }

    /// In the order of their creation.
    std::vector<relation_info> relations() const {
        std::vector<relation_info> all;
        all.reserve(names().entries.size());
        for (int i = 0; i < names().entries.size(); ++i) all.push_back({schema_, i});
        return all;
    }

    /// Throws `error` if there is no such table or view.
    relation_info at(std::string_view name) const {
        const detail::qualified_name id = detail::split_name(detail::text{name});
        const int index = names().find(id, {}, schema_->database());
        detail::failure problem;
        if (index == detail::none) names().report_missing(problem, detail::none, id);
        throw_if_failed(problem);
        return {schema_, index};
    }

    /// Throws `error`. Of the profile, only the settings that change what names mean matter here.
    query parse(std::string_view sql, const profile& assumed = {}) const {
        return parse({"<query>", std::string{sql}}, 0, sql.size(), assumed);
    }

    /// The query that stands from `begin` to `end` of a file, so that messages name its place there.
    query parse(const source_text& file, std::size_t begin, std::size_t end, const profile& assumed = {}) const {
        const auto state = bound(data_of(assumed).values.prefer_column_name_to_alias, [&](detail::query_state& into) {
            into.text = file.text.substr(begin, end - begin);
            return parse_query(into.work, into.text);
        });
        detail::failure& problem = state->work.problem;
        if (problem.position != detail::none)
            problem.position = static_cast<int>(begin + std::min<std::size_t>(problem.position, state->text.size()));
        throw_if_failed(problem, file.name, file.text);
        return query{state};
    }

    /// For queries that are built, not parsed: `lower(detail::query_state&)` writes one down and returns its root.
    friend query assemble(const catalog& schema, const auto& lower) { return schema.assembled(lower); }

private:
    std::shared_ptr<detail::query_state> bound(bool prefers_columns, const auto& lower) const {
        auto state = std::make_shared<detail::query_state>();
        state->basis = schema_;
        detail::workspace& w = state->work;
        w.written.head.root = lower(*state);
        w.bind({names(), w.store, w.problem, prefers_columns, false, {}, schema_->database()});
        state->plan = &w.result();
        return state;
    }

    query assembled(const auto& lower) const {
        const auto state = bound(false, lower);
        throw_if_failed(state->work.problem);
        return query{state};
    }

    const detail::directory& names() const { return schema_->bound.names; }

    std::shared_ptr<const detail::loaded_schema> schema_;
};

}  // namespace pushdown
