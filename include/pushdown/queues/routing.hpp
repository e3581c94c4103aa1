#pragma once

#include <string_view>
#include <type_traits>

#include "pushdown/dsl/contract.hpp"
#include "pushdown/queues/request.hpp"

namespace pushdown::queues {

/// Sends a query to one queue if each of its reads is pruned, by partitions or by the primary key, and to another if
/// not or if that is unknown. The compiler decides for a typed query, so routing one costs nothing at run time.
template <const profile& Profile = default_profile>
class by_pruning {
public:
    /// The names must outlive the policy.
    constexpr by_pruning(std::string_view interactive_name, std::string_view batch_name)
        : interactive_{interactive_name}, batch_{batch_name} {}

    /// Whether the query prunes, and why.
    template <any_query Query>
    constexpr verdict judge([[maybe_unused]] const Query& query) const {
        if constexpr (static_query<Query>)
            return typed_verdict<Query>;
        else
            return pushdown::detail::judge_query(query, {prunes}, Profile, {});
    }

    template <static_query Query>
    constexpr std::string_view queue_for() const {
        return typed_verdict<std::remove_cvref_t<Query>> ? interactive_ : batch_;
    }

    template <any_query Query>
    constexpr std::string_view queue_for([[maybe_unused]] const Query& query) const {
        if constexpr (static_query<Query>)
            return queue_for<Query>();
        else
            return judge(query) ? interactive_ : batch_;
    }

    /// The request with the query's queue as its target, unless it has one already.
    request route(const any_query auto& query, request asked = {}) const {
        if (asked.target.empty()) asked.target = queue_for(query);
        return asked;
    }

private:
    static constexpr auto prunes = pushdown::detail::claim_kind::prunes;

    template <class Query>
    static constexpr const verdict& typed_verdict =
        pushdown::detail::query_verdict<Query, pushdown::detail::claiming<prunes>, with<Profile>>;

    std::string_view interactive_;
    std::string_view batch_;
};

}  // namespace pushdown::queues
