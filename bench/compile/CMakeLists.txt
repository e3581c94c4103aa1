pushdown_add_benchmark(compile COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run)
