pushdown_add_benchmark(compile COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run ARGUMENTS ${PROJECT_SOURCE_DIR}/include g++ clang++-19)
