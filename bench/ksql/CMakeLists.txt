pushdown_add_benchmark(ksql LIBRARIES nlohmann_json::nlohmann_json)
