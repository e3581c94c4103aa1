#include "pushdown/runtime/printing.hpp"  // NOLINT(misc-header-include-cycle)

#include "pushdown/print/ddl_printer.hpp"
#include "pushdown/print/statement_printer.hpp"
#include "pushdown/runtime/table_filter_values.hpp"
#include "pushdown/support/linkage.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

PUSHDOWN_INLINE std::string sql_of(const relation& query, const text& source, const text& format) {
    string_buffer out;
    write_sql(out, query, source, format);
    return std::string{out.view()};
}

PUSHDOWN_INLINE void add_rewrite_parts(statement& sent, const relation& query) {
    sent.demands = query.demands;
    if (!query.demands.changes_settings || sent.parameters.empty()) return;
    for_each_node(query.body, query.root, [&](node_id id) {
        const expr_id filters = table_filters_of(query.body, query.body.nodes[id]);
        if (const string_buffer name = parameter_for_filters(query.body, filters); !name.empty())
            sent.parameters.emplace_back(name.view(), table_filters_with_values(query.body, filters, sent.parameters));
    });
}

PUSHDOWN_INLINE std::string ddl_of(const relation& subject) {
    string_buffer out;
    ddl_printer{out, subject}.print_statement();
    return std::string{out.view()};
}

PUSHDOWN_INLINE std::vector<rule_use> trace_of(const relation& query, range_of<trace_entry> trace) {
    std::vector<rule_use> uses;
    for (const trace_entry& entry : trace)
        uses.push_back({string_of(entry.rule_name),
                        entry.condition == no_expr ? std::string{} : string_of(shown{query.body, entry.condition}),
                        string_of(entry.place)});
    return uses;
}

}  // namespace pushdown::detail
