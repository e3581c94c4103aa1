#pragma once

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "harness/files.hpp"
#include "pushdown/embedded/engine.hpp"

namespace versions {

/// The ClickHouse of any version in engines.txt, in a Python process of its own.
class wheel_engine {
public:
    explicit wheel_engine(std::string version) {
        int ends[2];
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
            throw std::system_error{errno, std::generic_category(), "socketpair"};
        posix_spawn_file_actions_t files;
        ::posix_spawn_file_actions_init(&files);
        for (const int standard : {STDIN_FILENO, STDOUT_FILENO})
            ::posix_spawn_file_actions_adddup2(&files, ends[1], standard);
        std::string python = "python3";
        std::string script = harness::source_path("tests/versions/engine.py").string();
        char* const arguments[] = {python.data(), script.data(), version.data(), nullptr};
        const int failure = ::posix_spawnp(&id_, arguments[0], &files, nullptr, arguments, environ);
        ::posix_spawn_file_actions_destroy(&files);
        ::close(ends[1]);
        if (failure != 0) throw std::system_error{failure, std::generic_category(), "cannot start python3"};
        answers_ = ::fdopen(ends[0], "r");
        query("SET max_threads = 1, optimize_trivial_count_query = 0, optimize_use_projections = 0");
    }
    wheel_engine(const wheel_engine&) = delete;
    wheel_engine& operator=(const wheel_engine&) = delete;
    ~wheel_engine() {
        std::fclose(answers_);
        ::waitpid(id_, nullptr, 0);
    }

    /// Throws `embedded::error` if the engine refuses the statement.
    pushdown::embedded::result query(std::string_view sql, std::string_view format = "TSV") {
        const std::string request = nlohmann::json{{"sql", sql}, {"format", format}}.dump() + '\n';
        if (::send(::fileno(answers_), request.data(), request.size(), MSG_NOSIGNAL) < 0)
            throw std::system_error{errno, std::generic_category(), "the engine has ended"};
        std::string line;
        for (int c = 0; (c = std::fgetc(answers_)) != '\n'; line += static_cast<char>(c))
            if (c == EOF) throw std::runtime_error{"the engine has ended at: " + std::string{sql}};
        const auto answer = nlohmann::json::parse(line);
        if (answer.contains("error")) throw pushdown::embedded::detail::server_error(answer["error"]);
        return {answer["text"], answer["rows_read"], 0, 0};
    }

    std::vector<pushdown::embedded::read> explain(std::string_view select) {
        const std::string sql = "EXPLAIN json = 1, indexes = 1, actions = 1 " + std::string{select};
        return pushdown::embedded::detail::parse_explain(query(sql, "JSONCompact").text());
    }

private:
    pid_t id_ = 0;
    std::FILE* answers_ = nullptr;
};

}  // namespace versions
