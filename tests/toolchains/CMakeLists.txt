# For clang-tidy, which reads the library as header-only here. `run` builds and runs the program.
add_library(every_header OBJECT EXCLUDE_FROM_ALL every_header.cpp)
target_compile_options(every_header PRIVATE ${pushdown_flags} ${pushdown_sanitizer_${pushdown_usual_sanitizer}})
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_options(every_header PRIVATE -fconstexpr-steps=1048576)  # the default, as `run` has it
endif()
target_link_libraries(every_header PRIVATE pushdown::embedded Catch2::Catch2)
if(PUSHDOWN_PRECOMPILE)
    target_precompile_headers(every_header REUSE_FROM third_party)
endif()
