#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <regex>
#include <string>
#include <vector>

#include "generator/sample.hpp"
#include "harness/cluster.hpp"
#include "pushdown/embedded/engine.hpp"

namespace generator {

/// A ClickHouse that holds one schema at a time. Whatever it refuses is thrown as `embedded::error`.
class judge {
public:
    judge() = default;
    judge(const judge&) = delete;
    judge& operator=(const judge&) = delete;
    virtual ~judge() = default;

    void load(const script& statements) {
        if (is_whole_ && statements == held_) return;
        is_whole_ = false;
        run(undoing(held_));
        held_ = statements;
        run(held_);
        is_whole_ = true;
    }

    /// Names, types and rows, as TSV.
    virtual std::string ask(const pushdown::statement& sent, const std::string& user) = 0;

    /// What a script needs in order to run.
    virtual std::string description() const = 0;

protected:
    static constexpr std::string_view format = "TSVWithNamesAndTypes";

    /// Threads and compiled code only cost time on so few rows. Servers have the cache on, and it must not take one
    /// lookup for another.
    static inline const pushdown::named_texts tuning{{"max_threads", "1"},
                                                     {"compile_expressions", "0"},
                                                     {"compile_aggregate_expressions", "0"},
                                                     {"compile_sort_description", "0"},
                                                     {"output_format_parallel_formatting", "0"},
                                                     {"use_query_condition_cache", "1"}};

    /// In a session of its own, so that its SET and USE do not last.
    virtual void run(const script& statements) = 0;

private:
    static script undoing(const script& statements) {
        static const std::regex creation{R"(^CREATE (TABLE|VIEW|FUNCTION|DICTIONARY|DATABASE) ([\w.]+))"};
        script drops{"SET database_atomic_wait_for_drop_and_detach_synchronously = 1, check_table_dependencies = 0"};
        for (const std::string& statement : statements)
            if (std::smatch found;
                std::regex_search(statement, found, creation, std::regex_constants::match_continuous))
                drops.insert(drops.begin() + 1, found.format("DROP $1 IF EXISTS $2"));
        return drops;
    }

    script held_;
    bool is_whole_ = true;
};

class embedded_judge : public judge {
public:
    embedded_judge() {
        for (const auto& [name, value] : tuning) engine.query(fmt::format("SET {} = {}", name, value));
    }

    std::string ask(const pushdown::statement& sent, const std::string& /*user*/) override {
        return engine.query(sent, format).text();
    }

    std::string description() const override { return "the embedded engine"; }

    pushdown::embedded::engine engine;

private:
    void run(const script& statements) override {
        pushdown::embedded::engine session = engine.connect();
        for (const std::string& statement : statements) session.query(statement);
    }
};

/// Two real nodes, and the users that grammar/queries.txt names.
class cluster_judge : public judge {
public:
    std::string ask(const pushdown::statement& sent, const std::string& user) override {
        if (!sessions_.contains(user)) sessions_.emplace(user, nodes_->connect(user));
        return sessions_.at(user).query(sent, format).text();
    }

    std::string description() const override {
        return fmt::format("two nodes that each ran this script. The user policy_on_X sees the rows of X where {}",
                           policy);
    }

private:
    static constexpr std::string_view policy = "v % 3 != 0";

    static std::vector<harness::user> users() {
        std::vector<harness::user> all{{.name = "default", .settings = tuning}};
        for (const std::string relation : {"t", "layer0", "layer1", "other"})
            all.push_back(
                {.name = "policy_on_" + relation, .settings = tuning, .policies = {{relation, std::string{policy}}}});
        return all;
    }

    void run(const script& statements) override {
        try {
            nodes_->run_everywhere("SELECT 1");
        } catch (const pushdown::embedded::error&) {  // a query has crashed a node
            sessions_.clear();
            nodes_.emplace(2, users());
        }
        nodes_->run_everywhere(text_of(statements));
    }

    std::optional<harness::cluster> nodes_{std::in_place, 2, users()};
    std::map<std::string, harness::session> sessions_;
};

}  // namespace generator
