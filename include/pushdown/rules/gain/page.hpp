#pragma once

#include "pushdown/rules/gain/join_sides.hpp"
#include "pushdown/rules/gain/read_cost.hpp"
#include "pushdown/rules/gain/reproducibility.hpp"

namespace pushdown::detail {

/// A SELECT with ORDER BY and LIMIT, whose rows a second, narrow evaluation can tell. That one reads the same views and
/// so heeds their row policies. It leaves out LEFT JOINs, which keep every row of the left side.
class page {
public:
    static constexpr int most_rows = 10'000;

    constexpr page(rewrite_context& context, node_id select)
        : c_{context}, graph_{context.graph}, id_{select}, s_{graph_.nodes[select]}, walk_{context} {
        is_page_ = has_shape() && leave_out_joins() && is_reproducible(no_expr) && !c_.has_inner_settings();
    }

    constexpr explicit operator bool() const { return is_page_; }

    /// Whether the engine may read more of the rows that it drops than it takes to drop them.
    constexpr bool may_waste() const {
        scan read{c_, walk_.read, walk_.select_of_read};
        return is_joined() || walk_.is_buffered || s_.clauses().limit_by != no_expr || read.is_final() ||
               order_in(read) == order::rounded;
    }

    /// Whether its rows are much wider than what decides which they are.
    constexpr bool is_wide() const {
        scan read{c_, walk_.read, walk_.select_of_read};
        return width_as_written(read) >= 2 * width_of_copy(read, walk_.columns) + least_saving;
    }

    /// The predicates on the rows that the SELECT sorts: each must be like a row of the page.
    constexpr predicates sought() {
        list<expr_id> terms;
        const auto offer = [&](expr_id term) {
            if (!contains_same(graph_, terms, term) && can_tell(term)) terms.push(term);
        };
        offer(sorted_by());
        for (const expr_id keys : {s_.clauses().group_by, s_.clauses().limit_by})
            for (const expr_id key : graph_.operands(keys)) offer(key);
        const relation& table = *graph_.nodes[walk_.read].table().source;
        const range_of<named_column> columns = columns_of(graph_, from_);
        for (int i = 0; i < columns.size && !s_.clauses().aggregates; ++i) {
            const expr_id column = graph_.add_column_use(from_, i, columns[i]);
            const expr_id stored = stored_column(column);
            if (stored != no_expr && (columns[i].in_star() || from_ == walk_.read) &&
                names_column(table.body, table.primary_key, graph_[stored].name))
                offer(column);
        }
        list<int> joined_by;
        for (const expr_id key : join_keys_)
            if (can_tell(key))
                joined_by.push(contains_same(graph_, terms, key) ? place_among(graph_, key, graph_, terms)
                                                                 : terms.push(key));
        predicates all;
        const int source = terms.empty() ? none : add_source(terms, joined_by);
        for (int i = 0; i < terms.size(); ++i)
            all.push({add_sought(graph_, terms[i], source, i), s_.clauses().order_by});
        return all;
    }

    /// Whether the second evaluation has the same values of a term. NULL is never sought.
    constexpr bool can_tell(expr_id term) const {
        const expr& e = graph_[term];
        if (!has_exact_equality(e.result) || e.result.nullable || e.is_constant()) return false;
        return (!s_.clauses().aggregates || decided_by(graph_, term, graph_.operands(s_.clauses().group_by))) &&
               page{*this}.is_reproducible(without_joins(term));
    }

