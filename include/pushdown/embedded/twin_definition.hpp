#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "pushdown/parse/assignments.hpp"
#include "pushdown/parse/table_options.hpp"
#include "pushdown/print/ddl_printer.hpp"
#include "pushdown/support/string_of.hpp"

/// The statement that creates a table or a view on one server, without Keeper, disks or other hosts.
namespace pushdown::detail {

/// The engines that keep their rows in the server, and take no path or address.
inline constexpr text self_contained_engines[] = {"MergeTree",
                                                  "ReplacingMergeTree",
                                                  "SummingMergeTree",
                                                  "AggregatingMergeTree",
                                                  "CollapsingMergeTree",
                                                  "VersionedCollapsingMergeTree",
                                                  "CoalescingMergeTree",
                                                  "Memory",
                                                  "Null",
                                                  "Log",
                                                  "TinyLog",
                                                  "StripeLog",
                                                  "Set",
                                                  "Join",
                                                  "Merge",
                                                  "Buffer",
                                                  "Alias"};

/// Besides these, a twin keeps the settings that allow a definition, and those that add an index to it.
inline constexpr text kept_table_settings[] = {"index_granularity",
                                               "index_granularity_bytes",
                                               "deduplicate_merge_projection_mode",
                                               "lightweight_mutation_projection_mode",
                                               "enable_block_number_column",
                                               "enable_block_offset_column",
                                               "join_use_nulls",
                                               "join_any_take_last_row"};

inline text without_replication(const text& engine) {
    if (!engine.ends_with("MergeTree")) return engine;
    return engine.starts_with("Replicated") ? engine.from(10) : engine.starts_with("Shared") ? engine.from(6) : engine;
}

/// Whether its twin is a Memory table with the same columns. So is that of `AS merge(...)`, which is no engine.
inline bool needs_stand_in(const relation& subject) {
    if (subject.engine.empty() || subject.kind == relation_kind::distributed) return false;
    return std::ranges::count(self_contained_engines, without_replication(subject.engine)) == 0;
}

/// SAMPLE BY and some settings. A TTL would delete a test's old rows, or name a disk.
/// `settings` are further ones.
inline std::string twin_options(const text& written, std::string settings) {
    text_store store;
    failure ignored;
    token_stream tokens{written.view(), store, ignored};
    owned_relation scratch;
    grammar::sql_parser parser{tokens, scratch.graph};
    std::string sample;
    const auto keep = [&](const assignment& one) {
        if (is_one_of(one.name, kept_table_settings) || one.name.starts_with("allow_") ||
            one.name.starts_with("add_minmax_index_"))
            settings.append(settings.empty() ? "" : ", ").append(tokens.source_since(one.position).view());
    };
    for (token word = tokens.current(); !tokens.at_end(); word = tokens.current()) {
        if (tokens.accept("SETTINGS"))
            for_each_assignment(tokens, keep);
        else if (!grammar::table_option(parser, scratch.head))
            break;
        else if (is(word, "SAMPLE"))
            sample = tokens.source_since(word.position).view();
    }
    return settings.empty() ? sample : sample + " SETTINGS " + settings;
}

/// The table that a Distributed one reads. `database` is that of the names without one.
inline qualified_name local_table_of(const relation& distributed, const text& database) {
    const node& read = distributed.body.nodes[distributed.targets.first];
    qualified_name id = read.table().resolved ? read.table().source->id : qualified_name{read.database, read.name};
    if (id.database.empty() && !read.table().resolved) id.database = distributed.id.database;
    return {id.database.empty() ? database : id.database, id.name};
}

/// Those after the path in Keeper and the replica's name, which a schema may have kept for a plain engine too.
inline std::string plain_engine_arguments(const relation& table) {
    std::string out;
    for (const expr_id argument : table.body.operands(table.engine_arguments))
        if (!out.empty() || !table.body[argument].is_string_literal())
            out += string_of(out.empty() ? text{"("} : text{", "}, shown{table.body, argument, limits::source_bytes});
    return out.empty() ? out : out + ')';
}

/// `allowances` are settings for each MergeTree. The `plain_columns` lose their expressions.
inline std::string twin_ddl(relation twin, const text& database, const std::string& allowances,
                            range_of<text> plain_columns) {
    const std::string options = twin.is_view() ? std::string{twin.options.view()}
                                               : twin_options(twin.options, twin.is_merge_tree() ? allowances : "");
    std::string arguments;
    twin.options = text{options};
    twin.runs_as_definer = false;
    if (needs_stand_in(twin)) {
        twin.engine = "Memory";
        twin.engine_arguments = twin.indexes = twin.projections = no_expr;
        twin.options = {};
    } else if (twin.kind == relation_kind::distributed) {
        const qualified_name local = local_table_of(twin, database);
        arguments = string_of("('local', ", string_literal{local.database}, ", ", string_literal{local.name}, ')');
        twin.engine_arguments = twin.indexes = twin.projections = no_expr;
        twin.options = {};
    } else if (twin.is_merge_tree()) {
        arguments = plain_engine_arguments(twin);
        twin.engine = without_replication(twin.engine);
        twin.engine_arguments = no_expr;
    }
    string_buffer out;
    ddl_printer{
        out, twin, {.engine_arguments = text{arguments}, .keeps_column_options = false, .plain_columns = plain_columns}}
        .print_statement();
    return std::string{out.view()};
}

}  // namespace pushdown::detail
