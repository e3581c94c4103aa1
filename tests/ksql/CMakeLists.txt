pushdown_add_test(ksql RAPIDCHECK CLI LIBRARIES nlohmann_json::nlohmann_json)
pushdown_add_test(ksql_bridge ENGINE SOURCES bridge/bridge_test.cpp bridge/typed_test.cpp)
pushdown_add_compile_failures(errors/*.cpp)
