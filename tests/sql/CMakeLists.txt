pushdown_add_test(sql ENGINE RAPIDCHECK CLI)
pushdown_add_compile_failures(errors/*.cpp)

pushdown_add_test(ddl ENGINE SOURCES ddl/scripts_test.cpp ddl/random_ddl_test.cpp)
