#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "pushdown/queues/definition.hpp"

namespace pushdown::queues::detail {

/// For each user, the queues of the highest priority among those bound to them. Good until a queue changes.
template <class Queue>
class bindings {
public:
    using candidates = std::vector<Queue*>;

    explicit bindings(const candidates& all) {
        for (Queue* each : all)
            for (const std::string& user : each->to.names) named_.try_emplace(user);
        for (Queue* each : all) {
            if (each->to.all) {
                offer(others_, each);
                for (auto& [user, best] : named_)
                    if (each->to.covers(user)) offer(best, each);
            } else {
                for (const std::string& user : each->to.names) offer(named_[user], each);
            }
        }
    }

    const candidates& of(std::string_view user) const {
        const auto found = named_.find(user);
        return found == named_.end() ? others_ : found->second;
    }

    /// The users that some TO mentions, and the queues of all the rest.
    const auto& named() const { return named_; }
    const candidates& others() const { return others_; }

private:
    static void offer(candidates& best, Queue* offered) {
        if (!best.empty() && best.back()->options.priority < offered->options.priority) best.clear();
        if (best.empty() || (best.back() != offered && best.back()->options.priority == offered->options.priority))
            best.push_back(offered);
    }

    std::unordered_map<std::string_view, candidates> named_;
    candidates others_;
};

}  // namespace pushdown::queues::detail
