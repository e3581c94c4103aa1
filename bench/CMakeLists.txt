# Registers the target bench_<name>, which builds a benchmark and runs it: a program made of SOURCES, or a COMMAND.
function(pushdown_add_benchmark name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "GOOGLE_BENCHMARK" "" "COMMAND;ARGUMENTS")
    if(NOT arg_COMMAND)
        set(arg_COMMAND bench_${name}_program)
        pushdown_add_program(${arg_COMMAND} ${arg_UNPARSED_ARGUMENTS})
        target_compile_definitions(${arg_COMMAND} PRIVATE PUSHDOWN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
        if(arg_GOOGLE_BENCHMARK)
            pushdown_require(benchmark benchmark::benchmark "Google Benchmark" libbenchmark-dev)
            target_link_libraries(${arg_COMMAND} PRIVATE benchmark::benchmark)
        endif()
    endif()
    add_custom_target(bench_${name} COMMAND ${arg_COMMAND} ${arg_ARGUMENTS} USES_TERMINAL VERBATIM)
    file(APPEND ${PROJECT_BINARY_DIR}/benchmarks.txt "${name}\n")
endfunction()

file(WRITE ${PROJECT_BINARY_DIR}/benchmarks.txt "")  # the names, for bench/run
pushdown_add_subfolders()
