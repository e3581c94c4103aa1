# bridge/ needs the core and the engine, and shares a program with the queues' tests that do.
pushdown_add_test(ksql RAPIDCHECK CLI LIBRARIES nlohmann_json::nlohmann_json)
pushdown_add_compile_failures(errors/*.cpp)
