#pragma once

#include "pushdown/rules/gain/read_cost.hpp"

namespace pushdown::detail {

/// Evaluates a page a second time, for some of its values alone. All reads that want them share the search.
///
///     WITH (SELECT groupArray(_key) FROM (
///         SELECT tuple(id) AS _key FROM (SELECT id, ts FROM t ORDER BY ts LIMIT 40) ORDER BY ts LIMIT 20 WITH TIES
///     )) AS _page
///     ... WHERE length(_page) >= 40 OR id IN (SELECT _row.1 FROM (SELECT arrayJoin(_page) AS _row))
///
/// With ties it has every row that the engine could choose for the page. With too many of them, all rows pass.
class page_search {
public:
    constexpr page_search(scan& read, int source)
        : read_{read},
          c_{read.c},
          graph_{read.graph},
          write_{read.c, read.active()},
          source_{read.c.sources[source]},
          shared_{read.c.sources[source].search},
          paged_{read.c, source_.read, source_.select} {}

    constexpr void need(int value) {
        if (!needed_.contains(value)) needed_.push(value);
    }

    /// False if there can be no search with the values that are needed.
    constexpr bool prepare() {
        if (!paged_ || !write_.is_allowed() || c_.search_limit(read_.table()) == 0) return false;
        if (shared_.found == no_expr) add_search();
        for (const int one : needed_)
            if (!shared_.values.contains(one)) return false;
        rows_ = write_.as_source(write_.select(no_node, write_.each_of(shared_.found), c_.fresh_name("_row")));
        return true;
    }

    /// For the set that `gate` makes.
    constexpr expr_id value(int index) {
        int place = 0;
        while (shared_.values[place] != index) ++place;
        return write_.member(write_.column_of(rows_), place, graph_[source_.values[index]].result.bare());
    }

    constexpr expr_id gate(range_of<expr_id> tested, range_of<expr_id> found) {
        if (shared_.weighing != no_node) weigh();
        list<named_column> outputs;
        bool is_zoneless = false;
        for (const expr_id one : found)
            outputs.push({.result = graph_[one].result, .value = one, .named_by_engine = true});
        for (const expr_id one : tested) is_zoneless = is_zoneless || has_zoneless_time(graph_, one);
        list<expr_id> ways;
        for (const expr_id opens : {shared_.needless, source_.page.too_long, paged_.far_dates_if_assumed_away()})
            if (opens != no_expr) ways.push(opens);
        ways.push(write_.has_more_than(shared_.found, rows_and(spare_rows() - 1)));
        ways.push(write_.second_evaluation_is_unsafe(is_zoneless));
        ways.push(add_predicate(graph_, "in", tested.size == 1 ? tested[0] : add_call(graph_, "tuple", {}, tested),
                                write_.subquery(write_.select(rows_, outputs))));
        return add_connective(graph_, op::or_, ways);
    }

private:
    static constexpr int least_spare_rows = 20;

    /// For ties. The engine reads a short page in smaller steps.
    constexpr int spare_rows() const {
        const wide_int rows = graph_[source_.page.rows].integer;
        const wide_int spare = rows > least_spare_rows ? rows : least_spare_rows;
        return spare < c_.assumed.lookup_limit ? static_cast<int>(spare) : c_.assumed.lookup_limit;
    }

    constexpr expr_id rows_and(int more) {
        const expr_id rows = source_.page.rows;
        return graph_[rows].is_integer_literal()
                   ? graph_.add_integer(graph_[rows].integer + more)
                   : add_call_of(graph_, "plus", types::uint64, rows, graph_.add_integer(more));
    }

    constexpr void add_search() {
        shared_.values = needed_;
        for (const int i : source_.page.join_keys)
            if (!shared_.values.contains(i)) shared_.values.push(i);

        const node_id narrow = c_.copy_as_sent(source_.query);
        const range_of<named_column> all = columns_of(graph_, narrow);
        list<named_column> outputs;
        for (const int one : shared_.values) outputs.push(all[one]);
        outputs.append({all.data + source_.values.size(), all.size - source_.values.size()});
        const slice columns = graph_.add_columns(outputs);
        const expr_id most = rows_and(spare_rows());
        graph_.edit(narrow).columns = columns;
        graph_.edit(narrow).edit_clauses().limit = most;
        c_.searches.push(narrow);

        // The engine cannot have LIMIT BY and WITH TIES in one SELECT.
        const node_id first_rows = write_.as_source(narrow);
        list<expr_id> values;
        list<expr_id> order;
        while (values.size() < shared_.values.size()) values.push(write_.column_of(first_rows, values.size()));
        for (const expr_id item : graph_.operands(graph_.nodes[narrow].clauses().order_by))
            order.push(replaced(graph_, item, without_modifiers(graph_, item),
                                write_.column_of(first_rows, values.size() + order.size())));
        const node_id with_ties =
            write_.search(first_rows, add_call(graph_, "tuple", {}, values),
                          {.with_ties = true, .order_by = graph_.add_list(order), .limit = source_.page.rows});

        // The tables that the page spares must not be small beside its own.
        if (read_.id != source_.read) {
            shared_.weighing = write_.search(no_node, graph_.add_integer(1));
            shared_.needless = write_.scalar(shared_.weighing, 1, c_.fresh_name("_small"));
        }
        shared_.found =
            write_.subquery(write_.collect(write_.as_source(with_ties), shared_.needless), c_.fresh_name("_page"));
    }

    constexpr void weigh() {
        const expr_id own =
            add_weight(read_, width_as_written(read_) * (source_.page.follows_key ? pruned_search_discount : 1));
        shared_.saving =
            shared_.saving == no_expr ? own : add_call_of(graph_, "plus", types::uint64, shared_.saving, own);
        named_column output = columns_of(graph_, shared_.weighing)[0];
        output.value = add_predicate(graph_, "less", shared_.saving, add_weight(paged_, 2 * source_.page.width));
        const slice columns = graph_.add_columns({&output, 1});
        graph_.edit(shared_.weighing).columns = columns;
        graph_.edit(shared_.weighing).edit_clauses().traits = graph_[output.value].traits;
    }

    scan& read_;
    rewrite_context& c_;
    plan& graph_;
    search_writer write_;
    const key_source& source_;
    shared_search& shared_;
    scan paged_;
    list<int> needed_;
    node_id rows_ = no_node;
};

}  // namespace pushdown::detail
