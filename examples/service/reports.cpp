#include "reports.hpp"

#include <telemetry.hpp>

#include "pushdown/fetch.hpp"

namespace reports {

using namespace pushdown::words;
using namespace std::chrono_literals;

namespace {

auto requests_in(const period& within) {
    return from<telemetry::finished_requests, "r">.where(col<"r.tenant"> == within.tenant &&
                                                         col<"at"> >= within.first_day && col<"at"> < within.end_day);
}

auto page_query(const page_request& wanted) {
    auto query = requests_in(wanted.within)
                     .left_join(from<telemetry::request_totals, "t">,
                                col<"t.tenant"> == col<"r.tenant"> && col<"request"> == col<"id">)
                     .select(col<"at">, col<"id">, col<"route">, col<"user">, col<"total_ms">)
                     .where(col<"route"> == wanted.route)
                     .where_if(wanted.only_failed, col<"status"> >= 500)
                     .order_by(desc_if(wanted.newest_first, col<"at">, col<"id">))
                     .after(wanted.after)
                     .limit(wanted.size);
    static_assert(uses_key_prefix<2, decltype(query), on<telemetry::requests>>());
    return query;
}

}  // namespace

pushdown::statement page_statement(const page_request& wanted, bool as_written) {
    return as_written ? to_statement(page_query(wanted)) : to_statement(rewrite(page_query(wanted)));
}

std::vector<listed_request> list_requests(database db, const page_request& wanted) {
    return fetch<listed_request>(db, rewrite(page_query(wanted))).to_vector();
}

std::vector<step> steps_of(database db, std::uint32_t tenant, std::uint64_t request) {
    const auto query = from<telemetry::spans>
                           .select(col<"name">, col<"ms">)
                           .where(col<"tenant"> == tenant && col<"request"> == request)
                           .order_by(asc(col<"step">));
    static_assert(uses_key_prefix<2>(query));
    return fetch<step>(db, query).to_vector();
}

std::vector<daily_count> requests_by_day(database db, const period& within) {
    const auto query = requests_in(within)
                           .select(as<"day">(toDate(col<"at">)), as<"requests">(count()))
                           .group_by(col<"day">)
                           .order_by(with_fill(col<"day">).from(within.first_day).to(within.end_day));
    static_assert(prunes_partitions(query));
    return fetch<daily_count>(db, query).to_vector();
}

std::vector<subtotal> outcomes(database db, const period& within) {
    const auto query = requests_in(within)
                           .select(col<"route">, col<"status">, as<"requests">(count()))
                           .grouping_sets(col<"route">, col<"status">)
                           .order_by(col<"route">, col<"status">);
    static_assert(final_once(query));
    return fetch<subtotal>(db, query).to_vector();
}

std::vector<latency> step_latencies(database db, std::uint32_t tenant) {
    const auto query = from<telemetry::spans>
                           .select(col<"name">, as<"median_ms">(fn<"quantile", 0.5>(col<"ms">)), as<"worst_ms">(max(col<"ms">)))
                           .where(col<"tenant"> == tenant && in(col<"name">, {"authorise", "render"}))
                           .group_by(col<"name">)
                           .order_by(col<"name">);
    static_assert(uses_primary_key(query));
    return fetch<latency>(db, query).to_vector();
}

std::vector<active_user> most_active_users(database db, const period& within, unsigned places) {
    const auto query = cte<"signed_in">(requests_in(within).where(isNotNull(col<"user">)))
                           .select(col<"user">, as<"requests">(count()))
                           .group_by(col<"user">)
                           .order_by(desc(col<"requests">))
                           .limit(places)
                           .with_ties();
    static_assert(prunes_partitions(query));
    return fetch<active_user>(db, query).to_vector();
}

std::vector<labelled_request> recent_of_release(database db, std::uint32_t tenant, const std::string& release) {
    const auto query = from<telemetry::finished_requests>
                           .select(col<"id">, as<"region">(col<"labels">["region"]))
                           .where(col<"tenant"> == tenant && col<"at"> >= now() - 24h)
                           .where(col<"labels">["release"] == release);
    static_assert(uses_key_prefix<2>(query));
    return fetch<labelled_request>(db, rewrite(query)).to_vector();
}

}  // namespace reports
