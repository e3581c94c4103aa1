pushdown_add_test(ksql RAPIDCHECK CLI LIBRARIES nlohmann_json::nlohmann_json)
