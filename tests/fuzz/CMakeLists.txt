# `run` builds these itself. They are listed here for clang-tidy.
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL generated.cpp target.cpp)
target_include_directories(fuzz_sources PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_sources PRIVATE pushdown::compiled)
target_compile_definitions(fuzz_sources PRIVATE PUSHDOWN_SOURCE_DIR="" PUSHDOWN_SHARED_DIR="")
