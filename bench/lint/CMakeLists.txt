if(TARGET pushdown_cli)
    pushdown_add_benchmark(lint COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:pushdown_cli>)
    add_dependencies(bench_lint pushdown_cli)
endif()
