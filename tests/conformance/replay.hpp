#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/embedded/engine.hpp"

namespace pushdown::embedded {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(selection, selected, initial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(index_use, type, name, keys, condition, search_algorithm, parts, granules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(read, table, minmax, partition, primary_key, skip_indexes, prewhere, indexes, parts,
                                   granules)
}  // namespace pushdown::embedded

namespace conformance {

/// A script on its way through the engine, in an empty database `t`. If PUSHDOWN_ANSWERS names a folder, the answers
/// are kept there, and a later run sends the script only as far as it has a new question.
class replay {
public:
    replay(const pushdown::embedded::engine& server, const std::string& name) : server_{server} {
        if (const char* const folder = std::getenv("PUSHDOWN_ANSWERS")) file_ = std::filesystem::path{folder} / name;
        if (std::ifstream kept{file_}) answers_ = nlohmann::json::from_cbor(kept);
    }

    /// Says whether the engine takes the statement.
    bool send(const std::string& sql) {
        const auto reply = ask("send", [&] { return session_->query(sql), ++sent_; });
        if (!reply.is_null()) taken_.push_back(sql);
        ++position_;
        return !reply.is_null();
    }

    /// Nothing if the engine refuses the query, as below.
    std::optional<std::vector<pushdown::embedded::read>> explain(const std::string& sql) {
        const auto reply = ask("explain " + sql, [&] { return session_->explain(sql); });
        if (reply.is_null()) return std::nullopt;
        return reply.get<std::vector<pushdown::embedded::read>>();
    }

    /// A digest of the rows, in whatever order they come. Another `attempt` runs the query again.
    std::optional<std::size_t> rows_of(const std::string& sql, int attempt = 1) {
        const auto reply = ask("run " + std::to_string(attempt) + sql, [&] {
            std::size_t sum = 0;
            std::istringstream rows{session_->query(sql).text()};
            for (std::string row; std::getline(rows, row);) sum += std::hash<std::string>{}(row);
            return sum;
        });
        if (reply.is_null()) return std::nullopt;
        return reply.get<std::size_t>();
    }

    void keep_answers() const {
        if (file_.empty() || !session_) return;
        std::ofstream out{file_, std::ios::binary};
        nlohmann::json::to_cbor(answers_, out);
    }

private:
    nlohmann::json ask(const std::string& question, const auto& answer) {
        const std::string key = std::to_string(position_) + ' ' + question;
        if (answers_.contains(key)) return answers_[key];
        catch_up();
        try {
            return answers_[key] = answer();
        } catch (const pushdown::embedded::error&) {
            return answers_[key] = nullptr;
        } catch (const nlohmann::json::exception&) {
            return answers_[key] = nullptr;  // the query names a format of its own
        }
    }

    void catch_up() {
        if (!session_) {
            session_ = server_.connect();
            for (const char* sql : {"DROP DATABASE IF EXISTS t", "CREATE DATABASE t", "USE t", "SET max_threads = 1"})
                session_->query(sql);
        }
        for (; sent_ < taken_.size(); ++sent_) session_->query(taken_[sent_]);
    }

    const pushdown::embedded::engine& server_;
    std::optional<pushdown::embedded::engine> session_;
    std::filesystem::path file_;
    nlohmann::json answers_ = nlohmann::json::object();
    std::vector<std::string> taken_;
    std::size_t sent_ = 0;  ///< How many of those this session has run.
    int position_ = 0;
};

}  // namespace conformance
