#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace harness {

/// A program that is killed with this object. Its standard input ends when this process does, however that happens.
class child_process {
public:
    child_process(std::vector<std::string> words, const std::filesystem::path& log) {
        std::vector<char*> arguments(words.size() + 1);
        for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
        int ends[2];
        if (::pipe2(ends, O_CLOEXEC) != 0) throw std::system_error{errno, std::generic_category(), "pipe"};
        lifeline_ = ends[1];

        posix_spawn_file_actions_t files;
        ::posix_spawn_file_actions_init(&files);
        ::posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
        ::posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
        ::posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
        posix_spawnattr_t apart;  // Ctrl-C would reach it in our process group, before it could clear up
        ::posix_spawnattr_init(&apart);
        ::posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETPGROUP);
        const int failure = ::posix_spawn(&id_, arguments[0], &files, &apart, arguments.data(), environ);
        ::posix_spawnattr_destroy(&apart);
        ::posix_spawn_file_actions_destroy(&files);
        ::close(ends[0]);
        if (failure == 0) return;
        ::close(lifeline_);
        throw std::system_error{failure, std::generic_category(), "cannot start " + words[0]};
    }
    child_process(const child_process&) = delete;
    child_process& operator=(const child_process&) = delete;
    ~child_process() {
        ::kill(id_, SIGKILL);
        ::waitpid(id_, nullptr, 0);
        ::close(lifeline_);
    }

    /// Leaves it unreaped, so that its id can never be another's by the time it is killed.
    bool has_ended() const {
        siginfo_t state{};
        return ::waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
    }

private:
    pid_t id_ = 0;
    int lifeline_ = -1;
};

}  // namespace harness
