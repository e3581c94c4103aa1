#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/plan/profile.hpp"
#include "pushdown/runtime/printing.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/runtime/verdicts.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown {

namespace detail {
struct query_state;
}  // namespace detail

/// A parsed and bound query, as a `catalog` makes it. It is cheap to copy, never changes, and keeps its catalog alive.
class query {
public:
    explicit query(std::shared_ptr<const detail::query_state> state) : state_{std::move(state)} {}

    friend const std::shared_ptr<const detail::query_state>& state_of(const query& q) { return q.state_; }
    friend const detail::relation& plan_of(const query& q);
    friend verdict verdict_on(const query& q, const detail::claim& asked, const profile& assumed) {
        return detail::run_time_judge::query(plan_of(q), asked, data_for(plan_of(q), assumed));
    }

private:
    std::shared_ptr<const detail::query_state> state_;
};

/// Where a span of the query's plan was written: in its own text, or in a file of its catalog. What was built in C++ is
/// nowhere.
location locate(const query& subject, source_span span);

/// The query with its views inlined and each condition as low as it may go: to read, or to put contracts on.
query push_down(const query& written, const profile& assumed = {});

/// The query to send: with the filters added by which the engine reads less, and as it was written if there are none.
query rewrite(const query& written, const profile& assumed = {});

/// A query as ClickHouse SQL. One that was parsed, and that no rule has changed, comes back as it was written.
std::string to_sql(const query& subject);

/// The SQL, and the query's C++ values as its parameters. `settings` are for this request: throws `error` for one that
/// verdicts depend on, as no contract has seen it. Under one that is not known to be harmless, a rewrite is undone.
statement to_statement(const query& subject, named_texts settings = {});

/// The rules that `push_down` or `rewrite` used on this query, in order.
std::vector<rule_use> trace(const query& subject);

}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/runtime/query.ipp"
#endif
