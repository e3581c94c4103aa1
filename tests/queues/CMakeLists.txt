pushdown_add_test(queues RAPIDCHECK SOURCES admission_test.cpp memory_test.cpp random_test.cpp statement_test.cpp
                                            script_test.cpp)
pushdown_add_test(queues_threads SANITIZER thread SOURCES threads_test.cpp)
pushdown_add_test(queues_ksql_engine ENGINE CLI SOURCES executor_test.cpp workloads_test.cpp routing_test.cpp
                  run_command_test.cpp ../ksql/bridge/bridge_test.cpp ../ksql/bridge/typed_test.cpp)
pushdown_add_compile_failures(errors/*.cpp)
