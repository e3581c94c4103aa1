if(TARGET pushdown_cli)
    set(PUSHDOWN_EXECUTABLE pushdown_cli)  # spares building a generator
endif()
pushdown_add_schema(telemetry SCHEMA migrations VERSION 26.7 INLINE_VIEWS)

pushdown_add_cluster_harness()
pushdown_add_example(service ENGINE LIBRARIES telemetry cluster_harness)
target_compile_definitions(example_service PRIVATE MIGRATIONS="${CMAKE_CURRENT_SOURCE_DIR}/migrations")
