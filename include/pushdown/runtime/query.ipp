#include "pushdown/runtime/query.hpp"  // NOLINT(misc-header-include-cycle)

#include <atomic>

#include "pushdown/rules/driver.hpp"
#include "pushdown/runtime/lasting_plan.hpp"
#include "pushdown/runtime/query_state.hpp"
#include "pushdown/runtime/request_settings.hpp"
#include "pushdown/support/error.hpp"
#include "pushdown/support/linkage.hpp"

namespace pushdown {

namespace detail {

inline query after_rules(const query& written, rewrite_goal goal, const profile& assumed) {
    const query_state& before = *state_of(written);
    auto next = std::make_shared<query_state>();
    next->basis = state_of(written);
    next->as_written = before.as_written ? before.as_written : state_of(written);
    next->file = before.file;
    next->schema_files = before.schema_files;
    next->parameters = before.parameters;
    next->work.format = before.work.format;
    apply_rules_in(next->work, *before.plan, goal, data_for(*before.plan, assumed));
    throw_if_failed(next->work.problem);
    next->plan = next->work.changed() ? &next->work.result() : before.plan;
    if (!next->work.changed()) next->work.source = before.work.source;
    return query{std::move(next)};
}

#ifdef PUSHDOWN_COMPILED
lasting_plan after_rules_for_good(const lasting_plan& written, rewrite_goal goal, const profile& assumed) {
    struct kept {
        workspace work;
        std::string sql;
        const kept* earlier = nullptr;
    };
    auto made = std::make_unique<kept>();
    workspace& w = made->work;
    apply_rules_in(w, *written.head, goal, data_for(*written.head, assumed));
    throw_if_failed(w.problem);
    const relation& result = w.changed() ? w.result() : *written.head;
    made->sql = sql_of(result, w.changed() ? text{} : written.source, written.format);
    const lasting_plan plan{&result, text{made->sql}, written.format, {w.trace.begin(), w.trace.size()}};

    // Never freed, as other threads may still send the query while the program exits; but a leak checker finds it.
    static std::atomic<const kept*> latest;
    kept* const lasting = made.release();
    lasting->earlier = latest.exchange(lasting);
    return plan;
}
#endif

}  // namespace detail

PUSHDOWN_INLINE const detail::relation& plan_of(const query& q) { return *q.state_->plan; }

PUSHDOWN_INLINE location locate(const query& subject, source_span span) { return state_of(subject)->locate(span); }

PUSHDOWN_INLINE query push_down(const query& written, const profile& assumed) {
    return detail::after_rules(written, detail::rewrite_goal::lowest, assumed);
}

PUSHDOWN_INLINE query rewrite(const query& written, const profile& assumed) {
    return detail::after_rules(written, detail::rewrite_goal::gain, assumed);
}

PUSHDOWN_INLINE std::string to_sql(const query& subject) {
    const detail::workspace& w = state_of(subject)->work;
    return sql_of(plan_of(subject), w.source, w.format);
}

PUSHDOWN_INLINE statement to_statement(const query& subject, named_texts settings) {
    statement made{to_sql(subject), state_of(subject)->parameters};
    add_rewrite_parts(made, plan_of(subject));
    return detail::with_settings(std::move(made), std::move(settings),
                                 [&] { return to_statement(query{state_of(subject)->as_written}); });
}

PUSHDOWN_INLINE std::vector<rule_use> trace(const query& subject) {
    const detail::list<detail::trace_entry>& uses = state_of(subject)->work.trace;
    return trace_of(plan_of(subject), {uses.begin(), uses.size()});
}

}  // namespace pushdown
