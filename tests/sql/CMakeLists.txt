pushdown_add_test(sql ENGINE RAPIDCHECK CLI)
pushdown_add_compile_failures(errors/*.cpp)
