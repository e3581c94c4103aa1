// Seeded random operations on the books, with a fake clock, against what must hold after each of them.

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "queues/helpers.hpp"

namespace queues_test {
namespace {

using detail::query_state;
using detail::queue_state;

class simulation {
public:
    explicit simulation(unsigned seed) : random_{seed} {}

    /// Returns the codes of what went wrong for anybody.
    std::set<int> step() {
        const auto before = snapshot();
        std::set<int> codes{code_of([this] { operate(); })};
        if (*codes.begin() != 0) REQUIRE(snapshot() == before);
        hear_news(codes);
        check_pools();
        check_lines();
        return codes;
    }

    void drain() {
        for (const queue_state* queue : books_.all()) books_.drop(std::string{queue->name}, if_absent::fail);
        for (const client& each : clients_) books_.leave(*each.query);
        books_.create({"whole node", {.memory = node_memory}}, if_present::fail);
    }

private:
    static constexpr std::uint64_t node_memory = 400;

    /// What a caller knows of its query.
    struct client {
        query_state* query = nullptr;
        const queue_state* home = nullptr;
        bool waiting = false;
        detail::clock::time_point deadline{};
        std::uint64_t held = 0;
        bool killed = false;
    };

    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }
    std::string any_name() { return std::string(1, static_cast<char>('a' + below(5))); }

    void operate() {
        const unsigned choice = below(100);
        if (choice < 10) return change_a_queue();
        if (choice < 17) return pass_time();
        if (choice < 40 || clients_.empty()) return arrive();
        const auto someone = std::next(clients_.begin(), below(clients_.size()));
        if (someone->waiting)
            books_.cancel(*someone->query);
        else
            act(someone);
    }

    void change_a_queue() {
        const options chosen{10 + below(130), 1 + below(3), static_cast<priority>(1 + below(5)),
                             static_cast<int>(below(5) % 4 % 3)};
        switch (below(8)) {
        case 0: return books_.drop(any_name(), if_absent::fail);
        case 1: return books_.alter(any_name(), {.memory = chosen.memory}, if_absent::fail);
        case 2: return books_.alter(any_name(), {.concurrency = chosen.concurrency}, if_absent::skip);
        default: return books_.create({any_name(), chosen}, static_cast<if_present>(below(3)));
        }
    }

    void pass_time() {
        now_ += 1ms * below(10);
        for (const client& each : clients_) {
            books_.check_deadline(*each.query);
            if (each.waiting) REQUIRE(each.query->waiting == (now_ < each.deadline));
        }
    }

    void arrive() {
        const request asked = forcing(any_name(), 1ms * below(30));
        const queue_state& queue = books_.named(asked.target);
        const bool must_wait = queue.running >= queue.options.concurrency;
        query_state& query = books_.enter(asked);
        REQUIRE(query.waiting == must_wait);
        clients_.push_back({&query, &queue, must_wait, now_ + asked.max_wait});
    }

    void act(std::list<client>::iterator running) {
        const unsigned choice = below(20);
        const std::uint64_t bytes = below(70);
        if (choice < 10) {
            books_.memory().allocate(*running->query, bytes);
            running->held += bytes;
        } else if (choice < 12) {
            detail::ledger::release(*running->query, bytes);
            running->held -= std::min(bytes, running->held);
        } else if (choice < 13) {
            clients_.push_back({&books_.enter_subquery(*running->query), running->home});
        } else {
            books_.leave(*running->query);
            clients_.erase(running);
        }
    }

    /// Clients learn only from the news, so a lost wake-up or kill leaves one that disagrees with the books.
    void hear_news(std::set<int>& codes) {
        for (query_state* query : std::exchange(books_.untold(), {})) {
            const auto told = std::ranges::find(clients_, query, &client::query);
            if (query->fate) codes.insert(static_cast<int>(query->fate->code()));
            if (!told->waiting) {
                *told = {.query = query, .home = told->home, .killed = true};
            } else if (query->fate) {
                books_.leave(*query);
                clients_.erase(told);
            } else {
                const auto waits_in_same_line = [&](const client& other) {
                    return other.waiting && other.home == told->home;
                };
                REQUIRE(std::none_of(clients_.begin(), told, waits_in_same_line));  // no overtaking
                REQUIRE(told->home->running <= told->home->options.concurrency);
                told->waiting = false;
            }
        }
        REQUIRE(std::ranges::all_of(clients_, [](const client& each) {
            return each.query->waiting == each.waiting && each.query->held() == each.held &&
                   each.query->fate.has_value() == each.killed;
        }));
    }

    /// The books' sums, counted again from the queries. Dropped queues are known only to theirs.
    void check_pools() const {
        struct tally {
            std::uint64_t own = 0;
            std::uint64_t lent = 0;
            std::size_t borrowers = 0;
        };
        std::map<const queue_state*, tally> pools;
        for (const queue_state* queue : books_.all()) pools[queue];
        for (const client& each : clients_) {
            pools[each.home].own += each.query->own;
            for (const detail::loan& loan : each.query->loans) {
                pools[loan.lender].lent += loan.bytes;
                ++pools[loan.lender].borrowers;
            }
        }
        std::uint64_t promised = 0;
        for (const auto& [queue, counted] : pools) {
            REQUIRE((counted.own == queue->own && counted.lent == queue->lent &&
                     counted.borrowers == queue->borrowers.size()));
            REQUIRE((queue->free() <= queue->options.memory &&
                     counted.own + counted.lent + queue->free() == queue->options.memory));
            REQUIRE((!queue->dropped || counted.lent == 0));
            promised += queue->options.memory;
        }
        REQUIRE(promised <= node_memory);
    }

    void check_lines() const {
        for (const queue_state* queue : books_.all()) {
            std::size_t running = 0;
            std::size_t waiting = 0;
            for (const client& each : clients_)
                if (each.home == queue) ++(each.waiting ? waiting : running);
            REQUIRE((running == queue->running && waiting == queue->waiting.size()));
            REQUIRE((waiting == 0 || running >= queue->options.concurrency));  // nobody waits beside a free slot
        }
    }

    std::vector<std::tuple<definition, std::uint64_t, std::uint64_t, std::uint32_t>> snapshot() const {
        decltype(snapshot()) all;
        for (const queue_state* queue : books_.all()) all.emplace_back(*queue, queue->own, queue->lent, queue->running);
        return all;
    }

    std::mt19937 random_;
    detail::clock::time_point now_;
    detail::books books_{node_memory, {}, [this] { return now_; }};
    std::list<client> clients_;  ///< In order of arrival.
};

TEST_CASE("random operations keep the books sound") {
    std::set<int> seen;
    for (unsigned seed = 1; seed <= 20; ++seed) {
        CAPTURE(seed);
        simulation run{seed};
        for (int step = 0; step < 1000; ++step) seen.merge(run.step());
        CHECK_NOTHROW(run.drain());
    }
    CHECK(seen == std::set{0, 36, 241, 394, 735, 13005, 13006});  // or the operations are too tame
}

}  // namespace
}  // namespace queues_test
