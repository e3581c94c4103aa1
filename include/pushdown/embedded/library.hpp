#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "pushdown/embedded/error.hpp"

namespace pushdown::embedded {

/// Where the project's run scripts put the pinned chDB.
inline std::filesystem::path default_library() {
    const char* home = std::getenv("HOME");
    return std::filesystem::path(home != nullptr ? home : "") / ".cache/pushdown/chdb-26.7.3/libchdb.so";
}

namespace detail {

/// The part of chDB's C interface that we call. It is never unloaded: the engine's threads outlive its connections.
class library {
public:
    struct connection;
    struct answer;
    struct insertion;
    using sender = answer*(connection*, const char* sql, std::size_t sql_size, const char* format,
                           std::size_t format_size, const char* const* names, const std::size_t* name_sizes,
                           const char* const* values, const std::size_t* value_sizes, std::size_t parameter_count);

    explicit library(const std::filesystem::path& path) {
        void* handle = ::dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle == nullptr) {
            throw error("cannot load the embedded ClickHouse: " + std::string(::dlerror()) +
                        ". Run examples/run once to fetch it, or give the path of a libchdb.so");
        }
        const auto bind = [&]<class Function>(Function*& function, const char* name) {
            function = reinterpret_cast<Function*>(::dlsym(handle, name));
            if (function == nullptr) throw error(path.string() + " is not chDB 26.5 or later: it lacks " + name);
        };
        bind(connect, "chdb_connect");
        bind(close, "chdb_close_conn");
        bind(query, "chdb_query_with_params_n");
        bind(stream, "chdb_stream_query_with_params_n");
        bind(fetch, "chdb_stream_fetch_result");
        bind(cancel, "chdb_stream_cancel_query");
        bind(rows_returned, "chdb_result_rows_read");
        bind(destroy, "chdb_destroy_query_result");
        bind(failure, "chdb_result_error");
        bind(buffer, "chdb_result_buffer");
        bind(length, "chdb_result_length");
        bind(rows_read, "chdb_result_storage_rows_read");
        bind(bytes_read, "chdb_result_storage_bytes_read");
        bind(elapsed, "chdb_result_elapsed");

        if (::dlsym(handle, "chdb_stream_insert_n") != nullptr) {
            bind(start_insert, "chdb_stream_insert_n");
            bind(append, "chdb_stream_append");
            bind(finish_insert, "chdb_stream_done");
            bind(cancel_insert, "chdb_stream_cancel_insert");
            bind(insert_failure, "chdb_stream_insert_error");
            bind(destroy_insert, "chdb_destroy_insert_stream");
        }

        void (*handle_signals)(int) = nullptr;
        bind(handle_signals, "chdb_set_signal_handlers_enabled");
        handle_signals(0);  // signals belong to the program
    }

    connection** (*connect)(int argc, char** argv) = nullptr;
    void (*close)(connection**) = nullptr;
    sender* query = nullptr;
    sender* stream = nullptr;
    answer* (*fetch)(connection*, answer* stream) = nullptr;
    void (*cancel)(connection*, answer* stream) = nullptr;
    std::uint64_t (*rows_returned)(answer*) = nullptr;
    void (*destroy)(answer*) = nullptr;
    const char* (*failure)(answer*) = nullptr;
    char* (*buffer)(answer*) = nullptr;
    std::size_t (*length)(answer*) = nullptr;
    std::uint64_t (*rows_read)(answer*) = nullptr;
    std::uint64_t (*bytes_read)(answer*) = nullptr;
    double (*elapsed)(answer*) = nullptr;

    // From chDB 26.7 on.
    insertion* (*start_insert)(connection*, const char* sql, std::size_t sql_size, const char* format,
                               std::size_t format_size) = nullptr;
    int (*append)(insertion*, const void* bytes, std::size_t size) = nullptr;
    answer* (*finish_insert)(insertion*) = nullptr;
    void (*cancel_insert)(insertion*) = nullptr;
    const char* (*insert_failure)(insertion*) = nullptr;
    void (*destroy_insert)(insertion*) = nullptr;
};

}  // namespace detail
}  // namespace pushdown::embedded
