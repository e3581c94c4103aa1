pushdown_add_test(cluster ENGINE LIBRARIES cluster_harness)

# clickhouse-cpp installs no CMake package. Name its prefix in CMAKE_PREFIX_PATH.
find_path(CLICKHOUSE_CPP_INCLUDE_DIR clickhouse/client.h)
find_library(CLICKHOUSE_CPP_LIBRARY clickhouse-cpp-lib)
if(CLICKHOUSE_CPP_INCLUDE_DIR AND CLICKHOUSE_CPP_LIBRARY)
    target_include_directories(test_cluster SYSTEM PRIVATE ${CLICKHOUSE_CPP_INCLUDE_DIR})
    target_link_libraries(test_cluster PRIVATE ${CLICKHOUSE_CPP_LIBRARY})
    target_compile_definitions(test_cluster PRIVATE PUSHDOWN_HAS_CLICKHOUSE_CPP)
    # Built as a static library, it leaves its own dependencies beside it.
    cmake_path(GET CLICKHOUSE_CPP_LIBRARY PARENT_PATH folder)
    foreach(name IN ITEMS cityhash lz4 zstdstatic absl_int128)
        if(EXISTS ${folder}/lib${name}.a)
            target_link_libraries(test_cluster PRIVATE ${folder}/lib${name}.a)
        endif()
    endforeach()
endif()
