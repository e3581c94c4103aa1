#include "pushdown/catalog.hpp"  // NOLINT(misc-header-include-cycle)

#include <algorithm>

#include "pushdown/analysis/final.hpp"
#include "pushdown/parse/loaded_schema.hpp"
#include "pushdown/parse/one_statement.hpp"
#include "pushdown/print/ddl_printer.hpp"
#include "pushdown/runtime/query_state.hpp"
#include "pushdown/support/linkage.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown {

PUSHDOWN_INLINE std::string relation_info::name() const {
    return detail::string_of(head().id.database_or_default(), '.', head().id.name);
}

PUSHDOWN_INLINE std::string_view relation_info::kind() const {
    constexpr std::string_view names[] = {"table", "view", "materialized-view", "distributed", "merge", "other"};
    return names[static_cast<int>(head().kind)];
}

PUSHDOWN_INLINE std::string relation_info::engine() const { return std::string{head().engine.view()}; }

PUSHDOWN_INLINE std::vector<column_info> relation_info::columns() const {
    std::vector<column_info> all;
    if (schema_->bound.items[index_].problem.failed && head().declared.count == 0) return all;
    for (const detail::named_column& column : columns_of(head()))
        all.push_back({std::string{column.name.view()},
                       column.result.is_known() ? std::optional{detail::string_of(column.result)} : std::nullopt});
    return all;
}

PUSHDOWN_INLINE std::vector<std::string> relation_info::primary_key() const { return spelled(primary_key_of(head())); }

PUSHDOWN_INLINE std::vector<std::string> relation_info::sorting_key() const { return spelled(sorting_key_of(head())); }

PUSHDOWN_INLINE std::vector<std::string> relation_info::partition_key() const {
    return spelled(head().body.operands(head().partition_by));
}

PUSHDOWN_INLINE std::vector<std::string> relation_info::skip_indexes() const {
    std::vector<std::string> names;
    for (const detail::index_definition& index : indexes_of(head())) names.emplace_back(index.name.view());
    return names;
}

PUSHDOWN_INLINE location relation_info::where() const {
    return schema_->sources().locate({head().position, head().position});
}

PUSHDOWN_INLINE std::optional<error> relation_info::problem() const { return schema_->problem_of(index_); }

PUSHDOWN_INLINE std::optional<query> relation_info::definition() const {
    const detail::relation& view = head();
    if (problem() || view.root == detail::no_node ||
        (!view.is_view() && view.kind != detail::relation_kind::materialized_view))
        return std::nullopt;
    const auto basis =
        std::make_shared<std::pair<std::shared_ptr<const void>, detail::relation>>(schema_, detail::relation{});
    basis->second.body = view.body;
    basis->second.root = view.root;
    basis->second.has_profile = view.has_profile;
    basis->second.own_profile = view.own_profile;
    const auto state = std::make_shared<detail::query_state>();
    state->work.source = basis->second.query_text = view.query_text;
    state->basis = basis;
    state->schema_files = &schema_->sources();
    state->plan = &basis->second;
    return query{state};
}

PUSHDOWN_INLINE const detail::relation& relation_info::head() const {
    return *schema_->bound.names.entries[index_].found;
}

PUSHDOWN_INLINE std::vector<std::string> relation_info::spelled(detail::range_of<detail::expr_id> key) const {
    std::vector<std::string> parts;
    for (const detail::expr_id id : key) {
        detail::string_buffer out;
        detail::ddl_printer{out, head()}.print_part(without_modifiers(head().body, id));
        parts.emplace_back(out.view());
    }
    return parts;
}

PUSHDOWN_INLINE catalog::catalog(std::vector<source_text> sources, std::string database)
    : schema_{std::make_shared<const detail::loaded_schema>(std::move(sources), std::move(database))} {}

PUSHDOWN_INLINE catalog catalog::lenient(std::vector<source_text> sources, std::string database) {
    return {std::in_place,
            std::make_shared<const detail::loaded_schema>(std::move(sources), std::move(database), true)};
}

PUSHDOWN_INLINE catalog catalog::from_declarations(detail::range_of<detail::declaration> declared,
                                                   std::string database) {
    std::vector<source_text> sources;
    for (const detail::declaration& one : declared) sources.push_back({"<schema>", std::string{one.sql}});
    return {std::in_place,
            std::make_shared<const detail::loaded_schema>(std::move(sources), std::move(database), false, declared)};
}

