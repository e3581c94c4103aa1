# The compile-failure harness checks itself: it must accept a sound pair and name what is wrong with each unsound one.
pushdown_add_compile_failures(self_check.cpp)

function(expect_complaint fault complaint)
    add_test(NAME harness.${fault} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/compile-failure
             ${CMAKE_CURRENT_SOURCE_DIR}/self_check.cpp ${pushdown_syntax_check} -D${fault})
    set_tests_properties(harness.${fault} PROPERTIES PASS_REGULAR_EXPRESSION ${complaint})
endfunction()

expect_complaint(BROKEN_TWIN "the twin does not compile")
expect_complaint(NOTHING_BROKEN "the broken form compiles")
expect_complaint(BURIED_SENTENCE "not within the first 12 lines")

# A test that includes harness/cluster.hpp links `cluster_harness`. A node is the engine alone, so it has no sanitizer.
find_package(CURL 7.83 QUIET)
if(NOT CURL_FOUND)
    message(FATAL_ERROR "pushdown needs libcurl 7.83 for its tests (or -DBUILD_TESTING=OFF). "
                        "On Debian and Ubuntu: apt install libcurl4-openssl-dev")
endif()
add_executable(clickhouse_node node.cpp)
target_compile_options(clickhouse_node PRIVATE ${pushdown_flags})
target_link_libraries(clickhouse_node PRIVATE pushdown::embedded)

add_library(cluster_harness INTERFACE)
add_dependencies(cluster_harness clickhouse_node)
target_compile_definitions(cluster_harness INTERFACE PUSHDOWN_NODE="$<TARGET_FILE:clickhouse_node>")
target_link_libraries(cluster_harness INTERFACE CURL::libcurl)