    /// Makes the page a source of these values, of which `join_keys` are the places of some, and gives its place among
    /// the sources.
    constexpr int add_source(range_of<expr_id> terms, const list<int>& join_keys) {
        list<named_column> outputs;
        const auto add_output = [&](expr_id value) {
            outputs.push({c_.fresh_name("_value"), graph_[value].result, value});
        };
        for (const expr_id term : terms) add_output(without_joins(term));
        for (const expr_id item : graph_.operands(narrow_.clauses().order_by))
            add_output(without_modifiers(graph_, item));
        narrow_.columns = graph_.add_columns(outputs);
        narrow_.edit_clauses().traits = 0;
        for_each_expression(graph_, narrow_,
                            [&](expr_id term) { narrow_.edit_clauses().traits |= graph_[term].traits; });

        scan read{c_, walk_.read, walk_.select_of_read};
        const order stored = same(graph_, terms[0], sorted_by()) ? order_in(read) : order::other;
        key_source source{.is = key_source::kind::page,
                          .read = walk_.read,
                          .select = walk_.select_of_read,
                          .query = c_.copy_as_sent(graph_.add(narrow_)),
                          .page = {.descends = descends(graph_, first_item()),
                                   .follows_key = stored != order::other,
                                   .reads_ahead = stored == order::rounded ||
                                                  (s_.clauses().limit_by != no_expr &&
                                                   first_item() != graph_.operands(s_.clauses().order_by).end()[-1]),
                                   .is_buffered = walk_.is_buffered,
                                   .limits_by = s_.clauses().limit_by != no_expr,
                                   .is_joined = is_joined(),
                                   .join_keys = join_keys,
                                   .width = width_of_copy(read, walk_.columns)}};
        for (int i = 0; i < terms.size; ++i) source.values.push(columns_of(graph_, source.query)[i].value);
        count_rows(source.page);
        return c_.sources.push(std::move(source));
    }

private:
    /// How the table is sorted, beside the page.
    enum class order : std::uint8_t { other, rounded, same };

    constexpr bool is_joined() const { return from_ != s_.input; }

    constexpr bool has_shape() const {
        const select_clauses& s = s_.clauses();
        if (s.order_by == no_expr || s.limit == no_expr || s_.input == no_node || s.distinct || s.with_ties ||
            s.limit_by_offset != no_expr || (s.aggregates && graph_.operands(s.group_by).empty()) ||
            c_.scope.remote_reads > 0 || c_.kept_view_around(id_) != none)
            return false;
        // A number would be taken for the place of a column.
        for (const expr_id keys : {s.order_by, s.group_by, s.limit_by})
            for (const expr_id item : graph_.operands(keys))
                if (!is_plain_sort_key(graph_, item)) return false;
        const auto is_count = [this](expr_id id) {
            const expr& e = graph_[id];
            return e.is_integer_literal() ? e.integer >= 0 && e.integer <= most_rows
                                          : is_machine_integer(e.result) && !e.result.nullable && is_repeatable(e);
        };
        return is_count(s.limit) && (s.offset == no_expr || is_count(s.offset)) &&
               (s.limit_by == no_expr || (graph_[s.limit_by_count].is_integer_literal() && is_count(s.limit_by_count)));
    }

    constexpr bool leave_out_joins() {
        for (from_ = s_.input; graph_.nodes[from_].kind == node_kind::join; from_ = graph_.nodes[from_].input) {
            const join_sides join{graph_, from_, {}, false};
            const strictness strict = join.j.join().strict;
            if (join.j.join().kind != join_kind::left || strict == strictness::semi || strict == strictness::anti)
                return false;
            for (const join_sides::pair& key : join.keys) join_keys_.push(key.side[left_input]);
        }
        const select_clauses& s = s_.clauses();
        // A join repeats rows, which windows and aggregates would count.
        if (is_joined() &&
            (s.having != no_expr || (s.traits & has::window) != 0 || graph_[s.order_by].uses(has::aggregate)))
            return false;
        narrow_ = {.input = from_, .size = s_.size, .depth = s_.depth, .details = s};
        select_clauses& own = narrow_.edit_clauses();
        own.group_by_all = own.replaces_columns = false;
        own.limit = own.offset = own.settings = own.captures = no_expr;
        for_each_clause(narrow_, [this](expr_id& clause) { clause = without_joins(clause); });
        return true;
    }

    /// A USING column of a LEFT JOIN is the left side's, unless it has another type.
    constexpr expr_id without_joins(expr_id term) const {
        if (!is_joined()) return term;
        return replace_columns(graph_, term, [this](expr_id use) {
            const expr& column = graph_[use];
            if (column.node < 0 || column.index == none || graph_.nodes[column.node].kind != node_kind::join)
                return use;
            const expr_id left = graph_.operand(columns_of(graph_, column.node)[column.index].value, left_input);
            return graph_[left].result == column.result ? without_joins(left) : use;
        });
    }

