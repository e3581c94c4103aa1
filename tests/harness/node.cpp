// usage: clickhouse_node FOLDER
// A ClickHouse server, configured by FOLDER/config.xml. When its standard input ends, it removes the folder and exits.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <thread>

#include "pushdown/embedded/library.hpp"

namespace {

[[noreturn]] void exit_at_end_of(int input, const std::string& folder) {
    for (char ignored = 0; ::read(input, &ignored, 1) > 0;) {
    }
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    std::_Exit(0);
}

}  // namespace

int main(int count, char** words) {
    if (count != 2) return 2;
    const std::string folder = words[1];
    std::thread{exit_at_end_of, ::dup(STDIN_FILENO), folder}.detach();
    if (std::freopen("/dev/null", "r", stdin) == nullptr)
        return 1;  // or the engine would wait there for a table's rows

    void* const library = ::dlopen(pushdown::embedded::default_library().c_str(), RTLD_NOW);
    void* const clickhouse_local = library != nullptr ? ::dlsym(library, "chdb_query_cmdline") : nullptr;
    if (clickhouse_local == nullptr) {
        std::fputs(::dlerror(), stderr);
        return 1;
    }

    // clickhouse-local listens for as long as its script runs.
    std::string script =
        "--query=SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP; "
        "SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null";
    std::string program = "clickhouse";
    std::string path = "--path=" + folder;
    std::string config = "--config-file=" + folder + "/config.xml";
    char* arguments[] = {program.data(), path.data(), config.data(), script.data()};
    reinterpret_cast<void* (*)(int, char**)>(clickhouse_local)(std::size(arguments), arguments);
    return 1;
}
