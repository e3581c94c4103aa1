#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "pushdown/analysis/model.hpp"
#include "pushdown/analysis/read_facts.hpp"
#include "pushdown/analysis/warnings.hpp"
#include "pushdown/lint/column_tracer.hpp"
#include "pushdown/lint/finding.hpp"
#include "pushdown/lint/selectivity.hpp"
#include "pushdown/runtime/query.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

enum class query_role : std::uint8_t {
    query,
    view,               ///< Its callers will add filters.
    materialized_view,  ///< Its first table stands for the rows of one insert.
};

class lint_context;

/// A kind of finding, and the search for it. Each is a header of `findings/`.
struct lint_check {
    finding_kind kind;
    void (*search)(lint_context&);
};

/// What the checks know of one query, and what they have found in it.
class lint_context {
public:
    lint_context(const query& checked, query_role its_role, const profile& server,
                 const std::set<std::string, std::less<>>& without_versions)
        : subject{checked},
          role{its_role},
          assumed{server},
          found{predicted(prediction_, plan_of(checked), detail_level::everything)},
          columns{found},
          warnings{warning_analysis{found}.run()},
          without_versions_{without_versions} {}

    void run(const lint_check& check) {
        kind_ = &check.kind;
        check.search(*this);
    }

    std::vector<finding> findings() && { return std::move(findings_); }

    std::string_view code() const { return kind_->code; }

    /// Adds a finding of the running check, once for each cause. Gives it, if it is new.
    finding* report(source_span cause, std::string message, std::string fix, source_span via = {}) {
        if (!cause) cause = via ? via : found.node_at(0).span;
        if (via == cause) via = {};
        if (!reported_.emplace(kind_, cause.begin, cause.end, via.begin).second) return nullptr;
        return &findings_.emplace_back(finding{std::string{kind_->code}, kind_->severity, std::move(message),
                                               std::move(fix), locate(subject, cause), locate(subject, via)});
    }

    /// Where the query itself leads to a place in a view. Nowhere for a place of its own.
    source_span way_to(int at) const { return found.places[at].own ? source_span{} : span_in_query(found, at); }

    const plan_view& graph_at(int at) const { return found.places[at].owner->body; }

    bool is_callers(const arrival& a) const { return found.predicates[a.predicate].is_callers(); }

    /// Whether a read is of the rows that set a materialized view off, and not of a table.
    bool is_inserted_block(const table_read& read) const {
        if (role != query_role::materialized_view) return false;
        for (const table_read& first : found.reads)
            if (first.id == read.id && is_leftmost(first.place)) return true;
        return false;
    }

    /// Whether it may return several versions of a row.
    bool reads_versions(const table_read& read) const {
        return read.table->folds == folding::replacing && !read.final && read.doubt.empty() &&
               !is_inserted_block(read) &&
               !without_versions_.contains(string_of(read.id.database_or_default(), '.', read.id.name));
    }

    /// Whether this query decides what is read: of a view, no caller's filter could get to an index there.
    bool decides(const table_read& read) {
        if (!is_understood(read) || is_inserted_block(read)) return false;
        if (role != query_role::view) return true;
        if (!closed_to_callers_) closed_to_callers_ = reads_closed_to_callers();
        return closed_to_callers_->contains(static_cast<int>(&read - found.reads.begin()));
    }

    /// A finding has said why the read is not pruned, so that a more general one need not.
    void explain(const table_read& read) { explained_.insert(read.place); }
    bool is_explained(const table_read& read) const { return explained_.contains(read.place); }

private:
    prediction prediction_;

public:
    const query& subject;
    const query_role role;
    const profile& assumed;
    const prediction& found;
    const column_tracer columns;
    const list<model_warning> warnings;

private:
    prediction& predicted(prediction& into, const relation& plan, detail_level wanted) const {
        predict(into, plan, data_of(assumed), wanted);
        return into;
    }

    bool is_leftmost(int at) const {
        for (int above = none; at != 0; at = above) {
            above = columns.consumer_of(at);
            if (above == none || (found.node_at(above).kind == node_kind::join && columns.below(above)[0] != at))
                return false;
        }
        return true;
    }

    /// Asks the model of a query that tests every column of the view.
    std::set<int> reads_closed_to_callers() const {
        const relation& view = plan_of(subject);
        owned_relation probe;
        plan& graph = probe.graph;
        const node_id read = graph.add(
            node{.kind = node_kind::read, .name = "view", .details = table_details{.source = &view, .resolved = true}});
        list<expr_id> tests;
        for (const named_column& column : columns_of(view)) {
            const expr_id any_value = graph.add({.kind = expr_kind::parameter,
                                                 .traits = has::parameter,
                                                 .name = column.name,
                                                 .result = column.result.bare()});
            tests.push(add_predicate(graph, "equals", graph.add_column_use(read, tests.size(), column), any_value));
        }
        const select_clauses filter{.where = add_connective(graph, op::and_, tests)};
        probe.head.root = graph.add(node{.input = read, .passes_input = true, .size = 2, .details = filter});
        prediction filtered;
        predicted(filtered, probe.get(), detail_level::indexes);
        std::set<int> closed;
        for (int i = 0; filtered.reads.size() == found.reads.size() && i < found.reads.size(); ++i) {
            bool is_reached = false;
            for (const arrival& a : filtered.reads[i].arrivals)
                is_reached = is_reached || (filtered.predicates[a.predicate].own && may_reach_index(a));
            if (!is_reached && !may_use_projection(filtered.reads[i])) closed.insert(i);
        }
        return closed;
    }

    const std::set<std::string, std::less<>>& without_versions_;
    const finding_kind* kind_ = nullptr;
    std::vector<finding> findings_;
    std::set<std::tuple<const finding_kind*, int, int, int>> reported_;
    std::set<int> explained_;
    std::optional<std::set<int>> closed_to_callers_;
};

}  // namespace pushdown::detail