    constexpr bool is_reproducible(expr_id also) {
        list<expr_id> terms;
        for (const expr_id item : graph_.operands(narrow_.clauses().order_by)) {
            terms.push(without_modifiers(graph_, item));
            const type& sorted = graph_[terms.back()].result;
            if (!has_exact_equality(sorted) && !sorted.is(type_family::floating)) return false;
        }
        if (also != no_expr) terms.push(also);
        reproducibility fresh{c_};
        return (also == no_expr ? walk_ : fresh).holds(narrow_, id_, from_, std::move(terms));
    }

    /// The first item of ORDER BY that the filter does not fix.
    constexpr expr_id first_item() const {
        const list<expr_id> conjuncts = conjuncts_of(graph_, s_.clauses().where);
        const range_of<expr_id> items = graph_.operands(s_.clauses().order_by);
        for (const expr_id item : items) {
            bool is_fixed = false;
            for (const expr_id conjunct : conjuncts)
                if (const comparison c = comparison_in(graph_, conjunct); c.role == op::equals)
                    is_fixed = is_fixed || (same(graph_, c.subject, without_modifiers(graph_, item)) &&
                                            is_one_value(graph_[c.subject].result, graph_[c.constant].result));
            if (!is_fixed) return item;
        }
        return items[0];
    }

    static constexpr bool is_one_value(const type& column, const type& constant) {
        return match_exactly(column, constant) || (column.bare() == types::uuid && constant.is(type_family::string));
    }

    constexpr expr_id sorted_by() const { return without_modifiers(graph_, first_item()); }

    /// The read's column that a column merely hands on, or `no_expr`.
    constexpr expr_id stored_column(expr_id term) const {
        while (graph_[term].kind == expr_kind::column && graph_[term].index != none) {
            const node& source = graph_.nodes[graph_[term].node];
            if (source.kind != node_kind::subquery) return graph_[term].node == walk_.read ? term : no_expr;
            term = value_of_column(graph_, graph_.nodes[source.input], graph_[term].index);
        }
        return no_expr;
    }

    constexpr order order_in(scan& read) const {
        const int place = first_open_key(read);
        const expr_id stored = replace_columns(graph_, without_joins(sorted_by()), [this](expr_id use) {
            const expr_id column = stored_column(use);
            return column == no_expr ? add_opaque(graph_) : column;
        });
        if (place == none) return order::other;
        const expr_id sorted = read.over_own_row(stored);
        const expr_id element = read.own(primary_key_of(read.table())[place]);
        if (same(graph_, element, sorted)) return order::same;
        return graph_[sorted].kind == expr_kind::column && follows_column(graph_, element, sorted) ? order::rounded
                                                                                                   : order::other;
    }

    /// A negative count, which takes rows from the end, is too long too.
    constexpr void count_rows(page_facts& facts) const {
        wide_int known = 0;
        list<expr_id> unknown;
        list<expr_id> too_long;
        for (const expr_id count : {s_.clauses().limit, s_.clauses().offset}) {
            if (count == no_expr || graph_[count].is_integer_literal()) {
                known += count == no_expr ? 0 : graph_[count].integer;
                continue;
            }
            const expr_id rows = add_call_of(graph_, "toUInt64", types::uint64, count);
            too_long.push(add_predicate(graph_, "greater", rows, graph_.add_integer(most_rows)));
            unknown.push(add_call_of(graph_, "least", types::uint64, rows, graph_.add_integer(most_rows)));
        }
        if (known > 0 || unknown.empty()) unknown.push(graph_.add_integer(known));
        facts.rows = unknown.size() == 1 ? unknown[0] : add_call(graph_, "plus", types::uint64, unknown);
        facts.too_long = add_connective(graph_, op::or_, too_long);
    }

    rewrite_context& c_;
    plan& graph_;
    node_id id_;
    node s_;
    node narrow_;  ///< Without its joins, its LIMIT and its columns.
    node_id from_ = no_node;
    list<expr_id> join_keys_;
    reproducibility walk_;
    bool is_page_ = false;
};

}  // namespace pushdown::detail
