pushdown_add_test(sql ENGINE RAPIDCHECK CLI)
pushdown_add_compile_failures(errors/*.cpp)

pushdown_add_test(ddl ENGINE SOURCES ddl/scripts_test.cpp ddl/random_ddl_test.cpp)
add_test(NAME ddl.long COMMAND test_ddl [long])
set_tests_properties(ddl.long PROPERTIES LABELS "engine;long" TIMEOUT 3600)
