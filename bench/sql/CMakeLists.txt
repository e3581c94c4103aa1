if(TARGET pushdown_cli)
    pushdown_add_benchmark(sql ENGINE ARGUMENTS $<TARGET_FILE:pushdown_cli> ${PROJECT_SOURCE_DIR}/../shared/real)
endif()
