#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <string_view>
#include <tuple>
#include <vector>

#include "pushdown/queues/detail/state.hpp"

namespace pushdown::queues::detail {

/// Moves bytes between pools and queries. In every pool, own + lent + free = memory before and after each call.
class ledger {
public:
    ledger(std::list<queue_state>& pools, news& killed, double low_watermark)
        : pools_{pools}, killed_{killed}, low_watermark_{low_watermark} {}

    /// Takes from the query's own pool, then from its borrowers, then from lenders. All of it, or nothing changes.
    void allocate(query_state& query, std::uint64_t bytes) {
        if (query.fate) throw error{*query.fate};
        queue_state& home = *query.home;
        const std::uint64_t from_home = std::min(bytes, home.options.memory - home.own);
        std::uint64_t missing = bytes - from_home;
        const std::vector<loan> on_offer = missing > 0 ? offers_covering(missing, query) : std::vector<loan>{};

        reclaim(home, from_home, "needed it back");
        home.own += from_home;
        query.own += from_home;
        for (const loan& offer : on_offer) {
            const std::uint64_t taken = std::min(missing, offer.bytes);
            if (taken > 0) borrow(query, *offer.lender, taken);
            missing -= taken;
        }
    }

    /// Repays loans first, the latest first. More than the query holds means all of it.
    static void release(query_state& query, std::uint64_t bytes) {
        while (bytes > 0 && !query.loans.empty()) {
            loan& latest = query.loans.back();
            const std::uint64_t repaid = std::min(bytes, latest.bytes);
            bytes -= repaid;
            latest.bytes -= repaid;
            latest.lender->lent -= repaid;
            if (latest.bytes > 0) return;
            std::erase(latest.lender->borrowers, &query);
            query.loans.pop_back();
        }
        bytes = std::min(bytes, query.own);
        query.own -= bytes;
        query.home->own -= bytes;
    }

    /// Kills borrowers until `bytes` of the pool are free: lowest priority first, then largest loan, then newest.
    void reclaim(queue_state& pool, std::uint64_t bytes, std::string_view reason) {
        const auto expendability = [&pool](const query_state* borrower) {
            return std::tuple{server_priority(borrower->home->options.priority), owed(*borrower, pool),
                              borrower->arrival};
        };
        while (pool.free() < bytes) {
            query_state& victim = *std::ranges::max(pool.borrowers, {}, expendability);
            victim.fate.emplace(
                error_code::killed,
                fmt::format("A query of resource queue `{}` was killed: it had borrowed memory from `{}`, which {}",
                            victim.home->name, pool.name, reason));
            killed_.push_back(&victim);
            release(victim, UINT64_MAX);
        }
    }

    /// The most that one query of this queue could hold if it ran alone.
    std::uint64_t reach(const queue_state& home) const {
        std::uint64_t bytes = home.options.memory;
        for (const queue_state& pool : pools_)
            if (may_borrow(home, pool)) bytes += pool.options.memory;
        return bytes;
    }

private:
    static bool may_borrow(const queue_state& home, const queue_state& lender) {
        return !lender.dropped && home.options.may_borrow_from(lender.options);
    }

    static std::uint64_t owed(const query_state& query, const queue_state& lender) {
        const auto found = std::ranges::find(query.loans, &lender, &loan::lender);
        return found == query.loans.end() ? 0 : found->bytes;
    }

    static void borrow(query_state& query, queue_state& lender, std::uint64_t bytes) {
        auto found = std::ranges::find(query.loans, &lender, &loan::lender);
        if (found == query.loans.end()) {
            found = query.loans.insert(found, {&lender});
            lender.borrowers.push_back(&query);
        }
        found->bytes += bytes;
        lender.lent += bytes;
    }

    /// What a lender can spare once `leaving` are killed, which frees what they hold in every pool.
    std::uint64_t spare(const queue_state& lender, const std::vector<query_state*>& leaving) const {
        std::uint64_t own = lender.own;
        std::uint64_t lent = lender.lent;
        for (const query_state* victim : leaving) {
            if (victim->home == &lender) own -= victim->own;
            lent -= owed(*victim, lender);
        }
        const bool low = static_cast<double>(own) < low_watermark_ * static_cast<double>(lender.options.memory);
        return low ? lender.options.memory - own - lent : 0;
    }

    /// The lenders in the order of asking: lowest priority, then most to spare, then name. Throws if they fall short.
    std::vector<loan> offers_covering(std::uint64_t missing, const query_state& query) const {
        const queue_state& home = *query.home;
        std::vector<loan> offers;
        std::uint64_t total = 0;
        for (queue_state& pool : pools_)
            if (may_borrow(home, pool)) total += offers.emplace_back(loan{&pool, spare(pool, home.borrowers)}).bytes;
        if (total < missing)
            throw error{
                error_code::out_of_memory,
                fmt::format("A query that holds {} bytes outgrew resource queue `{}`: it needs {} more than the "
                            "pool of {} and its lenders have left",
                            query.held(), home.name, missing - total, home.options.memory)};
        std::ranges::sort(offers, {}, [](const loan& offer) {
            return std::tuple{offer.lender->options.priority, UINT64_MAX - offer.bytes,
                              std::string_view{offer.lender->name}};
        });
        return offers;
    }

    std::list<queue_state>& pools_;
    news& killed_;
    double low_watermark_;
};

}  // namespace pushdown::queues::detail
