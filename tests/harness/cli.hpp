#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "harness/files.hpp"

namespace harness {

struct cli_outcome {
    int status = 0;
    std::string out;
    std::string err;
};

inline std::string shell_word(std::string_view text) {
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
}

/// Runs the built bin/pushdown with `input` as its standard input.
inline cli_outcome run_cli(const std::vector<std::string>& arguments, std::string_view input = "") {
    const scratch_folder folder;
    const auto out = folder.path() / "out";
    const auto err = folder.path() / "err";
    std::string command = shell_word(PUSHDOWN_CLI);
    for (const auto& argument : arguments) command += " " + shell_word(argument);
    command += " <" + shell_word(folder.write("in", input).string());
    command += " >" + shell_word(out.string()) + " 2>" + shell_word(err.string());
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(out), read_file(err)};
}

}  // namespace harness
