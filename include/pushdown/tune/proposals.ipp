#include "pushdown/tune/proposals.hpp"  // NOLINT(misc-header-include-cycle)

#include <algorithm>
#include <optional>

#include "pushdown/analysis/demand.hpp"
#include "pushdown/analysis/model.hpp"
#include "pushdown/codegen/sources.hpp"
#include "pushdown/functions/totality.hpp"
#include "pushdown/parse/token_stream.hpp"
#include "pushdown/print/expression_printer.hpp"
#include "pushdown/rules/gain/index_faults.hpp"
#include "pushdown/support/linkage.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

namespace proposing {

inline std::string full_name(const qualified_name& id) { return string_of(id.database_or_default(), '.', id.name); }

inline std::string sql_name(const qualified_name& id) {
    return string_of(identifier{id.database_or_default()}, '.', identifier{id.name});
}

inline std::string sql_name(const std::string& name) { return string_of(identifier{text{name}}); }

/// An expression over one table's row, as SQL.
inline std::string sql_term(const plan_view& graph, expr_id id) {
    struct over_table final : expression_printer {
        using expression_printer::expression_printer;
        constexpr void print_column(const expr& used) override { out << identifier{used.name}; }
    };
    string_buffer out;
    over_table{out, graph}.print(id);
    return std::string{out.view()};
}

/// A list without repeats.
class sql_list {
public:
    void add(std::string item) {
        if (std::ranges::find(items_, item) == items_.end()) items_.push_back(std::move(item));
    }
    std::string joined(std::string_view separator = ", ") const {
        std::string out;
        for (const std::string& item : items_) out.append(out.empty() ? "" : separator).append(item);
        return out;
    }

private:
    std::vector<std::string> items_;
};

/// Keeps apart the names of two definitions on one column.
inline std::string tag_of(const std::string& definition) { return string_of('_', text{definition}.hash % 10'000); }

/// Whether it can be sent to the server by itself, and computes the same each time.
inline bool stands_alone(const expr& e) {
    return !e.uses(has::parameter | has::subquery | has::correlation | has::window | has::array_join |
                   has::unknown_function | has::randomness | has::state | has::granule_dependence |
                   has::virtual_column | has::raw_sql);
}

/// What a table stores is computed in each INSERT, which it must never fail.
inline bool may_be_stored(const plan_view& graph, expr_id id) {
    return stands_alone(graph[id]) && !graph[id].uses(has::query_value | has::aggregate) &&
           !misleads_indexes(graph, id) && never_throws(graph, id);
}

/// The types on which the engine's ranges are known to be right. It misjudges floats, and dates that wrap around.
inline bool has_safe_order(const type& t) {
    return !t.nullable && ((t.is_integer() && t.bytes <= 8) || t.bare() == types::date ||
                           (t.is(type_family::datetime) && t.bytes == 4));
}

inline bool has_safe_hash(const type& t) {
    return (t.is_integer() && t.bytes <= 8) || t.is(type_family::string) || t.bare() == types::uuid;
}

inline bool is_range_test(op role) {
    return role == op::less || role == op::less_or_equals || role == op::greater || role == op::greater_or_equals;
}

inline bool may_prune(const arrival& a) {
    answer best = either(either(a.minmax.excludes, a.partition.excludes), a.primary.excludes);
    for (const skip_use& use : a.skips) best = either(best, use.excludes);
    return best != answer::no;
}

/// The proposals for one read.
class proposer {
public:
    proposer(const prediction& found, const table_read& read, std::vector<proposal>& out)
        : found_{found}, terms_{found.terms}, read_{read}, table_{*read.table}, out_{out} {}

    void run() {
        for (const arrival& a : read_.arrivals) {
            if (may_prune(a) || a.certain != answer::yes || !stands_alone(terms_[a.term])) continue;
            if (a.is_through_view && found_.written(a.predicate).own) propose_view(a);
            const expr_id key = tested_by(a.term);
            if (key == no_expr || !may_be_stored(terms_, key)) continue;
            if (takes_skip_indexes()) propose_skip_index(a.term, key);
            if (takes_projections()) propose_projection(a.term, key);
        }
        if (takes_projections()) propose_summary();
    }

private:
    /// Under FINAL an index must keep the newer versions of a row, and cannot judge one that is summed of several.
    bool takes_skip_indexes() const {
        if (table_.folds == folding::no_final) return true;
        return table_.folds == folding::replacing &&
               read_.active.does(behaviours::skip_indexes_are_exact_under_final,
                                 read_.active.use_skip_indexes_if_final_exact_mode);
    }

    /// The projection of a table that folds its rows would hold others than the table does.
    bool takes_projections() const { return table_.folds == folding::no_final; }

    bool is_sharded() const {
        const int above = found_.places[read_.place].above;
        return above != none && found_.node_at(above).table().resolved &&
               found_.node_at(above).table().source->kind == relation_kind::distributed;
    }

    bool is_flag(expr_id test) const {
        return terms_[test].kind == expr_kind::column && terms_[test].result.bytes == 1;
    }

    /// A flag, or the one operand that varies of a test against a constant; else `no_expr`.
    expr_id tested_by(expr_id test) const {
        if (is_flag(test)) return test;
        const range_of<expr_id> sides = terms_.operands(test);
        if (sides.size != 2 || terms_[sides[0]].is_constant() == terms_[sides[1]].is_constant()) return no_expr;
        if (terms_[sides[1]].is_constant()) return sides[0];
        return terms_[test].role == op::equals || is_range_test(terms_[test].role) ? sides[1] : no_expr;
    }

    /// The kind of index for a test, and a word for its name.
    std::optional<std::pair<std::string, std::string>> index_for(expr_id test, const expr& key) const {
        const op role = terms_[test].role;
        const bool is_text = key.result.is(type_family::string) && !key.result.nullable;
        if (((role == op::equals || role == op::in) && has_safe_hash(key.result)) ||
            (role == op::has && has_safe_hash(key.result.element()) && !key.result.nullable))
            return {{"bloom_filter(0.01)", "_bloom"}};
        if ((role == op::equals || is_range_test(role) || is_flag(test)) && key.kind == expr_kind::column &&
            has_safe_order(key.result))
            return {{"minmax", "_minmax"}};
        if (role == op::has_token && is_text) return {{"tokenbf_v1(32768, 3, 0)", "_tokens"}};
        if (role == op::like && is_text) return {{"ngrambf_v1(4, 32768, 3, 0)", "_ngrams"}};
        return std::nullopt;
    }

    void propose_skip_index(expr_id test, expr_id key) {
        const auto index = index_for(test, terms_[key]);
        if (!index) return;
        const std::string indexed = sql_term(terms_, key);
        const bool is_bare = terms_[key].kind == expr_kind::column;
        const std::string name = first_column_of(key) + index->second + (is_bare ? "" : tag_of(indexed));
        const std::string kind = " TYPE " + index->first + " GRANULARITY 1";
        proposal& made = add(advice_kind::skip_index, name, condition_like(test, key),
                             alteration("INDEX", name, (is_bare ? indexed : '(' + indexed + ')') + kind));
        made.rehearsal =
            "CREATE HYPOTHETICAL INDEX " + sql_name(name) + " ON " + sql_name(read_.id) + " (" + indexed + ')' + kind;
    }

    void propose_projection(expr_id test, expr_id key) {
        const op role = terms_[test].role;
        const type& sorted = terms_[key].result;
        if (terms_[key].kind != expr_kind::column || (role != op::equals && role != op::in && !is_range_test(role)) ||
            sorted.nullable || (!has_safe_order(sorted) && !has_safe_hash(sorted)))
            return;
        sql_list stored;
        const list<answer> used = demand_analysis{found_}.of_stored_columns(read_);
        const range_of<named_column> columns = columns_of(table_);
        for (int i = 0; i < columns.size; ++i)
            if (used[i] != answer::no) stored.add(string_of(identifier{columns[i].name}));
        const std::string definition = "(SELECT " + stored.joined() + " ORDER BY " + sql_term(terms_, key) + ')';
        const std::string name = "by_" + first_column_of(key) + tag_of(definition);
        add(advice_kind::projection, name, condition_like(test, key), alteration("PROJECTION", name, definition));
    }

    /// The aggregates of a SELECT directly over the table, kept by its keys and by the columns that it filters on.
    void propose_summary() {
        const int source = is_sharded() ? found_.places[read_.place].above : read_.place;
        const int above = found_.places[source].above;
        if (above == none) return;
        const node& select = found_.node_at(above);
        const plan_view& graph = found_.places[above].owner->body;
        if (!select.clauses().aggregates || select.clauses().groups != grouping::plain ||
            select.input != found_.places[source].node)
            return;
        bool is_exact = true;
        sql_list keys;
        const auto add_key = [&](expr_id key) {
            is_exact = is_exact && may_be_stored(graph, key) && has_exact_equality(graph[key].result) &&
                       !graph[key].result.nullable;
            keys.add(sql_term(graph, key));
        };
        for (const expr_id key : graph.operands(select.clauses().group_by)) add_key(key);
        for (const named_column& output : graph.columns_in(select.columns))
            if (select.clauses().group_by_all && !graph[output.value].uses(has::aggregate)) add_key(output.value);
        for_each_term(graph, select.clauses().where, has::column, [&](expr_id term) {
            if (graph[term].kind == expr_kind::column) add_key(term);
        });
        sql_list outputs = keys;
        for_each_expression(graph, select, [&](expr_id holder) {
            for_each_term(graph, holder, has::aggregate, [&](expr_id term) {
                if ((own_traits(graph[term]) & has::aggregate) == 0 || graph[term].kind != expr_kind::call) return;
                is_exact = is_exact && merges_exactly(graph, term);
                outputs.add(sql_term(graph, term));
            });
        });
        if (!is_exact || keys.joined().empty()) return;
        const std::string definition = "(SELECT " + outputs.joined() + " GROUP BY " + keys.joined() + ')';
        const std::string name = "summary" + tag_of(definition);
        add(advice_kind::summary, name, keys.joined(), alteration("PROJECTION", name, definition));
    }

    /// Whether the order in which parts are merged cannot show in the result.
    static bool merges_exactly(const plan_view& graph, expr_id call) {
        constexpr text exact[] = {"count", "countIf", "sum", "sumIf", "avg", "min", "max", "uniqExact"};
        return is_one_of(graph[call].name, exact) && std::ranges::all_of(graph.operands(call), [&](expr_id operand) {
                   return may_be_stored(graph, operand) && has_exact_equality(graph[operand].result);
               });
    }

    /// A second view, since one more column in the first would change what `SELECT *` returns.
    void propose_view(const arrival& a) {
        int at = read_.place;
        while (!found_.places[at].own) at = found_.places[at].above;
        const table_details& source = found_.node_at(at).table();
        const std::string column = key_column_in(a.term);
        if (!source.resolved || !source.source->is_view() || column.empty()) return;
        const relation& view = *source.source;
        const std::size_t from = place_of_from(view.query_text.view());
        if (from == 0 || !lists_rows(view) || find_column(columns_of(view), text{column}) != none) return;
        const std::string name = string_of(view.id.name, "_with_", column);
        const qualified_name id{view.id.database, text{name}};
        const std::string body = string_of(view.query_text).insert(from, ", " + sql_name(column));
        proposal& made = add(advice_kind::view, full_name(id), sql_term(terms_, a.term),
                             "CREATE VIEW IF NOT EXISTS " + sql_name(id) + " AS " + body);
        made.view = full_name(view.id);
        made.column = column;
    }

    /// Whether one more column leaves the view's rows as they are, and a copy of it shows no more than it does.
    static bool lists_rows(const relation& view) {
        return !view.runs_as_definer && !view.has_row_policy && !any_node(view.body, view.root, [&](node_id id) {
            const node& n = view.body.nodes[id];
            return n.kind == node_kind::set_operation || n.clauses().distinct || n.clauses().group_by_all;
        });
    }

    /// The end of the outermost SELECT list, or 0.
    static std::size_t place_of_from(std::string_view select) {
        text_store store;
        failure problem;
        token_stream tokens{select, store, problem};
        while (!tokens.at_end() && !tokens.at("FROM")) tokens.skip_balanced();
        return tokens.at_end() ? 0 : tokens.taken_end();
    }

    std::string key_column_in(expr_id condition) const {
        list<expr_id> keys = partition_columns_of(table_);
        if (const list<expr_id> primary = primary_key_of(table_); !primary.empty()) keys.push(primary[0]);
        for (const expr_id key : keys)
            if (const expr& e = table_.body[key];
                e.kind == expr_kind::column &&
                !all_columns(terms_, condition, [&](const expr& used) { return used.name != e.name; }))
                return string_of(e.name);
        return {};
    }

    /// With the other bound of a range, if there is one.
    std::string condition_like(expr_id test, expr_id key) const {
        sql_list bounds;
        for (const arrival& a : read_.arrivals)
            if (a.term == test ||
                (is_range_test(terms_[test].role) && is_range_test(terms_[a.term].role) &&
                 stands_alone(terms_[a.term]) && tested_by(a.term) != no_expr && same(terms_, tested_by(a.term), key)))
                bounds.add(sql_term(terms_, a.term));
        return bounds.joined(" AND ");
    }

    std::string first_column_of(expr_id key) const {
        text name;
        all_columns(terms_, key, [&](const expr& used) { return name = used.name, false; });
        return string_of(name);
    }

    std::string alteration(const std::string& what, const std::string& name, const std::string& definition) const {
        return "ALTER TABLE " + sql_name(read_.id) + " ADD " + what + " IF NOT EXISTS " + sql_name(name) + ' ' +
               definition + ", MATERIALIZE " + what + ' ' + sql_name(name);
    }

    proposal& add(advice_kind kind, std::string name, std::string subject, std::string statement) {
        sql_list pruning;
        for (const arrival& a : read_.arrivals)
            if (may_prune(a) && stands_alone(terms_[a.term])) pruning.add('(' + sql_term(terms_, a.term) + ')');
        pruning.add("1");
        return out_.emplace_back(proposal{.kind = kind,
                                          .name = std::move(name),
                                          .statement = std::move(statement),
                                          .table = full_name(read_.id),
                                          .from = sql_name(read_.id) + " WHERE " + pruning.joined(" AND "),
                                          .subject = std::move(subject),
                                          .is_sharded = is_sharded()});
    }

    const prediction& found_;
    const plan_view& terms_;
    const table_read& read_;
    const relation& table_;
    std::vector<proposal>& out_;
};

}  // namespace proposing

PUSHDOWN_INLINE std::vector<proposal> proposals_for(const query& written, const profile& assumed) {
    prediction found;
    predict(found, plan_of(written), data_of(assumed), detail_level::indexes);
    std::vector<proposal> all;
    for (const table_read& read : found.reads)
        if (read.table->kind == relation_kind::table && read.doubt.empty() && !read.reads_nothing())
            proposing::proposer{found, read, all}.run();
    return all;
}

PUSHDOWN_INLINE bool may_confuse_skip_indexes(const query& written, const profile& assumed) {
    prediction found;
    predict(found, plan_of(written), data_of(assumed), detail_level::indexes);
    return std::ranges::any_of(found.reads, [&](const table_read& read) {
        disjunction_hazard hazard{*read.table};
        for (const arrival& a : read.arrivals) hazard.add(found.terms, a.term);
        return static_cast<bool>(hazard);
    });
}

PUSHDOWN_INLINE std::set<std::string> names_below(const query& written) {
    std::set<std::string> names;
    for (const relation* one : with_their_sources(sources_of(plan_of(written))))
        names.insert(proposing::full_name(one->id));
    return names;
}

PUSHDOWN_INLINE std::set<std::string> doubtful_settings_in(const query& written) {
    std::set<std::string> names;
    for (const relation* one : with_their_sources({&plan_of(written)}))
        for_each_node(one->body, one->root, [&, &graph = one->body](node_id id) {
            for (const expr_id item : graph.operands(graph.nodes[id].clauses().settings))
                if (!profile::allows_rewrites(graph[item].name.view(),
                                              setting_value(graph[graph.operand(item, 0)]).view()))
                    names.emplace(graph[item].name.view());
        });
    return names;
}

PUSHDOWN_INLINE std::map<std::string, int> row_widths(const query& written, const profile& assumed) {
    prediction found;
    predict(found, plan_of(written), data_of(assumed), detail_level::indexes);
    std::map<std::string, int> widths;
    for (const table_read& read : found.reads) {
        if (read.table->kind != relation_kind::table) continue;
        const list<answer> used = demand_analysis{found}.of_stored_columns(read);
        const range_of<named_column> columns = columns_of(*read.table);
        int width = 1;
        for (int i = 0; i < columns.size; ++i) {
            const type& stored = columns[i].result;
            const int measured = measured_width(data_of(assumed).statistics, read.id, columns[i].name);
            if (used[i] != answer::no)
                width += measured > 0                             ? measured
                         : stored.bytes > 0 && !stored.is_array() ? stored.bytes
                                                                  : guessed_width;
        }
        int& widest = widths[proposing::full_name(read.id)];
        widest = std::max(widest, width);
    }
    return widths;
}

}  // namespace pushdown::detail