PUSHDOWN_INLINE std::string catalog::database() const {
    return database_in_use_ ? *database_in_use_ : std::string{schema_->database().view()};
}

PUSHDOWN_INLINE std::vector<error> catalog::faults() const { return schema_->faults(); }

PUSHDOWN_INLINE catalog catalog::use(std::string database) const {
    catalog changed = *this;
    changed.database_in_use_ = std::make_shared<const std::string>(std::move(database));
    return changed;
}

PUSHDOWN_INLINE catalog catalog::from_text(std::string sql) {
    return catalog{std::vector<source_text>{{"<schema>", std::move(sql)}}};
}

PUSHDOWN_INLINE catalog catalog::from_files(const std::vector<std::filesystem::path>& places, std::string database) {
    std::vector<source_text> sources;
    std::vector<error> notes;
    for (const auto& place : places) {
        const migration_order found = find_migrations(place);
        for (const auto& file : found.files) sources.push_back(read_source(file));
        notes.insert(notes.end(), found.notes.begin(), found.notes.end());
    }
    catalog loaded{std::move(sources), std::move(database)};
    loaded.notes_ = std::make_shared<const std::vector<error>>(std::move(notes));
    return loaded;
}

PUSHDOWN_INLINE std::vector<relation_info> catalog::relations() const {
    const int count = schema_->bound.names.entries.size();
    std::vector<relation_info> all;
    all.reserve(count);
    for (int i = 0; i < count; ++i) all.push_back({schema_, i});
    return all;
}

PUSHDOWN_INLINE relation_info catalog::at(std::string_view name) const {
    const detail::directory& names = schema_->bound.names;
    const detail::qualified_name id = detail::split_name(detail::text{name});
    const int index = names.find(id, {}, schema_->database());
    detail::failure problem;
    if (index == detail::none) names.report_missing(problem, detail::none, id);
    throw_if_failed(problem);
    return {schema_, index};
}

PUSHDOWN_INLINE query catalog::parse(std::string_view sql, const profile& assumed) const {
    return parse(std::make_shared<const detail::source_file>(source_text{"<query>", std::string{sql}}), 0, sql.size(),
                 assumed);
}

PUSHDOWN_INLINE query catalog::parse(const source_text& file, std::size_t begin, std::size_t end,
                                     const profile& assumed) const {
    return parse(std::make_shared<const detail::source_file>(file), begin, end, assumed);
}

PUSHDOWN_INLINE query catalog::parse(std::shared_ptr<const detail::source_file> file, std::size_t begin,
                                     std::size_t end, const profile& assumed) const {
    const source_text& source = file->source;
    if (source.text.size() > limits::source_bytes)
        throw error{detail::string_of("the text is longer than ", limits::source_bytes >> 20, " MiB"), {source.name}};
    const auto state = std::make_shared<detail::query_state>();
    state->file = std::move(file);
    detail::workspace& w = state->work;
    w.written.head.root =
        parse_query(w, std::string_view{source.text}.substr(begin, end - begin), static_cast<int>(begin));
    const auto& all = schema_->bound.names.entries;
    bind(*state, (all.empty() ? data_of(assumed) : data_for(*all[0].found, assumed)).values.prefer_column_name_to_alias,
         false);
    if (!w.problem.failed) return query{state};
    const location where = state->locate({w.problem.position, w.problem.position});
    throw error{std::string{w.problem.message.view()}, where ? where : location{source.name}};
}

PUSHDOWN_INLINE location catalog::locate(source_span span) const { return schema_->sources().locate(span); }

PUSHDOWN_INLINE query assemble(const catalog& schema, std::shared_ptr<detail::query_state> written) {
    schema.bind(*written, false, true);
    throw_if_failed(written->work.problem);
    return query{std::move(written)};
}

PUSHDOWN_INLINE void catalog::bind(detail::query_state& written, bool prefers_columns, bool checks_calls) const {
    detail::workspace& w = written.work;
    const detail::text database = database_in_use_ ? detail::text{*database_in_use_} : schema_->database();
    w.bind({schema_->bound.names, w.store, w.problem, prefers_columns, false, {}, database, {}, checks_calls});
    written.basis = schema_;
    written.schema_files = &schema_->sources();
    written.plan = &w.result();
}

}  // namespace pushdown
